"""The rule of an audit that stops: ask a few more items, look, and go on with the models that need it."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from moored.auditing.observations import ModelObservations
from moored.auditing.stopping.checks import StoppingCheck
from moored.auditing.stopping.questions import Questions
from moored.auditing.stopping.review import awaited, review

FEWEST_IN_A_ROUND = 8
_GROWTH = 1 / 8
"""A round adds this share of the items so far, and so at most that share is asked in vain."""


@dataclass(frozen=True, slots=True)
class Batch:
    """What one model is asked in a round."""

    positions: range
    """In the order of the items."""
    pushed: bool


@dataclass
class Rounds:
    """Rounds do not depend on timing or concurrency, so a run that is resumed ends where it would have."""

    questions: Questions
    observations: Sequence[ModelObservations]
    most_items: int
    begun: Mapping[str, int] = field(default_factory=dict)
    """By label, how many items an earlier command began. They are paid for, so they are finished."""
    checks: list[StoppingCheck] = field(default_factory=list)
    """As of the last look."""

    async def run(self, ask: Callable[[Mapping[str, Batch]], Awaitable[object]]) -> None:
        """`ask` adds to `observations` what each label's batch showed."""
        asked = {model.label: 0 for model in self.observations}
        waiting, end = dict.fromkeys(asked, True), 0
        most = max([self.most_items, *self.begun.values()])
        while True:
            end = min(end + max(FEWEST_IN_A_ROUND, int(end * _GROWTH)), most)
            batches = {
                label: Batch(range(asked[label], end), pushed)
                for label, pushed in waiting.items()
                if asked[label] < end
            }
            if not batches:
                return
            await ask(batches)
            asked |= dict.fromkeys(batches, end)
            self.checks = review(self.questions, self.observations)
            unfinished = {name: b.pushed for name, b in batches.items() if self.begun.get(name, 0) > end}
            waiting = unfinished | awaited(self.questions, self.checks)
