"""A ledger on a thread of its own, for an event loop that must go on when the ledger is slow or away."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar, Unpack

from moored.errors import InputError, MooredError
from moored.ledger.calls import Call, CallLog, NewCall, Speaker, append_call, stored_as
from moored.ledger.connection import LedgerAwayError, RecordRefusedError
from moored.ledger.database import Ledger

Result = TypeVar("Result")

BACKLOG_CHARACTERS = 128 * 2**20
_CHARACTERS_OF_ANY_WRITE = 1500
_WRITES_AT_ONCE = 200
_LINGER_SECONDS = 0.2
"""A write that nobody waits for is held so long, to share a commit with the rest of its answer."""
_RETRY_SECONDS = 0.5
_CLOSING_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class _Job:
    work: Callable[[Ledger], Any]
    size: int = 0
    queued: float = field(default_factory=time.monotonic)


class BackgroundLedger:
    """Writes are kept in order until they are stored. Its thread owns the `ledger` from here on."""

    def __init__(self, ledger: Ledger, patience: float) -> None:
        self.patience = patience
        """Work that has waited so many seconds means trouble."""
        self.stores_text, self.is_shared = ledger.stores_text, ledger.is_shared
        self.lost = 0
        """Writes that were given up: the backlog was full, the ledger refused them, or time ran out."""
        self._ledger = ledger
        self._writes: deque[_Job] = deque()
        self._calls: deque[tuple[_Job, Future[Any]]] = deque()
        self._size = 0
        self._fault: MooredError | None = None
        self._closed = False
        self._ended: Future[None] = Future()
        self._changed = threading.Condition()
        threading.Thread(target=self._serve, name="moored-ledger", daemon=True).start()

    @property
    def backlog(self) -> int:
        return len(self._writes)

    @property
    def trouble(self) -> MooredError | None:
        """Why the ledger cannot be used just now."""
        with self._changed:
            oldest = [*islice(self._writes, 1), *(job for job, _ in islice(self._calls, 1))]
        waited = max((time.monotonic() - job.queued for job in oldest), default=0)
        return self._fault or (self._too_slow(waited) if waited > self.patience else None)

    def write(self, work: Callable[[Ledger], object], characters: int = 0) -> None:
        """`work` must bear repeating: when a connection breaks, nobody knows whether its commit arrived."""
        job = _Job(work, characters + _CHARACTERS_OF_ANY_WRITE)
        with self._changed:
            if self._size + job.size > BACKLOG_CHARACTERS:
                self.lost += 1
                return
            self._size += job.size
            self._writes.append(job)
            if len(self._writes) == 1:
                self._changed.notify()

    async def call(self, work: Callable[[Ledger], Result], seconds: float | None = None) -> Result:
        """The result of `work`, once every earlier write is stored. In trouble it raises at once."""
        if trouble := self.trouble:
            raise LedgerAwayError(str(trouble))
        return await self._result_of(work, seconds or self.patience)

    async def close(self, seconds: float) -> None:
        """Tries for so long to store the backlog. What is left is counted as `lost`."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                await self._result_of(lambda _: None, seconds)
            except MooredError:
                await asyncio.sleep(_RETRY_SECONDS if self._writes else 0)
            if not self._writes or (seconds := deadline - time.monotonic()) <= 0:
                break
        with self._changed:
            self.lost += len(self._writes)
            self._closed = True
            self._changed.notify()
        # The files are released by then, unless the thread is stuck in a statement.
        await asyncio.wait([asyncio.wrap_future(self._ended)], timeout=_CLOSING_SECONDS)

    async def _result_of(self, work: Callable[[Ledger], Result], seconds: float) -> Result:
        future: Future[Result] = Future()
        with self._changed:
            self._calls.append((_Job(work), future))
            self._changed.notify()
        try:
            # Not `wait_for`, which in Python 3.11 swallows a cancellation that comes with the result.
            async with asyncio.timeout(seconds):
                return await asyncio.wrap_future(future)
        except TimeoutError:
            raise self._too_slow(seconds) from None

    def _too_slow(self, seconds: float) -> LedgerAwayError:
        return LedgerAwayError(
            f"The ledger at {self._ledger} is locked or slow: work has waited {seconds:.0f} s."
        )

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._calls or self._writes or self._fault)
                pause = _RETRY_SECONDS if self._fault else _LINGER_SECONDS
                self._changed.wait_for(lambda: self._closed or self._calls, pause)
                if self._closed:
                    break
                calls, writes = len(self._calls), len(self._writes)
            self._store(writes)
            for _ in range(calls):
                self._answer(*self._calls[0])
        self._ledger.close()
        self._ended.set_result(None)

    def _store(self, count: int) -> None:
        try:
            if self._fault:
                self._ledger.try_writing()
            for start in range(0, count, _WRITES_AT_ONCE):
                with self._changed:
                    batch = list(islice(self._writes, min(count - start, _WRITES_AT_ONCE)))
                self._commit(batch)
            self._fault = None
        except MooredError as error:
            self._fault = error

    def _commit(self, batch: Sequence[_Job]) -> None:
        try:
            with self._ledger.transaction(lock=None):
                for job in batch:
                    job.work(self._ledger)
        except Exception as error:
            if _is_ledgers_fault(error):
                raise
            if len(batch) > 1:  # one bad record must not take the others with it
                for job in batch:
                    self._commit([job])
                return
            with self._changed:
                self.lost += 1
        with self._changed:
            for _ in batch:
                self._size -= self._writes.popleft().size

    def _answer(self, job: _Job, future: Future[Any]) -> None:
        result = None
        is_wanted = future.set_running_or_notify_cancel()
        error: Exception | None = self._fault and LedgerAwayError(str(self._fault))
        if is_wanted and not error:
            try:
                result = job.work(self._ledger)
            except LedgerAwayError as raised:
                error = self._fault = raised
            except Exception as raised:
                error = raised
        with self._changed:
            self._calls.popleft()
        if is_wanted and error:
            future.set_exception(error)
        elif is_wanted:
            future.set_result(result)


def _is_ledgers_fault(error: Exception) -> bool:
    return isinstance(error, LedgerAwayError | InputError) and not isinstance(error, RecordRefusedError)


class DeferredCalls(CallLog):
    """For the threads of a live guard, which are new each time and never read back."""

    def __init__(self, background: BackgroundLedger, on_call: Callable[[Call], None]) -> None:
        self._background = background
        self._on_call = on_call

    def thread_calls(self, speaker: Speaker, thread: str) -> list[Call]:
        return []

    def store_call(self, speaker: Speaker, **call: Unpack[NewCall]) -> Call:
        """Until it is stored, a call's id is its key, read as a number. So a child finds its parent."""
        parent, reply = call["parent"], call["reply"]
        parent_key = parent.to_bytes((parent.bit_length() + 7) // 8).decode() if parent else None
        size = len(reply.raw) + len(reply.text) + sum(len(each["content"]) for each in call["messages"])
        self._background.write(lambda ledger: append_call(ledger, speaker, call, parent_key), size)
        self._on_call(stored := stored_as(int.from_bytes(call["key"].encode()), call))
        return stored

    async def commit(self, speaker: Speaker, call: NewCall) -> Call:
        return self.store_call(speaker, **call)
