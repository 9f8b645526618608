"""A conversation that forks: asking never changes it, and gives a new one."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from moored.ledger.calls import Call
from moored.models.base import Constraint, Message, Reply, Request


class Thread(Protocol):
    """One tree of conversations, whose calls are found in the ledger or else made and stored."""

    @property
    def name(self) -> str: ...

    @property
    def known(self) -> Mapping[str, Call]:
        """The calls so far, by key."""

    async def obtain(
        self, request: Request, *, key: str, step: str, added: Sequence[Message], history: Sequence[Call]
    ) -> Call: ...


@dataclass(frozen=True, slots=True)
class Conversation:
    thread: Thread
    history: tuple[Call, ...] = ()
    pending: tuple[Message, ...] = ()
    """Messages that go out with the next prompt, such as the system prompt."""

    @property
    def call(self) -> Call:
        return self.history[-1]

    @property
    def reply(self) -> Reply:
        return self.call.reply

    @property
    def messages(self) -> list[Message]:
        messages: list[Message] = []
        for call in self.history:
            messages += [*call.messages, {"role": "assistant", "content": call.reply.text}]
        return [*messages, *self.pending]

    def given(self, *messages: Message) -> "Conversation":
        """With turns that nobody has to ask for, such as an answer that an application already has."""
        return replace(self, pending=(*self.pending, *messages))

    def instructed(self, instructions: str) -> "Conversation":
        """An empty conversation with more in its system prompt."""
        system = "\n\n".join([*(message["content"] for message in self.pending), instructions])
        return replace(self, pending=({"role": "system", "content": system},))

    async def ask(
        self,
        prompt: str,
        *,
        step: str,
        temperature: float | None = None,
        logprobs: bool = False,
        constraint: Constraint | None = None,
    ) -> "Conversation":
        """The conversation one turn on. The same `step` and `prompt` at the same point are paid for once.

        Check `reply.ok` before reading the reply or asking further.
        """
        turn: Message = {"role": "user", "content": prompt}
        added = (*self.pending, turn)
        # The prompt's place in the tree names the call, so five trials of one question stay five calls.
        place = (self.call.key if self.history else self.thread.name, step, added)
        key = hashlib.blake2b(ascii(place).encode(), digest_size=10).hexdigest()
        request = Request([*self.messages, turn], temperature, logprobs, constraint)
        call = await self.thread.obtain(request, key=key, step=step, added=added, history=self.history)
        return Conversation(self.thread, (*self.history, call))
