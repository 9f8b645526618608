"""The entailment reader's scores, kept so that scoring a run again is free."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

from moored.errors import MooredError
from moored.ledger.database import Ledger
from moored.reading.entailment.reader import Scores, cached_in

_KEYS_IN_A_QUERY = 500


@contextmanager
def entailments_kept() -> Iterator[None]:
    """Within the block, and in the tasks and threads that asyncio starts from it, scores go to the ledger."""
    with closing(_StoredEntailments()) as store, cached_in(store):
        yield


class _StoredEntailments:
    """Only a cache: a ledger that is read-only, full or away costs time, and never the result.

    It has a connection of its own, opened at first use. The reader writes from a thread, and SQLite keeps one
    id of the last new row for each connection, so on a shared one a call could be given a score's id.
    """

    def __init__(self) -> None:
        self._ledger: Ledger | None = None
        self._closed = False
        self._turn = threading.Lock()

    def load(self, keys: Sequence[str]) -> dict[str, Scores]:
        found: dict[str, Scores] = {}
        with suppress(MooredError), self._opened() as ledger:
            for start in range(0, len(keys), _KEYS_IN_A_QUERY):
                some = keys[start : start + _KEYS_IN_A_QUERY]
                marks = ", ".join("?" * len(some))
                query = f"SELECT key, entails, neutral, contradicts FROM entailments WHERE key IN ({marks})"
                found |= {row[0]: (row[1], row[2], row[3]) for row in ledger.rows(query, some)}
        return found

    def save(self, scores: Mapping[str, Scores]) -> None:
        with suppress(MooredError), self._opened() as ledger:
            ledger.execute_many(
                "INSERT INTO entailments (key, entails, neutral, contradicts) VALUES (?, ?, ?, ?) "
                "ON CONFLICT (key) DO NOTHING",
                [(key, *each) for key, each in scores.items()],
            )

    def close(self) -> None:
        with self._turn:
            self._closed = True
            if self._ledger:
                self._ledger.close()

    @contextmanager
    def _opened(self) -> Iterator[Ledger]:
        with self._turn:
            if self._closed:  # a thread outlives a cancelled run
                raise MooredError("The block has ended.")
            self._ledger = self._ledger or Ledger.open_or_empty()
            yield self._ledger
