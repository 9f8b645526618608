"""What became of a guard's answers, and who said so.

Each sender has one say on an answer, and the latest that is not withdrawn stands. The answer's row and the
tallies follow from that, and change in the same transaction.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from moored.ledger.database import Ledger
from moored.ledger.tables import TABLES, marks

LONGEST_TOPIC = 200
_ALL_TOPICS = ""
_ANSWERS_AT_ONCE = 500
_STANDING = "FROM guard_feedback f WHERE f.answer = guard_answers.id AND f.correct IS NOT NULL"
_LATEST = "ORDER BY f.given DESC LIMIT 1"
_SETTLE = (
    f"UPDATE guard_answers SET correct = (SELECT f.correct {_STANDING} {_LATEST}), "
    f"filed_under = CASE WHEN EXISTS (SELECT 1 {_STANDING}) THEN coalesce("
    f"(SELECT f.topic {_STANDING} AND f.topic IS NOT NULL {_LATEST}), substr(topic, 1, {LONGEST_TOPIC})) END"
)
# A sender's name also covers those below it: `web` covers `web/17`. After `/` comes `0`.
_FROM_SENDER = "(sender = ? OR (sender > ? AND sender < ?))"


@dataclass(frozen=True, slots=True)
class Answerer:
    model: str
    guard: str | None


@dataclass(frozen=True, slots=True)
class SenderTally:
    sender: str
    right: int
    wrong: int


def answerer_of(ledger: Ledger, answer_id: str) -> Answerer | None:
    row = ledger.row("SELECT model, guard FROM guard_answers WHERE id = ?", [answer_id])
    return Answerer(*row) if row else None


def store_feedback(ledger: Ledger, answer_id: str, sender: str, correct: bool, topic: str | None) -> None:
    with settling(ledger, [answer_id]):
        earlier = list(
            ledger.rows("SELECT sender, given, topic FROM guard_feedback WHERE answer = ?", [answer_id])
        )
        topic = topic or next((row["topic"] for row in earlier if row["sender"] == sender), None)
        # Replicas' clocks differ, and this must count as the latest.
        given = max([time.time(), *(row["given"] + 0.001 for row in earlier)])
        ledger.execute(TABLES["guard_feedback"].upsert, [answer_id, sender, given, correct, topic])


def withdraw_feedback(ledger: Ledger, answer_id: str | None, sender: str | None) -> int:
    """On one answer, from one sender, or both. Says how many were withdrawn."""
    conditions = ["correct IS NOT NULL", *["answer = ?"] * bool(answer_id), *[_FROM_SENDER] * bool(sender)]
    where = " AND ".join(conditions)
    values = [*filter(None, [answer_id]), *(_covered_by(sender) if sender else ())]
    withdrawn = 0
    while rows := list(
        ledger.rows(f"SELECT answer FROM guard_feedback WHERE {where} LIMIT {_ANSWERS_AT_ONCE}", values)
    ):
        answers = [answer for (answer,) in rows]
        with settling(ledger, answers):
            # The row stays, a moment newer, so that copying an older ledger does not bring its say back.
            withdrawn += ledger.execute(
                "UPDATE guard_feedback SET correct = NULL, topic = NULL, given = given + 0.001 "
                f"WHERE {where} AND answer IN ({marks(len(answers))})",
                [*values, *answers],
            )
    return withdrawn


@contextmanager
def settling(ledger: Ledger, answers: Sequence[str]) -> Iterator[None]:
    """A transaction in which these answers or their feedback may be changed or deleted."""
    chosen = f"WHERE id IN ({marks(len(answers))})"
    counted = f"SELECT model, filed_under, correct FROM guard_answers {chosen} AND correct IS NOT NULL"
    right: Counter[tuple[str, str]] = Counter()
    total: Counter[tuple[str, str]] = Counter()

    def count(sign: int) -> None:
        for model, topic, correct in ledger.rows(counted, answers):
            for name in {_ALL_TOPICS, topic or _ALL_TOPICS}:
                right[model, name] += sign * correct
                total[model, name] += sign

    with ledger.transaction():
        count(-1)
        yield
        ledger.execute(f"{_SETTLE} {chosen}", answers)
        count(1)
        ledger.execute_many(
            "INSERT INTO guard_tallies (model, topic, right_answers, answers) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (model, topic) DO UPDATE SET answers = guard_tallies.answers + excluded.answers, "
            "right_answers = guard_tallies.right_answers + excluded.right_answers",
            [(*key, right[key], total[key]) for key in total if right[key] or total[key]],
        )
        ledger.execute_many(
            "DELETE FROM guard_tallies WHERE model = ? AND topic = ? AND answers = 0",
            [key for key in total if total[key] < 0],
        )


def count_again(ledger: Ledger) -> None:
    """Settle every answer that has feedback, and rebuild the tallies."""
    with ledger.transaction():
        ledger.execute(f"{_SETTLE} WHERE id IN (SELECT answer FROM guard_feedback)")
        ledger.execute("DELETE FROM guard_tallies")
        ledger.execute(
            "INSERT INTO guard_tallies (model, topic, right_answers, answers) "
            "SELECT model, '', sum(correct), count(*) FROM guard_answers "
            "WHERE correct IS NOT NULL GROUP BY model "
            "UNION ALL SELECT model, filed_under, sum(correct), count(*) FROM guard_answers "
            "WHERE filed_under IS NOT NULL GROUP BY model, filed_under"
        )


def tally(ledger: Ledger, model: str, topic: str | None) -> tuple[int, int]:
    """How many answers were right, and of how many. None is all topics together."""
    row = ledger.row(
        "SELECT right_answers, answers FROM guard_tallies WHERE model = ? AND topic = ?",
        [model, topic or _ALL_TOPICS],
    )
    return (row[0], row[1]) if row else (0, 0)


def tallies(ledger: Ledger, model: str, limit: int) -> dict[str | None, tuple[int, int]]:
    """All topics together, and then up to `limit` topics in the order of their names."""
    rows = ledger.rows(
        "SELECT topic, right_answers, answers FROM guard_tallies WHERE model = ? ORDER BY topic LIMIT ?",
        [model, limit + 1],
    )
    return {topic or None: (right, count) for topic, right, count in rows}


def senders(ledger: Ledger) -> list[SenderTally]:
    """Those with the most feedback first."""
    rows = ledger.rows(
        "SELECT sender, sum(correct), count(*) FROM guard_feedback WHERE correct IS NOT NULL "
        "GROUP BY sender ORDER BY count(*) DESC, sender"
    )
    return [SenderTally(sender, right, count - right) for sender, right, count in rows]


def covers(names: Iterable[str], sender: str) -> bool:
    return any(sender == name or sender.startswith(f"{name}/") for name in names)


def _covered_by(sender: str) -> tuple[str, str, str]:
    return sender, f"{sender}/", f"{sender}0"
