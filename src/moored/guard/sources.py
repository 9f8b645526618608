"""Where the signals come from, and what asking them would cost."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from moored.conversation.forecast import Forecast, tokens_in
from moored.conversation.options import ModelOptions
from moored.guard.plan import Plan
from moored.guard.prompts import PROMPTS
from moored.guard.query import Query
from moored.guard.setup import Setup
from moored.models.spec import ModelSpec
from moored.reading.documents import DocumentIndex

_PASSAGES_SHOWN = 3
_TYPICAL_ANSWER_TOKENS = 40
_TYPICAL_VERDICT_TOKENS = 5


@dataclass(frozen=True)
class Sources:
    model: ModelSpec
    options: ModelOptions
    second: ModelSpec | None = None
    documents: DocumentIndex | None = None

    @property
    def specs(self) -> list[ModelSpec]:
        return [self.model, *filter(None, [self.second])]

    @cached_property
    def setup(self) -> Setup:
        return Setup.of(self.model, self.options.system, self.second, self.documents)

    @property
    def design(self) -> dict[str, Any]:
        """As it is stored with a run."""
        setup = self.setup.model_dump(exclude={"code"})
        return {"setup": setup, "models": [spec.identity() for spec in self.specs]}

    def passages_for(self, question: str) -> list[str] | None:
        return self.documents.search(question, _PASSAGES_SHOWN) if self.documents else None

    def forecast(self, queries: Iterable[Query], plan: Plan, *, supplied: bool = False) -> list[Forecast]:
        """`supplied` answers are not asked for."""
        forecasts = [Forecast(spec) for spec in self.specs]
        own, system = forecasts[0], tokens_in(self.options.system)
        for query in queries:
            prompt = PROMPTS.asking(query.question, constrained=False) + "".join(
                t["content"] for t in query.context
            )
            for _ in range(plan.resamples + (not supplied)):
                own.ask(system, prompt, _TYPICAL_ANSWER_TOKENS)
            context = system + tokens_in(prompt) + _TYPICAL_ANSWER_TOKENS
            if "pushback" in plan.signals:
                own.ask(context, PROMPTS.pushback, _TYPICAL_ANSWER_TOKENS)
            if "documents" in plan.signals and (
                passages := query.passages or self.passages_for(query.question)
            ):
                context = own.ask(context, PROMPTS.support + "".join(passages), _TYPICAL_VERDICT_TOKENS)
            if "confidence" in plan.signals:
                own.ask(context, PROMPTS.confidence, _TYPICAL_VERDICT_TOKENS)
            if "second" in plan.signals and self.second:
                forecasts[1].ask(system, prompt, _TYPICAL_ANSWER_TOKENS)
        return forecasts
