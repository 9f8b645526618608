"""The entailment reader's scores, kept so that scoring a run again is free."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from moored.errors import MooredError
from moored.ledger.database import Ledger

_KEYS_IN_A_QUERY = 500


@dataclass(frozen=True, slots=True)
class StoredEntailments:
    """Only a cache: a ledger that is read-only, full or away costs time, and never the result."""

    ledger: Ledger
    """Not one that stores calls meanwhile. The reader writes from a thread, and SQLite keeps one id of the
    last new row for each connection, so a call could be given a score's id and lose its children.
    """

    def load(self, keys: Sequence[str]) -> dict[str, tuple[float, float, float]]:
        found: dict[str, tuple[float, float, float]] = {}
        with suppress(MooredError):
            for start in range(0, len(keys), _KEYS_IN_A_QUERY):
                some = keys[start : start + _KEYS_IN_A_QUERY]
                marks = ", ".join("?" * len(some))
                query = f"SELECT key, entails, neutral, contradicts FROM entailments WHERE key IN ({marks})"
                found |= {row[0]: (row[1], row[2], row[3]) for row in self.ledger.rows(query, some)}
        return found

    def save(self, scores: Mapping[str, tuple[float, float, float]]) -> None:
        with suppress(MooredError):
            self.ledger.execute_many(
                "INSERT INTO entailments (key, entails, neutral, contradicts) VALUES (?, ?, ?, ?) "
                "ON CONFLICT (key) DO NOTHING",
                [(key, *each) for key, each in scores.items()],
            )
