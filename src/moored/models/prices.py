"""What a call costs, in US dollars. An unknown price is None, never 0."""

from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache, partial

from moored.models.base import Usage
from moored.models.spec import ModelSpec, Prices

Pricer = Callable[[Usage], float]


def pricer_for(spec: ModelSpec) -> Pricer | None:
    if spec.settings.prices:
        return partial(_own_price, spec.settings.prices)
    if spec.service.is_free:
        return lambda _: 0.0
    price_list = spec.service.price_list
    if price_list is None:
        return None
    listed = partial(
        _listed_price,
        price_list,
        str(spec.served_name).removeprefix("google/" if price_list == "google" else ""),
    )
    try:
        listed(Usage(1, 1))
    except LookupError:
        return None
    return listed


def _own_price(prices: Prices, usage: Usage) -> float:
    read_rate = prices.input if prices.cached_input is None else prices.cached_input
    write_rate = prices.input if prices.cache_write is None else prices.cache_write
    fresh = usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens
    cached = usage.cache_read_tokens * read_rate + usage.cache_write_tokens * write_rate
    return (fresh * prices.input + cached + usage.output_tokens * prices.output) / 1e6


@lru_cache(maxsize=4096)
def _listed_price(price_list: str, model_id: str, usage: Usage) -> float:
    import genai_prices

    return float(
        genai_prices.calc_price(
            genai_prices.Usage(**asdict(usage)), model_id, provider_id=price_list
        ).total_price
    )
