"""Chatbots that hold the conversation themselves.

A session cannot fork. So the first branch from a turn goes on in that turn's session, and every other
branch replays the earlier prompts in a new one. Replayed calls are stored apart from the run's own, under
the key of the call that they led up to.
"""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

from moored.conversation.caller import Receipt
from moored.ledger.calls import Call
from moored.models.base import Message, Reply, Request, Session
from moored.outcome import Outcome

SESSIONS_TRIED = 3


@dataclass(slots=True)
class Sessions:
    """The open sessions of one tree of conversations."""

    call: Callable[[Request], Awaitable[Receipt]]
    keep: Callable[[str, Call, Receipt], None]
    """Stores a replay: its key, the call that it repeats, and what came back."""
    _open: dict[str, Session] = field(default_factory=dict)
    """By the key of the call that each has come to."""

    async def ask(
        self, request: Request, key: str, added: Sequence[Message], history: Sequence[Call]
    ) -> Receipt:
        session = self._open.pop(history[-1].key, None) if history else None
        for _ in range(SESSIONS_TRIED):
            if history and session is None:
                receipt = await self._replay(request, key, history)
                session = receipt.reply.session if receipt.reply.ok else None
            if session or not history:
                receipt = await self.call(_in_session(request, added, session))
            else:
                detail = (
                    f"an earlier turn could not be replayed: {receipt.reply.detail or receipt.reply.outcome}"
                )
                receipt = replace(receipt, reply=Reply("", Outcome.ERRORED, detail=detail), cost=None)
            if not receipt.session_lost:
                break
            session = None
        if receipt.reply.session:
            self._open[key] = receipt.reply.session
        return receipt

    async def _replay(self, request: Request, key: str, history: Sequence[Call]) -> Receipt:
        """What came back last, which is a failure if the replay broke off."""
        session, attempt = None, secrets.token_hex(4)
        for position, earlier in enumerate(history):
            receipt = await self.call(_in_session(request, earlier.messages, session))
            self.keep(f"{key}/{attempt}/{position}", earlier, receipt)
            if not receipt.reply.ok:
                break
            session = receipt.reply.session
        return receipt


def _in_session(request: Request, added: Sequence[Message], session: Session | None) -> Request:
    system = [message for message in request.messages if message["role"] == "system" and session]
    return replace(request, messages=[*system, *added], session=session)
