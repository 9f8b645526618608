"""One request: to the model and back, with the trust in its reply."""

import asyncio
import json
import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

from moored.errors import InputError, MooredError
from moored.guard.chat import trust_in, unscored
from moored.guard.claims.checking import NO_CLAIM
from moored.guard.examination import MORE_THAN_SMALL_TALK, SMALL_TALK
from moored.guard.keeping import NOT_STORED
from moored.guard.proxy.errors import ProxyError
from moored.guard.proxy.events import Document
from moored.guard.proxy.log import described
from moored.guard.proxy.monitor import ANSWER_ID, Monitor
from moored.guard.proxy.own_items import OWN_ITEM, OWN_TEXT
from moored.guard.proxy.response_input import HIDDEN_HISTORY
from moored.guard.proxy.upstream import Upstream, UpstreamExchange
from moored.guard.proxy.wire import Wire
from moored.guard.scorer import new_answer_id
from moored.guard.spending import metered
from moored.ledger.guard_documents import store_trust
from moored.models.endpoint import MAX_RESPONSE_BYTES

_TOOL_CALLS = "Tool calls are not scored."
_NOTHING_TO_DOUBT = {_TOOL_CALLS, SMALL_TALK, NO_CLAIM}
# Of the drain time. Scoring gives way first, so that replies which have come still go out.
_SHARE_FOR_SCORING, _SHARE_FOR_REPLIES = 0.8, 0.95
_STREAM_HEADERS = {
    "Content-Type": "text/event-stream",
    "Cache-Control": "no-cache",
    "X-Accel-Buffering": "no",
}


@dataclass(frozen=True, slots=True)
class Policy:
    request_bytes: int
    scoring_seconds: float
    on_abstain: str | None = None
    """What the client gets in place of a doubtful answer."""
    passages_field: str = "passages"
    drain_seconds: float = 20.0
    feedback_per_minute: int = 6000
    guard_file: Path | None = None
    """The file that the user named, which is watched in place of the model's current fit."""

    def __post_init__(self) -> None:
        if self.on_abstain is not None and not self.on_abstain.strip():
            raise InputError("--on-abstain is empty. Give the text that users should see instead.")
        if self.passages_field.partition(".")[0] in ("", "messages", "input", "instructions", "model"):
            raise InputError(
                f"--passages-field cannot be '{self.passages_field}'. The model needs that. Name another."
            )


class Relay:
    def __init__(
        self,
        upstream: Upstream,
        monitor: Monitor,
        policy: Policy,
        request: web.Request,
        passages: list[str] | None,
    ) -> None:
        self._scorer, self._upstream, self._monitor = upstream.scorer, upstream, monitor
        self._policy, self._request = policy, request
        self._passages = passages
        self._id = request[ANSWER_ID] = new_answer_id()
        self._headers = {"X-Moored-Id": self._id}
        self._stream: web.StreamResponse | None = None
        self._held = bytearray()

    async def respond(self, wire: Wire) -> web.StreamResponse:
        wire.own_item = OWN_ITEM + self._id
        with metered() as meter:
            exchange = self._upstream.exchange(wire, self._pass_on)
            if error := await self._failure_of(exchange):
                if self._stream is None:
                    raise error
                self._monitor.request_failed(self._request, error)
                return await self._send(exchange.wire.broken_off(error))
            wire, reply_calls, replied = exchange.wire, meter.calls, time.perf_counter()
            trust = await self._trust(wire)
        trust |= {"id": self._id, "calls": meter.calls, "scoring_calls": meter.calls - reply_calls}
        trust |= {"cost": self._scorer.cost_of(meter), "replaced": False}
        trust["warnings"] += exchange.warnings
        if self._policy.on_abstain is not None and self._is_doubtful(trust):
            wire.replace(self._policy.on_abstain)
            trust["replaced"] = True
            self._held = bytearray(wire.as_events() if wire.is_streamed else b"")
        await self._keep(trust, wire)
        self._monitor.metrics.count_reply(trust, time.perf_counter() - replied)
        self._headers["X-Moored-Decision"] = trust["decision"]
        if trust["p_correct"] is not None:
            self._headers["X-Moored-P-Correct"] = str(trust["p_correct"])
        if wire.is_streamed:
            return await self._send(bytes(self._held) + wire.closing(trust))
        return web.json_response(wire.whole(trust), headers=self._headers)

    async def _failure_of(self, exchange: UpstreamExchange) -> ProxyError | None:
        failure = None
        try:
            async with self._monitor.drain.limit(share=_SHARE_FOR_REPLIES):
                await exchange.complete()
        except TimeoutError:
            failure = ProxyError.stopping()
        except ProxyError as error:
            failure = error
        self._monitor.note_upstream(failure)
        return failure

    async def _pass_on(self, events: bytes) -> None:
        if self._policy.on_abstain is not None:
            self._held += events
            if len(self._held) > MAX_RESPONSE_BYTES:
                raise ProxyError.too_long()
        elif events:
            await self._send(events)

    async def _send(self, events: bytes) -> web.StreamResponse:
        try:
            if self._stream is None:
                self._stream = web.StreamResponse(headers=_STREAM_HEADERS | self._headers)
                await self._stream.prepare(self._request)
            await self._stream.write(events)
        except ConnectionError:
            # The client has left. As a connection error this would be blamed on the upstream.
            raise asyncio.CancelledError from None
        return self._stream

    async def _trust(self, wire: Wire) -> Document:
        """Whatever goes wrong here, the client still gets a reply."""
        scorer, seconds = self._scorer, self._policy.scoring_seconds
        try:
            if wire.calls_tools:
                return unscored(scorer, _TOOL_CALLS)
            if (reply := wire.reply) is None or not reply.ok:
                return unscored(
                    scorer, f"The reply holds no whole answer ({reply.outcome if reply else 'errored'})."
                )
            async with self._monitor.drain.limit(seconds, share=_SHARE_FOR_SCORING):
                trust = await trust_in(scorer, wire.messages, reply.text, self._passages, self._id)
        except Exception as error:
            return unscored(scorer, self._why_unscored(error))
        if wire.body.get("n") not in (None, 1):
            trust["warnings"].append("Only the first choice is scored.")
        if self._passages is None and any(map(wire.body.get, HIDDEN_HISTORY)):
            trust["guaranteed"] = False
            trust["warnings"].append(
                "Earlier turns are stored at the upstream, and were not seen in scoring."
            )
        return trust

    def _why_unscored(self, error: Exception) -> str:
        monitor = self._monitor
        if isinstance(error, TimeoutError):
            code = "stopping" if monitor.drain.has_begun else "timeout"
            monitor.failed("scoring_failed", level=logging.WARNING, id=self._id, code=code)
            if monitor.drain.has_begun:
                return "The proxy is stopping, and had no time to score this."
            return f"Scoring took over {self._policy.scoring_seconds:g} s (--scoring-timeout)."
        monitor.failed("scoring_failed", id=self._id, **described(error))
        return str(error) if isinstance(error, MooredError) else "Scoring failed; the proxy's log says where."

    def _is_doubtful(self, trust: Document) -> bool:
        """An answer that should have been checked, and was not, is no pass."""
        if trust["decision"] == "unscored" and MORE_THAN_SMALL_TALK not in trust["warnings"]:
            return _NOTHING_TO_DOUBT.isdisjoint(trust["warnings"])
        if trust["p_correct"] is None:
            is_fitted = self._scorer.calibration.guard is not None
            return is_fitted or any(claim["verdict"] != "supported" for claim in trust["claims"])
        return bool(trust["decision"] == "abstain")

    async def _keep(self, trust: Document, wire: Wire) -> None:
        """Stored before the reply ends, so that any replica can be asked for it."""
        ledger, answer_id, document = (
            self._scorer.ledger,
            self._id,
            json.dumps({**trust, OWN_TEXT: wire.own_text}),
        )
        reply_id = wire.reply_id if isinstance(wire.reply_id, str) else None
        ledger.write(
            lambda opened: store_trust(opened, answer_id, reply_id, json.loads(document)), len(document)
        )
        with suppress(MooredError):
            if not self._monitor.drain.has_begun:
                await ledger.call(lambda _: None)
            return
        if NOT_STORED not in trust["warnings"]:
            trust["warnings"].append("The ledger is unavailable, so this cannot be looked up yet.")
