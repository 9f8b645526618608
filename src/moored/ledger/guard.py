"""The answers that guards assessed, and their real outcomes."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from datetime import UTC, datetime

from moored.ledger.database import Ledger


@dataclass(frozen=True, slots=True)
class StoredAnswer:
    id: str
    run: str
    model: str
    setup: str
    guard: str | None
    question: str
    answer: str
    topic: str | None
    inputs: Mapping[str, Sequence[float]]
    p_correct: float | None
    decision: str
    correct: bool | None = None


_NAMES = [field.name for field in fields(StoredAnswer)]
_COLUMNS = ", ".join(_NAMES)


def store_answer(ledger: Ledger, answer: StoredAnswer) -> None:
    values = [json.dumps(value) if isinstance(value, Mapping) else value for value in astuple(answer)]
    ledger.execute(
        f"INSERT INTO guard_answers (asked, {_COLUMNS}) VALUES (?{', ?' * len(_NAMES)})",
        [datetime.now(UTC).isoformat(timespec="milliseconds"), *values],
    )


def store_outcome(ledger: Ledger, answer_id: str, correct: bool, topic: str | None) -> StoredAnswer | None:
    """The answer as it now stands, or None if there is none with this id. Later feedback replaces earlier."""
    ledger.execute(
        "UPDATE guard_answers SET correct = ?, topic = coalesce(?, topic) WHERE id = ?",
        [correct, topic, answer_id],
    )
    row = ledger.row(f"SELECT {_COLUMNS} FROM guard_answers WHERE id = ?", [answer_id])
    return _answer(row) if row else None


def answers_with_outcomes(ledger: Ledger, model: str) -> list[StoredAnswer]:
    rows = ledger.rows(
        f"SELECT {_COLUMNS} FROM guard_answers WHERE model = ? AND correct IS NOT NULL ORDER BY rowid",
        [model],
    )
    return [_answer(row) for row in rows]


def outcomes_by_topic(ledger: Ledger, model: str) -> dict[str | None, tuple[int, int]]:
    """How many answers were right, and of how many."""
    rows = ledger.rows(
        "SELECT topic, sum(correct), count(*) FROM guard_answers "
        "WHERE model = ? AND correct IS NOT NULL GROUP BY topic",
        [model],
    )
    return {topic: (right, count) for topic, right, count in rows}


def latest_predictions(ledger: Ledger, guard: str, limit: int) -> list[tuple[float, bool]]:
    """A guard's probabilities with their outcomes, newest answer first."""
    rows = ledger.rows(
        "SELECT p_correct, correct FROM guard_answers "
        "WHERE guard = ? AND correct IS NOT NULL AND p_correct IS NOT NULL ORDER BY rowid DESC LIMIT ?",
        [guard, limit],
    )
    return [(predicted, bool(correct)) for predicted, correct in rows]


def _answer(row: sqlite3.Row) -> StoredAnswer:
    answer = StoredAnswer(*row)
    return replace(answer, inputs=json.loads(row["inputs"]), correct=bool(row["correct"]))
