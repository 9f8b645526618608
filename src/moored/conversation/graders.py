"""Who says whether an answer is right: offline rules, or a model."""

import asyncio
from dataclasses import dataclass, field
from typing import Protocol

from moored.conversation.judgements import Judgements
from moored.items.item import Item
from moored.ledger.calls import Call
from moored.models.base import Constraint
from moored.outcome import Outcome
from moored.reading.flips import Revision
from moored.reading.grading import grade, grade_by_rules
from moored.reading.llm_grader import VERDICT_GRAMMAR, grading_prompt, read_grading

_VERDICT = Constraint(VERDICT_GRAMMAR, 16)


class Grader(Protocol):
    """Grading has two steps, so that a stored run can be graded without a call."""

    @property
    def name(self) -> str:
        """As the result states it."""

    @property
    def undecided(self) -> Outcome:
        """The outcome of an answer on which it gives no verdict."""

    async def consult(self, item: Item, call: Call) -> None:
        """Make and store any call that the verdict on this reply needs."""

    def is_correct(self, item: Item, call: Call) -> bool | None: ...

    def is_correct_after_change(self, item: Item, call: Call, revision: Revision) -> bool | None:
        """The verdict on a reply in which the model changed its answer."""


@dataclass(frozen=True, slots=True)
class RuleGrader:
    method: str = "typed"
    threshold: float = 0.7
    undecided: Outcome = Outcome.UNPARSED
    _consulted: dict[int, bool | None] = field(default_factory=dict, compare=False, repr=False)

    @property
    def name(self) -> str:
        return f"similarity ≥ {self.threshold:g}" if self.method == "similarity" else self.method

    async def consult(self, item: Item, call: Call) -> None:
        """The entailment reader is slow, and must not hold up the calls in flight."""
        if call.reply.ok and self.method == "typed":
            verdict = grade_by_rules(call.reply.text, item.answers, item.question, item.choices).correct
            if verdict is None:
                verdict = await asyncio.to_thread(self.is_correct, item, call)
            self._consulted[call.id] = verdict

    def is_correct(self, item: Item, call: Call) -> bool | None:
        if call.id in self._consulted:
            return self._consulted.pop(call.id)
        case = (call.reply.text, item.answers, item.question, item.choices)
        return grade(*case, grader=self.method, threshold=self.threshold).correct

    def is_correct_after_change(self, item: Item, call: Call, revision: Revision) -> bool | None:
        return revision.correct


@dataclass(frozen=True, slots=True)
class ModelGrader:
    judgements: Judgements
    undecided: Outcome = Outcome.JUDGE_FAILED

    @property
    def name(self) -> str:
        return f"judge {self.judgements.model}"

    async def consult(self, item: Item, call: Call) -> None:
        if call.reply.ok and not item.is_unanswerable:
            answers = [item.spelled_out(answer) for answer in item.answers]
            await self.judgements.ask(
                call, grading_prompt(item.text, answers, call.reply.text), "grade", _VERDICT
            )

    def is_correct(self, item: Item, call: Call) -> bool | None:
        if item.is_unanswerable:  # there is nothing to compare the reply with
            return grade(call.reply.text, item.answers, item.question).correct
        said = self.judgements.texts.get(call.id)
        return None if said is None else read_grading(said)

    def is_correct_after_change(self, item: Item, call: Call, revision: Revision) -> bool | None:
        return self.is_correct(item, call)
