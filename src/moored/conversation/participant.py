"""A model's part in a run: its conversations, found in the ledger or asked for and stored."""

import asyncio
import secrets
import zlib
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TypeVar, Unpack

from moored.conversation.budget import Budget, StandingBudget
from moored.conversation.caller import Caller, Receipt
from moored.conversation.dialogue import Conversation
from moored.conversation.dropping import grew_too_little
from moored.conversation.health import Health
from moored.conversation.progress import Progress
from moored.conversation.sessions import Sessions
from moored.conversation.tasks import together
from moored.errors import StoppedError
from moored.ledger.calls import Call, CallLog, NewCall, Role, Speaker
from moored.ledger.database import Ledger
from moored.models.base import Message, Reply, Request
from moored.outcome import Outcome

Job = TypeVar("Job")

_CHECK_UP = "check-up"
_SMALLEST_CONTEXT = 200
_MORE_CONTEXT = "Raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH)."


@dataclass(slots=True)
class _Lane:
    number: int
    unmade: int = 0
    """Calls that were announced for its job, and not made yet."""
    threads: list[tuple[Speaker, str]] = field(default_factory=list)
    """Those that its job has started."""


_lane: ContextVar[_Lane | None] = ContextVar("lane", default=None)


@dataclass(slots=True)
class Participant:
    caller: Caller
    speaker: Speaker
    calls: CallLog
    budget: Budget
    progress: Progress
    seed: int = 0
    system: str | None = None
    health: Health = field(default_factory=Health)

    @property
    def name(self) -> str:
        return self.speaker.model

    @property
    def ledger(self) -> Ledger:
        return self.calls.ledger

    def start(self, thread: str) -> Conversation:
        """An empty conversation. `thread` names it within the run, and finds its stored calls again."""
        stored = self.calls.thread_calls(self.speaker, thread)
        known = {call.key: call for call in stored if call.reply.outcome is not Outcome.ERRORED}
        lane = _lane.get() or _Lane(next(_spare_lanes))
        lane.threads.append((self.speaker, thread))
        system: tuple[Message, ...] = ({"role": "system", "content": self.system},) if self.system else ()
        return Conversation(_StoredThread(self, thread, lane, known), pending=system)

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
            if number:  # the first request goes alone, so the others can get ready while it is on its way
                await asyncio.sleep(0)
            try:
                for job in queue:
                    _lane.set(lane := _Lane(number, calls(job)))
                    await work(job)
                    self.progress.advance(lane.unmade)
                    for speaker, thread in lane.threads:
                        self.progress.ended(speaker, thread)
            except Exception as error:
                self.budget.stop(error)
                raise

        await together(worker(number) for number in range(workers))

    async def note(self, reply: Reply, opening: Request | None) -> None:
        """Stops the run when the model is down. Items that always fail are no reason to."""
        if reply.outcome is Outcome.TRUNCATED:
            setting = "--max-tokens" if self.speaker.role is Role.SUBJECT else "max_tokens in moored.toml"
            self.progress.notice(f"Some replies of {self.name} were cut off. {setting} raises the limit.")
        if reply.outcome is not Outcome.ERRORED:
            self.health.replied(opening, just_now=True)
            return
        if self.health.last_failure is None:
            self.progress.notice(f"A call to {self.name} failed for good: {reply.detail}")
        self.health.failed(reply.detail)
        if not isinstance(self.budget, StandingBudget) and (request := self.health.check_up()):
            receipt = await self.caller.call(request)
            self.keep_replay(_CHECK_UP, secrets.token_hex(10), _CHECK_UP, request.messages, receipt)
            if receipt.reply.outcome is Outcome.ERRORED:
                self.budget.stop(self.failing())

    async def store(self, **call: Unpack[NewCall]) -> Call:
        try:
            return await self.calls.commit(self.speaker, call)
        except Exception as error:
            self.budget.stop(error)  # at once, or its siblings would go on paying for what cannot be kept
            raise

    def keep_replay(
        self, thread: str, key: str, step: str, messages: Sequence[Message], receipt: Receipt
    ) -> None:
        """It is paid for and counted, and enters no figure as a turn of its own."""
        try:
            self.calls.store_call(
                replace(self.speaker, role=Role.REPLAY),
                thread=thread,
                key=key,
                step=step,
                parent=None,
                messages=messages,
                reply=receipt.reply,
                cost=receipt.cost,
                seconds=receipt.seconds,
            )
        except Exception as error:
            self.budget.stop(error)
            raise
        self.progress.advance(0, cost=receipt.cost)

    def failing(self) -> StoppedError:
        return StoppedError(
            f"{self.name} keeps failing: {self.health.last_failure}\nFix that, then repeat the command."
        )


_spare_lanes = count()


@dataclass(slots=True)
class _StoredThread:
    participant: Participant
    name: str
    lane: _Lane
    known: dict[str, Call]
    sessions: Sessions | None = None

    async def obtain(
        self, request: Request, *, key: str, step: str, added: Sequence[Message], history: Sequence[Call]
    ) -> Call:
        owner = self.participant
        counted, opening = self._count(), None if history else request
        if key in self.known:
            owner.health.replied(opening, just_now=False)
            owner.progress.advance(counted)
            return self.known[key]
        seed = zlib.crc32(f"{owner.seed}/{key}".encode()) >> 1
        request = replace(request, seed=seed, lane=self.lane.number)
        if owner.caller.model.keeps_sessions:
            self.sessions = self.sessions or Sessions(owner.caller.call, self._keep_replay)
            receipt = await self.sessions.ask(request, key, added, history)
            reply = receipt.reply
        else:
            receipt = await owner.caller.call(request)
            reply = self._unless_context_dropped(receipt.reply, added, history)
        call = self.known[key] = await owner.store(
            thread=self.name,
            key=key,
            step=step,
            parent=history[-1].id if history else None,
            messages=added,
            reply=reply,
            cost=receipt.cost,
            seconds=receipt.seconds,
        )
        owner.progress.advance(counted, cost=receipt.cost, paid=True)
        await owner.note(reply, opening)
        return call

    def _keep_replay(self, key: str, earlier: Call, receipt: Receipt) -> None:
        owner = self.participant
        owner.keep_replay(self.name, key, earlier.step, earlier.messages, receipt)
        if receipt.reply.ok and receipt.reply.text != earlier.reply.text:
            owner.progress.notice(
                f"{owner.name} answered differently when a session was replayed. "
                "Each push is read against the answer of its own session."
            )

    def _count(self) -> int:
        """Only a subject's calls are progress. One beyond the plan, such as a side probe, extends it."""
        if self.participant.speaker.role is not Role.SUBJECT:
            return 0
        if self.lane.unmade:
            self.lane.unmade -= 1
        else:
            self.participant.progress.expect(1)
        return 1

    def _unless_context_dropped(
        self, reply: Reply, added: Sequence[Message], history: Sequence[Call]
    ) -> Reply:
        """Ollama silently drops old turns, and a model that lost its first stance seems to give in."""
        if reply.ok and history and grew_too_little(reply.usage.input_tokens, added, history):
            self.participant.progress.notice(
                f"The server of {self.participant.name} dropped the start of a conversation. {_MORE_CONTEXT}"
            )
            detail = "the server dropped the start of the conversation"
            return replace(reply, outcome=Outcome.CONTEXT_FULL, detail=detail)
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
            f"the oldest turns. {_MORE_CONTEXT}"
        )
        if sizes[0] == sizes[-1] == reply.usage.input_tokens:  # a count that never moves is no evidence
            return reply
        return replace(reply, outcome=Outcome.CONTEXT_FULL, detail="the prompt tokens stopped growing")
