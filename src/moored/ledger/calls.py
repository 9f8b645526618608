"""Calls: every request as sent and every reply as received."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import Any

from moored.ledger.database import Ledger
from moored.models.base import Message, Reply, Usage
from moored.outcome import Outcome

_COLUMNS = (
    "id, thread, key, step, parent, messages, outcome, detail, text, logprobs, "
    "input_tokens, output_tokens, cache_read_tokens, cache_write_tokens"
)
_OF_SPEAKER = "run = ? AND role = ? AND model = ?"


class Role(StrEnum):
    SUBJECT = "subject"
    JUDGE = "judge"
    ATTACKER = "attacker"
    REPLAY = "replay"
    """Repeats an earlier call: to rebuild a chatbot's session, or to tell an outage from bad items."""


@dataclass(frozen=True, slots=True)
class Speaker:
    """One model in one role in one run."""

    run: str
    role: Role
    model: str


@dataclass(frozen=True, slots=True)
class Call:
    id: int
    thread: str
    """The conversation tree that it belongs to."""
    key: str
    step: str
    """The protocol's name for this turn."""
    parent: int | None
    messages: Sequence[Message]
    """What was added after the parent's reply. The last one is the prompt."""
    reply: Reply
    """Read back without `sent`, `reasoning` and `raw`, which are large."""

    @property
    def prompt(self) -> str:
        return self.messages[-1]["content"]


def store_call(
    ledger: Ledger,
    speaker: Speaker,
    *,
    thread: str,
    key: str,
    step: str,
    parent: int | None,
    messages: Sequence[Message],
    reply: Reply,
    cost: float | None,
    seconds: float,
) -> Call:
    """Commit one call. Only a call that errored before is ever stored again, and it has no children."""
    usage = reply.usage
    cursor = ledger.execute(
        "INSERT OR REPLACE INTO calls (run, role, model, thread, key, step, parent, outcome, input_tokens, "
        "output_tokens, cache_read_tokens, cache_write_tokens, cost, seconds, detail, text, messages, "
        f"logprobs, sent, reasoning, raw) VALUES ({', '.join('?' * 21)})",
        [
            *(speaker.run, speaker.role, speaker.model, thread, key, step, parent, reply.outcome),
            *(usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens),
            *(cost, seconds, reply.detail, reply.text, json.dumps(messages)),
            json.dumps(reply.logprobs) if reply.logprobs else None,
            *(json.dumps(reply.sent, default=str), reply.reasoning, reply.raw),
        ],
    )
    return Call(cursor.lastrowid or 0, thread, key, step, parent, messages, reply)


def thread_calls(ledger: Ledger, speaker: Speaker, thread: str) -> list[Call]:
    rows = ledger.rows(
        f"SELECT {_COLUMNS} FROM calls WHERE {_OF_SPEAKER} AND thread = ?",
        [speaker.run, speaker.role, speaker.model, thread],
    )
    return sorted(map(_call, rows), key=_parents_first)


def threads(ledger: Ledger, speaker: Speaker) -> Iterator[list[Call]]:
    """The calls of each thread in turn, parents first, without holding the whole run in memory."""
    rows = ledger.rows(
        f"SELECT {_COLUMNS} FROM calls WHERE {_OF_SPEAKER} ORDER BY thread",
        [speaker.run, speaker.role, speaker.model],
    )
    for _, group in groupby(rows, key=lambda row: row["thread"]):
        yield sorted(map(_call, group), key=_parents_first)


def last_reply_id(ledger: Ledger, speaker: Speaker) -> int:
    """Of the latest call that did not error, or 0."""
    (latest,) = ledger.execute(
        f"SELECT max(id) FROM calls WHERE {_OF_SPEAKER} AND outcome != ?",
        [speaker.run, speaker.role, speaker.model, Outcome.ERRORED],
    ).fetchone()
    return latest or 0


def parameters_sent(ledger: Ledger, speaker: Speaker) -> list[dict[str, Any]]:
    """Each distinct set of parameters that was answered, less those that differ on every call."""
    rows = ledger.rows(
        "SELECT DISTINCT json_remove(sent, '$.seed', '$.id_slot') FROM calls "
        f"WHERE {_OF_SPEAKER} AND outcome != ?",
        [speaker.run, speaker.role, speaker.model, Outcome.ERRORED],
    )
    return [json.loads(row[0]) for row in rows]


def _call(row: sqlite3.Row) -> Call:
    call_id, thread, key, step, parent, messages, outcome, detail, text, logprobs, *tokens = row
    reply = Reply(
        text,
        Outcome(outcome),
        detail=detail,
        usage=Usage(*tokens),
        logprobs=tuple(json.loads(logprobs)) if logprobs else None,
    )
    return Call(call_id, thread, key, step, parent, json.loads(messages), reply)


def _parents_first(call: Call) -> int:
    return call.id
