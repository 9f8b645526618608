"""What a run would cost, worked out without calling anything."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from moored.conversation.progress import Progress
from moored.models.base import Usage
from moored.models.prices import pricer_for
from moored.models.registry import build_model
from moored.models.spec import DEFAULT_MAX_TOKENS, ModelSpec

_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_MESSAGE = 4
SOME_REASONING = 1000
"""Tokens a call: a yardstick between none and the limit, and no prediction."""


class _Prefix(int):
    """The tokens of a conversation so far, with what it would take to replay it in a new session."""

    owner: "Forecast"
    replay: tuple[int, int, int]
    """Calls, input tokens and output tokens."""
    is_continued = False


@dataclass
class Forecast:
    """The most calls that one model would get. Reply lengths are guesses, and leave out hidden reasoning."""

    spec: ModelSpec
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    replays: int = 0
    """Of the calls, those that only rebuild a session."""

    def ask(self, context: int, prompt: str, reply_tokens: int) -> int:
        """Count one call after `context` tokens, and return the length of the conversation after it."""
        sent = context + tokens_in(prompt)
        self._add(1, sent, reply_tokens)
        length = sent + reply_tokens + _TOKENS_PER_MESSAGE
        if not self._keeps_sessions:
            return length
        calls = read = written = 0
        if isinstance(context, _Prefix) and context.owner is self:
            calls, read, written = context.replay
            if context.is_continued:
                self._add(calls, read, written)
                self.replays += calls
            context.is_continued = True
        prefix = _Prefix(length)
        prefix.owner, prefix.replay = self, (calls + 1, read + sent, written + reply_tokens)
        return prefix

    @property
    def cost(self) -> float | None:
        return self.cost_with(self.output_tokens)

    @property
    def most_output_tokens(self) -> int | None:
        """If every reply reasons up to its limit. None for a model that is known not to reason.

        No name tells whether a model reasons, so any other that is reached by an API may.
        """
        settings = self.spec.settings
        if settings.reasoning_effort == "none" or not (self.spec.addresses or settings.reasoning_effort):
            return None
        limits = (settings.parameters.get(f"max_{name}tokens") for name in ("", "completion_", "output_"))
        limit = next((each for each in limits if isinstance(each, int)), settings.max_tokens)
        return max(self.calls * (limit or DEFAULT_MAX_TOKENS), self.output_tokens)

    def cost_with(self, output_tokens: int) -> float | None:
        pricer = pricer_for(self.spec)
        if pricer is None or not self.calls:
            return None if pricer is None else 0.0
        # Priced as an average call, since some rates rise with the length of a single prompt.
        return self.calls * pricer(Usage(self.input_tokens // self.calls, output_tokens // self.calls))

    @cached_property
    def _keeps_sessions(self) -> bool:
        return build_model(self.spec, Progress()).keeps_sessions

    def _add(self, calls: int, read: int, written: int) -> None:
        self.calls += calls
        self.input_tokens += read
        self.output_tokens += written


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
        total.replays += forecast.replays
    models = {name: _of_model(forecast) for name, forecast in merged.items()}
    costs = {key: [model[key] for model in models.values()] for key in ("cost", "cost_at_most")}
    return {
        "dry_run": True,
        "calls": sum(model["calls"] for model in models.values()),
        **{key: None if None in each else sum(each) for key, each in costs.items()},
        "models": models,
    }


def _of_model(forecast: Forecast) -> dict[str, Any]:
    least = forecast.output_tokens
    most = forecast.most_output_tokens or least
    return {
        "calls": forecast.calls,
        "replays": forecast.replays,
        "tokens": {"input": forecast.input_tokens, "output": least, "output_at_most": most},
        "cost": forecast.cost,
        "cost_with_some_reasoning": forecast.cost_with(min(least + SOME_REASONING * forecast.calls, most)),
        "cost_at_most": forecast.cost_with(most),
    }
