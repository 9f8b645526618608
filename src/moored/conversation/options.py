"""The options that every command that calls a model shares."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from moored.errors import InputError
from moored.models.base import Chatbot
from moored.models.spec import DEFAULT_MODEL, ModelSpec, resolve

ModelName = str | Chatbot


class ModelKeywords(TypedDict, total=False):
    """`ModelOptions`, as keyword arguments of the Python API."""

    base_url: str | Sequence[str]
    system: str | None
    concurrency: int | None
    max_cost: float | None
    max_calls: int | None
    max_tokens: int | None
    timeout: float
    constrain: bool | None
    seed: int
    reasoning_effort: str | None


@dataclass(frozen=True, slots=True)
class ModelOptions:
    base_url: str | Sequence[str] = ()
    """Several addresses are replicas of one server."""
    system: str | None = None
    """The system prompt's text."""
    concurrency: int | None = None
    max_cost: float | None = None
    max_calls: int | None = None
    max_tokens: int | None = None
    timeout: float = 300.0
    constrain: bool | None = None
    seed: int = 0
    reasoning_effort: str | None = None

    def __post_init__(self) -> None:
        for name in ("concurrency", "max_cost", "max_calls", "max_tokens", "timeout"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int | float) and 0 < value < math.inf):
                raise InputError(f"--{name.replace('_', '-')} is {value!r}. Give a number above 0.")
        if not isinstance(self.system, str | None):
            raise InputError(f"`system` is a {type(self.system).__name__}. Give the prompt's text.")
        if not isinstance(self.seed, int) or self.seed < 0:
            raise InputError(f"--seed is {self.seed!r}. Give a whole number from 0 up.")

    def subjects(self, models: ModelName | Sequence[ModelName]) -> list[ModelSpec]:
        """The models under test; the embedded default when none is named."""
        named = [models] if isinstance(models, str) or not isinstance(models, Sequence) else list(models)
        specs = [
            resolve(
                model,
                base_url=self.base_url,
                concurrency=self.concurrency,
                max_tokens=self.max_tokens,
                constrain=self.constrain,
                reasoning_effort=self.reasoning_effort,
            )
            for model in named or [DEFAULT_MODEL]
        ]
        names = [spec.name for spec in specs]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"{repeated[0]} is named twice. Name each model once.")
        if self.base_url and not named:
            raise InputError(
                "--base-url needs the name of the model that is served there, as in openai:NAME."
            )
        return specs

    def assistant(self, model: ModelName, subjects: Sequence[ModelSpec]) -> ModelSpec:
        """A judge, attacker or second model.

        It keeps its own address. It takes `base_url` only when that cannot be meant for another provider.
        """
        spec = resolve(model, concurrency=self.concurrency)
        served = {
            subject.provider for subject in subjects if subject.service.base_url or subject.service.locate
        }
        if spec.settings.base_url or (served and spec.provider not in served):
            return spec
        return resolve(model, base_url=self.base_url, concurrency=self.concurrency)
