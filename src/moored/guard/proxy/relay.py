"""One request: to the model and back, with the trust in its reply."""

import asyncio
import logging
from dataclasses import dataclass

from aiohttp import web

from moored.errors import InputError, MooredError
from moored.guard.chat import trust_in, unscored
from moored.guard.claims.checking import NO_CLAIM
from moored.guard.examination import SMALL_TALK
from moored.guard.proxy.errors import ProxyError
from moored.guard.proxy.events import Document
from moored.guard.proxy.response_input import HIDDEN_HISTORY
from moored.guard.proxy.upstream import Upstream
from moored.guard.proxy.wire import Wire
from moored.guard.scorer import Scorer, new_answer_id
from moored.guard.spending import metered
from moored.ledger.guard_documents import store_trust
from moored.models.endpoint import MAX_RESPONSE_BYTES

_TOOL_CALLS = "Tool calls are not scored."
_NOTHING_TO_DOUBT = {_TOOL_CALLS, SMALL_TALK, NO_CLAIM}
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
        scorer: Scorer,
        upstream: Upstream,
        policy: Policy,
        request: web.Request,
        passages: list[str] | None,
    ) -> None:
        self._scorer, self._upstream, self._policy, self._request = scorer, upstream, policy, request
        self._passages = passages
        self._id = new_answer_id()
        self._headers = {"X-Moored-Id": self._id}
        self._stream: web.StreamResponse | None = None
        self._held = bytearray()

    async def respond(self, wire: Wire) -> web.StreamResponse:
        with metered() as meter:
            exchange = self._upstream.exchange(wire, self._pass_on)
            try:
                await exchange.complete()
            except ProxyError as error:
                if self._stream is None:
                    raise
                return await self._send(exchange.wire.broken_off(error))
            wire, reply_calls = exchange.wire, meter.calls
            trust = await self._trust(wire)
        trust |= {"id": self._id, "calls": meter.calls, "scoring_calls": meter.calls - reply_calls}
        trust |= {"cost": self._scorer.cost_of(meter), "replaced": False}
        trust["warnings"] += exchange.warnings
        if self._policy.on_abstain is not None and self._is_doubtful(trust):
            wire.replace(self._policy.on_abstain)
            trust["replaced"] = True
            self._held = bytearray(wire.as_events() if wire.is_streamed else b"")
        self._keep(trust, wire)
        self._headers["X-Moored-Decision"] = trust["decision"]
        if trust["p_correct"] is not None:
            self._headers["X-Moored-P-Correct"] = str(trust["p_correct"])
        if wire.is_streamed:
            return await self._send(bytes(self._held) + wire.closing(trust))
        return web.json_response(wire.whole(trust), headers=self._headers)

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
            async with asyncio.timeout(seconds):
                trust = await trust_in(scorer, wire.messages, reply.text, self._passages, self._id)
        except TimeoutError:
            return unscored(scorer, f"Scoring took over {seconds:g} s (--scoring-timeout).")
        except MooredError as error:
            return unscored(scorer, str(error))
        except Exception:
            logging.getLogger("moored").exception("Scoring failed")
            return unscored(scorer, "Scoring failed; the proxy's log has the cause.")
        if wire.body.get("n") not in (None, 1):
            trust["warnings"].append("Only the first choice is scored.")
        if self._passages is None and any(map(wire.body.get, HIDDEN_HISTORY)):
            trust["guaranteed"] = False
            trust["warnings"].append(
                "Earlier turns are stored at the upstream, and were not seen in scoring."
            )
        return trust

    def _is_doubtful(self, trust: Document) -> bool:
        """An answer that should have been checked, and was not, is no pass."""
        if trust["decision"] == "unscored":
            return _NOTHING_TO_DOUBT.isdisjoint(trust["warnings"])
        if trust["decision"] == "uncalibrated":
            is_fitted = self._scorer.calibration.guard is not None
            return is_fitted or any(claim["verdict"] != "supported" for claim in trust["claims"])
        return bool(trust["decision"] == "abstain")

    def _keep(self, trust: Document, wire: Wire) -> None:
        reply_id = wire.reply_id
        try:
            store_trust(self._scorer.ledger, self._id, reply_id if isinstance(reply_id, str) else None, trust)
        except MooredError as error:
            trust["warnings"].append(f"This cannot be looked up later. {error}")
