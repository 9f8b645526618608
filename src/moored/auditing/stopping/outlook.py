"""What `--dry-run` can say of an audit that stops: its soonest and its latest end."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

from moored.auditing.design import AuditDesign, Trial
from moored.auditing.stopping.questions import Questions
from moored.auditing.stopping.rounds import FEWEST_IN_A_ROUND
from moored.plural import counted


@dataclass(frozen=True, slots=True)
class StoppingOutlook:
    questions: Questions
    most_items: int
    has_budget: bool

    @property
    def trials(self) -> Iterator[Trial]:
        """The pool stands in for the items that would be generated."""
        for position, item in enumerate(islice(cycle(self.questions.design.items), self.most_items)):
            yield from self.questions.trials(item, position)

    def to_dict(self) -> dict[str, Any]:
        return {
            "questions": list(self.questions.plan.questions),
            "fewest_items": min(FEWEST_IN_A_ROUND, self.most_items),
            "most_items": self.most_items,
            "calls_per_item": self.questions.calls_per_item,
            "fixed_calls": self.questions.plan.fixed_calls * self.questions.entries,
        }

    @property
    def text(self) -> str:
        told = self.to_dict()
        end = ", or at the budget" if self.has_budget else ""
        return (
            f"That is the most, at up to {counted(told['calls_per_item'], 'call')} an item. "
            f"--until first looks after {counted(told['fewest_items'], 'item')}, and stops "
            f"once the question is settled, or else after {self.most_items:,}{end}."
        )


def stopping_outlook(design: AuditDesign, max_calls: int | None, *, has_budget: bool) -> StoppingOutlook:
    questions = Questions(design)
    items = questions.most_items(has_budget=has_budget)
    if max_calls:
        items = min(items, math.ceil(max_calls / questions.calls_per_item / questions.entries))
    return StoppingOutlook(questions, items, has_budget)
