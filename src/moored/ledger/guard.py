"""The answers that guards assessed, and their real outcomes."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import groupby

from moored.ledger.database import Ledger, Row
from moored.ledger.feedback import covers
from moored.ledger.runs import now
from moored.ledger.tables import TABLES, marks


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
    sender: str | None = None
    """Who said whether it is correct."""


_NAMES = [field.name for field in fields(StoredAnswer)]
_FROM_FEEDBACK = ("correct", "sender")
_STORED = [name for name in _NAMES if name not in _FROM_FEEDBACK]
_WORDS = {name: TABLES["guard_answers"].text[name] for name in ("question", "answer")}


def store_answer(ledger: Ledger, answer: StoredAnswer) -> None:
    """Storing it again changes nothing."""
    values = {name: getattr(answer, name) for name in _STORED} | {"inputs": json.dumps(answer.inputs)}
    if not ledger.stores_text:
        values |= _WORDS
    ledger.execute(
        f"INSERT INTO guard_answers (asked, {', '.join(values)}) VALUES ({marks(1 + len(values))}) "
        "ON CONFLICT (id) DO NOTHING",
        [now(), *values.values()],
    )


def answers_with_outcomes(ledger: Ledger, model: str, left_out: Sequence[str] = ()) -> Iterator[StoredAnswer]:
    """Newest first, each with the latest feedback that is not from a sender who is `left_out`."""
    columns = ", ".join(f"f.{name}" if name in _FROM_FEEDBACK else f"a.{name}" for name in _NAMES)
    rows = ledger.stream(
        f"SELECT {columns} FROM guard_answers a JOIN guard_feedback f ON f.answer = a.id "
        "WHERE a.model = ? AND a.correct IS NOT NULL AND f.correct IS NOT NULL "
        "ORDER BY a.rowid DESC, f.given DESC",
        [model],
    )
    for _, says in groupby(rows, key=lambda row: row["id"]):
        if row := next((row for row in says if not covers(left_out, row["sender"])), None):
            yield _answer(row)


def latest_predictions(ledger: Ledger, guard: str, limit: int) -> list[tuple[float, bool]]:
    """A guard's probabilities with their outcomes, newest answer first."""
    rows = ledger.rows(
        "SELECT p_correct, correct FROM guard_answers "
        "WHERE guard = ? AND correct IS NOT NULL AND p_correct IS NOT NULL ORDER BY rowid DESC LIMIT ?",
        [guard, limit],
    )
    return [(predicted, bool(correct)) for predicted, correct in rows]


def _answer(row: Row) -> StoredAnswer:
    answer = StoredAnswer(*row)
    return replace(answer, inputs=json.loads(row["inputs"]), correct=bool(row["correct"]))
