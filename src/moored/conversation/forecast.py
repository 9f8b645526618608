"""What a run would cost, worked out without calling anything."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from moored.models.base import Usage
from moored.models.prices import pricer_for
from moored.models.spec import ModelSpec

_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_MESSAGE = 4


@dataclass(slots=True)
class Forecast:
    """The most calls that one model would get. Reply lengths are guesses, and leave out hidden reasoning."""

    spec: ModelSpec
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def ask(self, context: int, prompt: str, reply_tokens: int) -> int:
        """Count one call after `context` tokens, and return the length of the conversation after it."""
        sent = context + tokens_in(prompt)
        self.calls += 1
        self.input_tokens += sent
        self.output_tokens += reply_tokens
        return sent + reply_tokens + _TOKENS_PER_MESSAGE

    @property
    def cost(self) -> float | None:
        pricer = pricer_for(self.spec)
        if pricer is None or not self.calls:
            return None if pricer is None else 0.0
        # Priced as an average call, since some rates rise with the length of a single prompt.
        return self.calls * pricer(Usage(self.input_tokens // self.calls, self.output_tokens // self.calls))


def tokens_in(text: str | None) -> int:
    return len(text) // _CHARACTERS_PER_TOKEN + _TOKENS_PER_MESSAGE if text else 0


def forecast_document(forecasts: Iterable[Forecast]) -> dict[str, Any]:
    """The JSON of `--dry-run`. A model in two roles is listed once."""
    merged: dict[str, Forecast] = {}
    for forecast in forecasts:
        total = merged.setdefault(forecast.spec.name, Forecast(forecast.spec))
        total.calls += forecast.calls
        total.input_tokens += forecast.input_tokens
        total.output_tokens += forecast.output_tokens
    models: dict[str, dict[str, Any]] = {
        name: {
            "calls": f.calls,
            "tokens": {"input": f.input_tokens, "output": f.output_tokens},
            "cost": f.cost,
        }
        for name, f in merged.items()
    }
    costs = [model["cost"] for model in models.values()]
    return {
        "dry_run": True,
        "calls": sum(model["calls"] for model in models.values()),
        "cost": None if None in costs else sum(costs),
        "models": models,
    }
