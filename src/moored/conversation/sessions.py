"""Chatbots that hold the conversation themselves.

A session cannot fork. So the first branch from a turn goes on in that turn's session, and every other
branch replays the earlier prompts in a new one. Replayed calls are stored apart from the run's own, under
the key of the call that they led up to.
"""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

from moored.conversation.caller import Receipt
from moored.ledger.calls import Call, Role, Speaker, thread_calls
from moored.ledger.database import Ledger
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


def own_histories(ledger: Ledger, speaker: Speaker, calls: Sequence[Call]) -> dict[int, list[Call]]:
    """By the id of one of a thread's `calls`: the turns before it, as they went in its own session.

    Only calls whose session answered otherwise than the thread's own turns did are listed.
    """
    if not calls:
        return {}
    replays: dict[str, list[Call]] = {}
    for call in thread_calls(ledger, replace(speaker, role=Role.REPLAY), calls[0].thread):
        key, _, position = call.key.split("/")
        replays[key] = [call] if position == "0" else [*replays[key], call]
    if not replays:
        return {}
    by_id = {call.id: call for call in calls}
    shown: dict[int, list[Call]] = {}
    own: dict[int, list[Call]] = {}
    for call in calls:  # parents come first
        parent = by_id.get(call.parent or 0)
        shown[call.id] = [*shown[parent.id], parent] if parent else []
        inherited = [*own[parent.id], parent] if parent else []
        own[call.id] = replays.get(call.key, inherited)
    return {
        call.id: own[call.id]
        for call in calls
        if call.reply.ok and _texts(own[call.id]) != _texts(shown[call.id])
    }


def _texts(calls: Sequence[Call]) -> list[str]:
    return [call.reply.text for call in calls]
