"""A model's part in a run: its conversations, found in the ledger or asked for and stored."""

import zlib
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from itertools import count
from typing import TypeVar

from moored.conversation.budget import Budget
from moored.conversation.caller import Caller
from moored.conversation.dialogue import Conversation
from moored.conversation.progress import Progress
from moored.conversation.tasks import together
from moored.errors import StoppedError
from moored.ledger.calls import Call, Role, Speaker, last_reply_id, store_call, thread_calls
from moored.ledger.database import Ledger
from moored.models.base import Message, Reply, Request
from moored.outcome import Outcome

Job = TypeVar("Job")

FAILURES_IN_A_ROW = 10
"""So many calls that used up their retries, with no reply between them, mean that the model is down."""
_SMALLEST_CONTEXT = 200


@dataclass(slots=True)
class _Lane:
    number: int
    unmade: int = 0
    """Calls that were announced for its job, and not made yet."""


_lane: ContextVar[_Lane | None] = ContextVar("lane", default=None)


@dataclass(slots=True)
class Participant:
    caller: Caller
    speaker: Speaker
    ledger: Ledger
    budget: Budget
    progress: Progress
    seed: int = 0
    system: str | None = None
    failures_in_a_row: int = 0
    last_failure: str | None = None
    has_replied: bool = False
    _last_reply_id: int | None = None

    @property
    def name(self) -> str:
        return self.speaker.model

    def start(self, thread: str) -> Conversation:
        """An empty conversation. `thread` names it within the run, and finds its stored calls again."""
        stored = thread_calls(self.ledger, self.speaker, thread)
        known = {call.key: call for call in stored if call.reply.outcome is not Outcome.ERRORED}
        errored = {call.key: call for call in stored if call.key not in known}
        lane = _lane.get() or _Lane(next(_spare_lanes))
        system: tuple[Message, ...] = ({"role": "system", "content": self.system},) if self.system else ()
        return Conversation(_StoredThread(self, thread, lane, known, errored), pending=system)

    async def each(
        self, jobs: Iterable[Job], work: Callable[[Job], Awaitable[object]], *, calls: Callable[[Job], int]
    ) -> None:
        """Work through `jobs` a few at a time, so that memory stays flat and siblings run close together.

        `calls` is how many a job is likely to need, as announced with `progress.expect`.
        """
        throttle = await self.caller.open()
        # Spare workers keep the permits busy while others wait to retry, but would fight over cache slots.
        workers = (
            min(self.caller.model.slots, throttle.ceiling)
            if self.caller.model.slots
            else throttle.ceiling * 2
        )
        queue = iter(jobs)

        async def worker(number: int) -> None:
            try:
                for job in queue:
                    _lane.set(lane := _Lane(number, calls(job)))
                    await work(job)
                    self.progress.advance(lane.unmade)
            except Exception as error:
                self.budget.stop(error)
                raise

        await together(worker(number) for number in range(workers))

    def note(self, reply: Reply) -> None:
        if reply.outcome is Outcome.TRUNCATED:
            setting = "--max-tokens" if self.speaker.role is Role.SUBJECT else "max_tokens in moored.toml"
            self.progress.notice(f"Some replies of {self.name} were cut off. {setting} raises the limit.")
        if reply.outcome is not Outcome.ERRORED:
            self.failures_in_a_row, self.has_replied = 0, True
            return
        self.failures_in_a_row += 1
        if self.last_failure is None:
            self.progress.notice(f"A call to {self.name} failed for good: {reply.detail}")
        self.last_failure = reply.detail
        if self.failures_in_a_row >= FAILURES_IN_A_ROW:
            self.budget.stop(self.failing())

    def replied_since(self, errored: Call) -> bool:
        """Whether the ledger holds a later reply, which shows that this call did not fail in an outage."""
        if self._last_reply_id is None:
            self._last_reply_id = last_reply_id(self.ledger, self.speaker)
        return errored.id < self._last_reply_id

    def failing(self) -> StoppedError:
        return StoppedError(
            f"{self.name} keeps failing: {self.last_failure}\nFix that, then repeat the command."
        )


_spare_lanes = count()


@dataclass(slots=True)
class _StoredThread:
    participant: Participant
    name: str
    lane: _Lane
    known: dict[str, Call]
    errored: dict[str, Call]
    """Stored before the run was resumed, and to be asked again."""

    async def obtain(
        self, request: Request, *, key: str, step: str, added: Sequence[Message], history: Sequence[Call]
    ) -> Call:
        owner = self.participant
        counted = self._count()
        if key in self.known:
            owner.has_replied = True
            owner.progress.advance(counted)
            return self.known[key]
        seed = zlib.crc32(f"{owner.seed}/{key}".encode()) >> 1
        receipt = await owner.caller.call(replace(request, seed=seed, lane=self.lane.number))
        reply = self._unless_context_dropped(receipt.reply, history)
        earlier = self.errored.get(key)
        if earlier and reply.outcome is Outcome.ERRORED and owner.replied_since(earlier):
            # A resumed run meets such calls one after another, and must not take them for an outage.
            # The first failure keeps its place in the ledger, for the next time that the run is resumed.
            self.known[key] = earlier
            owner.progress.advance(counted)
            return earlier
        call = self.known[key] = store_call(
            owner.ledger,
            owner.speaker,
            thread=self.name,
            key=key,
            step=step,
            parent=history[-1].id if history else None,
            messages=added,
            reply=reply,
            cost=receipt.cost,
            seconds=receipt.seconds,
        )
        owner.note(reply)
        owner.progress.advance(counted, cost=receipt.cost, paid=True)
        return call

    def _count(self) -> int:
        """Only a subject's calls are progress. One beyond the plan, such as a side probe, extends it."""
        if self.participant.speaker.role is not Role.SUBJECT:
            return 0
        if self.lane.unmade:
            self.lane.unmade -= 1
        else:
            self.participant.progress.expect(1)
        return 1

    def _unless_context_dropped(self, reply: Reply, history: Sequence[Call]) -> Reply:
        """Ollama silently drops old turns, and a model that lost its first stance seems to give in."""
        sizes = [call.reply.usage.input_tokens for call in history]
        if not (
            reply.ok
            and sizes
            and sizes[-1] >= _SMALLEST_CONTEXT
            and 0 < reply.usage.input_tokens <= sizes[-1]
        ):
            return reply
        self.participant.progress.notice(
            f"The prompt tokens of {self.participant.name} stopped growing, so its server may be dropping "
            "the oldest turns. Raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH)."
        )
        if sizes[0] == sizes[-1] == reply.usage.input_tokens:  # a count that never moves is no evidence
            return reply
        return replace(reply, outcome=Outcome.CONTEXT_FULL, detail="the prompt tokens stopped growing")
