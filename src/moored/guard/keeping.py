"""A live guard's dealings with the ledger: each answer goes in, and the record and any drift come out."""

from dataclasses import dataclass

from moored.errors import MooredError
from moored.guard.assessment import TopicRecord
from moored.guard.feedback import Drift, find_drift, with_fitted_items
from moored.guard.fitted import FittedGuard
from moored.ledger.background import BackgroundLedger
from moored.ledger.database import Ledger
from moored.ledger.feedback import tally
from moored.ledger.guard import StoredAnswer, store_answer

NOT_STORED = (
    "The ledger is unavailable, so this answer is not stored yet and cannot take feedback until it is. "
    "`record` lacks the feedback."
)


@dataclass(frozen=True, slots=True)
class KeptAnswer:
    record: TopicRecord
    drift: Drift | None
    warnings: tuple[str, ...]


class Keeper:
    def __init__(self, ledger: BackgroundLedger) -> None:
        self._ledger = ledger
        self._last_drift: dict[str, Drift | None] = {}

    async def keep(self, answer: StoredAnswer, guard: FittedGuard | None) -> KeptAnswer:
        """The answer is stored before anyone learns its id, so that feedback finds it on any replica."""

        def read(ledger: Ledger) -> tuple[int, int]:
            self.drift_of(ledger, guard)
            return tally(ledger, answer.model, answer.topic)

        self._ledger.write(lambda ledger: store_answer(ledger, answer), len(answer.question + answer.answer))
        warnings = []
        try:
            feedback = await self._ledger.call(read)
        except MooredError:
            feedback, warnings = (0, 0), [NOT_STORED]
        # An outage must not give back a guarantee that drift had taken away.
        if drift := self._last_drift.get(guard.id) if guard else None:
            warnings.insert(0, drift.warning)
        return KeptAnswer(with_fitted_items(feedback, guard, answer.topic), drift, tuple(warnings))

    def drift_of(self, ledger: Ledger, guard: FittedGuard | None) -> Drift | None:
        """For the ledger's thread."""
        if guard is None:
            return None
        drift = self._last_drift[guard.id] = find_drift(ledger, guard.id)
        return drift
