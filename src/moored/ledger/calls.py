"""Calls: every request as sent and every reply as received."""

import asyncio
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import groupby
from sys import intern
from typing import Any, TypedDict, Unpack

from moored.ledger.connection import RecordRefusedError
from moored.ledger.database import Ledger, Row
from moored.ledger.runs import ANSWERS_KIND, now
from moored.ledger.tables import TABLES, marks
from moored.models.base import Message, Reply, Usage
from moored.outcome import Outcome

_COLUMNS = (
    "id, thread, key, step, parent, messages, outcome, detail, text, logprobs, "
    "input_tokens, output_tokens, cache_read_tokens, cache_write_tokens"
)
_OF_SPEAKER = "run = ? AND role = ? AND model = ?"
_AT_PLACE = f"{_OF_SPEAKER} AND thread = ? AND key = ?"
_TEXT = TABLES["calls"].text
_VARYING = ("seed", "id_slot")
_NAMES_IN_A_QUERY = 500
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}
_encoded = json.JSONEncoder(default=str).encode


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


class NewCall(TypedDict):
    thread: str
    key: str
    step: str
    parent: int | None
    messages: Sequence[Message]
    reply: Reply
    cost: float | None
    seconds: float


def _insert(parent: str) -> str:
    """The statement that stores a call, given the SQL for its parent's id."""
    return (
        "INSERT INTO calls (run, role, model, thread, key, parent, step, outcome, cost, seconds, asked, "
        f"input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, {', '.join(_TEXT)}) "
        f"VALUES ({marks(5)}, {parent}, {marks(9 + len(_TEXT))}) "
        "ON CONFLICT (run, role, model, thread, key) DO NOTHING"
    )


_INSERT = _insert("?")
_APPEND = _insert(f"(SELECT id FROM calls WHERE {_AT_PLACE})")


def store_call(ledger: Ledger, speaker: Speaker, **call: Unpack[NewCall]) -> Call:
    """Commit one call. Only a call that errored before is ever stored again, and it has no children."""
    place = [speaker.run, speaker.role, speaker.model, call["thread"], call["key"]]
    values = [*place, call["parent"], *_values(ledger, speaker, call)]
    call_id = ledger.insert(_INSERT, values)
    if call_id is None:
        with ledger.transaction():
            ledger.execute(f"DELETE FROM calls WHERE {_AT_PLACE}", place)
            call_id = ledger.insert(_INSERT, values)
    return stored_as(call_id or 0, call)


def append_call(ledger: Ledger, speaker: Speaker, call: NewCall, parent_key: str | None) -> None:
    """For a call that was made before its parent had an id. Storing it again changes nothing."""
    thread = [speaker.run, speaker.role, speaker.model, call["thread"]]
    ledger.execute(
        _APPEND, [*thread, call["key"], *thread, parent_key or "", *_values(ledger, speaker, call)]
    )


def stored_as(call_id: int, call: NewCall) -> Call:
    return Call(
        call_id, call["thread"], call["key"], call["step"], call["parent"], call["messages"], call["reply"]
    )


def _values(ledger: Ledger, speaker: Speaker, call: NewCall) -> list[Any]:
    """Those that follow the place and the parent in `_insert`."""
    reply, usage = call["reply"], call["reply"].usage
    asked = now() if speaker.run.startswith(f"{ANSWERS_KIND}-") else None
    figures = [
        *(call["step"], reply.outcome, call["cost"], call["seconds"], asked),
        *(usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens),
    ]
    if not ledger.stores_text:
        return [*figures, *_TEXT.values()]
    logprobs = json.dumps(reply.logprobs) if reply.logprobs else None
    messages, sent = json.dumps(call["messages"]), _encoded(reply.sent)
    return [*figures, reply.detail, reply.text, messages, logprobs, sent, reply.reasoning, reply.raw]


_Waiting = tuple[Speaker, NewCall, "asyncio.Future[Call]"]


class CallLog:
    """Where a conversation finds its stored calls, and stores new ones."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._waiting: list[_Waiting] = []

    def thread_calls(self, speaker: Speaker, thread: str) -> list[Call]:
        return thread_calls(self.ledger, speaker, thread)

    def store_call(self, speaker: Speaker, **call: Unpack[NewCall]) -> Call:
        return store_call(self.ledger, speaker, **call)

    async def commit(self, speaker: Speaker, call: NewCall) -> Call:
        """`store_call`, but replies that arrive together share a commit. Cancelling does not lose one."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._commit_waiting)
        stored: asyncio.Future[Call] = loop.create_future()
        self._waiting.append((speaker, call, stored))
        return await stored

    def _commit_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._commit_together(waiting)

    def _commit_together(self, waiting: Sequence[_Waiting]) -> None:
        try:
            with self.ledger.transaction(lock=None) if len(waiting) > 1 else nullcontext():
                calls = [self.store_call(speaker, **call) for speaker, call, _ in waiting]
        except Exception as error:
            for each in waiting:
                if isinstance(error, RecordRefusedError) and len(waiting) > 1:
                    self._commit_together([each])  # the others are paid for, and can be kept
                elif not each[2].done():
                    each[2].set_exception(error)
            return
        for (_, _, stored), call in zip(waiting, calls, strict=True):
            if not stored.done():
                stored.set_result(call)


def thread_calls(ledger: Ledger, speaker: Speaker, thread: str) -> list[Call]:
    rows = ledger.rows(
        f"SELECT {_COLUMNS} FROM calls WHERE {_OF_SPEAKER} AND thread = ?",
        [speaker.run, speaker.role, speaker.model, thread],
    )
    return sorted(map(_call, rows), key=_parents_first)


def threads(ledger: Ledger, speaker: Speaker) -> Iterator[list[Call]]:
    """The calls of each thread in turn, parents first, without holding the whole run in memory."""
    rows = ledger.stream(
        f"SELECT {_COLUMNS} FROM calls WHERE {_OF_SPEAKER} ORDER BY thread",
        [speaker.run, speaker.role, speaker.model],
    )
    return _by_thread(rows)


def named_threads(ledger: Ledger, speaker: Speaker, names: Sequence[str]) -> Iterator[list[Call]]:
    """`threads`, for these alone."""
    for start in range(0, len(names), _NAMES_IN_A_QUERY):
        some = names[start : start + _NAMES_IN_A_QUERY]
        yield from _by_thread(
            ledger.rows(
                f"SELECT {_COLUMNS} FROM calls WHERE {_OF_SPEAKER} AND thread IN ({marks(len(some))}) "
                "ORDER BY thread",
                [speaker.run, speaker.role, speaker.model, *some],
            )
        )


def thread_names(ledger: Ledger, speaker: Speaker) -> list[str]:
    """In the order of `threads`."""
    query = f"SELECT DISTINCT thread FROM calls WHERE {_OF_SPEAKER} ORDER BY thread"
    return [row[0] for row in ledger.rows(query, [speaker.run, speaker.role, speaker.model])]


def has_calls(ledger: Ledger, speaker: Speaker) -> bool:
    query = f"SELECT 1 FROM calls WHERE {_OF_SPEAKER} LIMIT 1"
    return ledger.row(query, [speaker.run, speaker.role, speaker.model]) is not None


def _by_thread(rows: Iterator[Row]) -> Iterator[list[Call]]:
    for _, group in groupby(rows, key=lambda row: row["thread"]):
        yield sorted(map(_call, group), key=_parents_first)


def parameters_sent(ledger: Ledger, speaker: Speaker) -> list[dict[str, Any]]:
    """Each distinct set of parameters that was answered, less those that differ on every call."""
    rows = ledger.stream(
        f"SELECT sent FROM calls WHERE {_OF_SPEAKER} AND outcome != ? ORDER BY thread, key",
        [speaker.run, speaker.role, speaker.model, Outcome.ERRORED],
    )
    # Parsing every row would take longer than all the rest of a report's reading.
    varying = re.compile(rf'"(?:{"|".join(_VARYING)})": \d+')
    distinct = {varying.sub("", sent): sent for sent, _ in groupby(row[0] for row in rows)}
    parsed = [
        {name: value for name, value in json.loads(sent).items() if name not in _VARYING}
        for sent in distinct.values()
    ]
    return list({json.dumps(each): each for each in parsed}.values())


def _call(row: Row) -> Call:
    call_id, thread, key, step, parent, messages, outcome, detail, text, logprobs, *tokens = row
    numbers = tuple(json.loads(logprobs)) if logprobs else None
    reply = Reply(intern(text), _OUTCOMES[outcome], "", detail, Usage(*tokens), numbers)
    return Call(call_id, intern(thread), key, intern(step), parent, _messages(messages), reply)


@lru_cache(maxsize=256)  # most prompts are the same in every thread
def _messages(stored: str) -> Sequence[Message]:
    messages: Sequence[Message] = json.loads(stored)
    return messages


def _parents_first(call: Call) -> int:
    return call.id
