"""The proxy's routes, and running it."""

import asyncio
import logging
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler

from moored.errors import InputError, MooredError
from moored.files.structured import checked
from moored.files.text import excerpt, storable
from moored.guard.proxy.access import Access
from moored.guard.proxy.errors import ProxyError, parsed
from moored.guard.proxy.events import Document
from moored.guard.proxy.feedback_routes import FeedbackDesk
from moored.guard.proxy.log import described, json_lines, log_event
from moored.guard.proxy.monitor import CLIENT, Monitor, route_of
from moored.guard.proxy.own_items import OWN_TEXT, own_references, stored_texts, with_texts
from moored.guard.proxy.passing import pass_on
from moored.guard.proxy.relay import Policy, Relay
from moored.guard.proxy.requests import chat_wire, check_replaceable, responses_wire, take_passages
from moored.guard.proxy.upstream import Upstream
from moored.guard.proxy.wire import Wire
from moored.guard.scorer import Scorer
from moored.guard.sources import Sources
from moored.guard.spending import metered
from moored.ledger.connection import LedgerAwayError
from moored.ledger.guard_documents import find_trust

_HEALTH = "/health"
_LOOKUP_SECONDS = 5.0
_EXPOSITION = "text/plain; version=0.0.4; charset=utf-8"


@dataclass(frozen=True, slots=True)
class Routes:
    scorer: Scorer
    access: Access
    policy: Policy
    upstream: Upstream
    monitor: Monitor
    desk: FeedbackDesk

    def application(self) -> web.Application:
        @web.middleware
        async def watched(request: web.Request, handler: Handler) -> web.StreamResponse:
            return await self._counted(request, handler)

        app = web.Application(client_max_size=self.policy.request_bytes, middlewares=[watched])
        app.router.add_get(_HEALTH, self._health)
        app.router.add_get("/metrics", self._metrics)
        app.router.add_get("/v1/models", self._models)
        app.router.add_post("/v1/chat/completions", partial(self._scored, chat_wire))
        app.router.add_post("/v1/responses", partial(self._scored, responses_wire))
        app.router.add_get("/v1/trust/{id}", self._trust)
        app.router.add_post("/v1/feedback", self._feedback)
        app.router.add_delete("/v1/feedback/{id}", self._withdrawal)
        app.router.add_route("*", "/v1/{route:.+}", self._other)
        return app

    async def _counted(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        metrics = self.monitor.metrics
        with metered() as meter:
            try:
                response = await self._admitted(request, handler)
            except Exception as error:
                response = self._refusal(request, error)
            finally:
                metrics.calls.inc(meter.calls)
                metrics.cost.inc(meter.dollars)
        metrics.requests.labels(route_of(request), response.status).inc()
        if self.monitor.drain.has_begun:
            response.force_close()
        return response

    async def _admitted(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self.access.check_origin(request)
        if request.path != _HEALTH and (client := self.access.check_token(request)):
            request[CLIENT] = client
        async with self.monitor.drain.limit():
            return await handler(request)

    def _refusal(self, request: web.Request, error: Exception) -> web.Response:
        if refusal := _explained(request, error, is_draining=self.monitor.drain.has_begun):
            self.monitor.request_failed(request, refusal)
        else:
            self.monitor.failed("internal_error", route=route_of(request), **described(error))
            refusal = ProxyError(500, "The proxy failed; its log says where.", "internal_error")
        if request.writer.output_size and request.transport:
            request.transport.abort()  # half a reply must not look whole
        return refusal.response()

    async def _health(self, request: web.Request) -> web.Response:
        """A degraded replica still answers, and must stay in service when all are degraded together."""
        health = await self.monitor.health()
        passing = ("ok",) if "strict" in request.query else ("ok", "degraded")
        return web.json_response(health, status=200 if health["status"] in passing else 503)

    async def _metrics(self, _: web.Request) -> web.Response:
        return web.Response(body=self.monitor.exposition(), headers={"Content-Type": _EXPOSITION})

    async def _models(self, _: web.Request) -> web.Response:
        model = {
            "id": self.scorer.sources.model.model_id,
            "object": "model",
            "created": 0,
            "owned_by": "moored",
        }
        return web.json_response({"object": "list", "data": [model]})

    async def _scored(
        self, wire_for: Callable[[Document, Sources], Wire], request: web.Request
    ) -> web.StreamResponse:
        body = await self._body(request)
        passages = take_passages(body, self.policy.passages_field)
        if self.policy.on_abstain is not None:
            check_replaceable(body)
        if references := own_references(body):
            texts = await self.scorer.ledger.call(
                partial(stored_texts, references=references), _LOOKUP_SECONDS
            )
            body = with_texts(body, texts)
        relay = Relay(self.upstream, self.monitor, self.policy, request, passages)
        return await relay.respond(wire_for(body, self.scorer.sources))

    async def _trust(self, request: web.Request) -> web.Response:
        reference = storable(request.match_info["id"])
        trust = await self.scorer.ledger.call(lambda ledger: find_trust(ledger, reference), _LOOKUP_SECONDS)
        if trust is None:
            message = (
                f"No reply has the id {excerpt(reference)}. Send its X-Moored-Id, once the reply has ended."
            )
            raise ProxyError(404, message, "not_found")
        trust.pop(OWN_TEXT, None)
        return web.json_response(trust)

    async def _other(self, request: web.Request) -> web.StreamResponse:
        if request.path.startswith(("/v1/feedback", "/v1/trust")):
            raise web.HTTPNotFound
        return await pass_on(self.upstream, request, await self._bytes(request))

    async def _feedback(self, request: web.Request) -> web.Response:
        body = await self._body(request)
        return web.json_response(await self.desk.record(body, request.get(CLIENT), request.remote or ""))

    async def _withdrawal(self, request: web.Request) -> web.Response:
        answer_id, sender = request.match_info["id"], request.query.get("sender")
        found = await self.desk.withdraw(answer_id, sender, request.get(CLIENT), request.remote or "")
        return web.json_response(found)

    async def _body(self, request: web.Request) -> Document:
        # A web page can post forms and plain text anywhere without asking first, but not JSON.
        if request.content_type != "application/json":
            raise ProxyError(415, "Send the request with Content-Type: application/json.")
        body = parsed(await self._bytes(request))
        if not isinstance(body, dict):
            raise ProxyError(400, "The request's body is not a JSON object.")
        checked(body, "The request")  # only for its depth: the body passes as it came
        return body

    async def _bytes(self, request: web.Request) -> bytes:
        try:
            return await request.read()
        except web.HTTPRequestEntityTooLarge:
            message = f"The request is over {self.policy.request_bytes / 2**20:g} MB (--max-request-mb)."
            raise ProxyError(413, message, "request_too_large") from None
        except web.RequestPayloadError:
            raise ProxyError(400, "The request's body cannot be read.") from None


def _explained(request: web.Request, error: Exception, *, is_draining: bool) -> ProxyError | None:
    match error:
        case ProxyError():
            return error
        case web.HTTPException():
            message = f"{error.reason}: {request.method} {request.path}. Chat is at /v1/chat/completions."
            return ProxyError(error.status, message)
        case LedgerAwayError():
            message = "The proxy is degraded: its ledger is unavailable. Send this again later."
            return ProxyError(503, message, "ledger_away", {"Retry-After": "1"})
        case MooredError():
            return ProxyError(400 if isinstance(error, InputError) else 503, str(error))
        case TimeoutError() if is_draining:
            return ProxyError.stopping()
    return None


@asynccontextmanager
async def listening(
    scorer: Scorer, access: Access, port: int, policy: Policy, monitor: Monitor | None = None
) -> AsyncIterator[str]:
    """Yields the base URL. On leaving, requests in flight get the drain time to finish."""
    monitor = monitor or Monitor(scorer, policy.guard_file)
    desk = FeedbackDesk(scorer.ledger, monitor.metrics, policy.feedback_per_minute)
    app = Routes(scorer, access, policy, Upstream(scorer), monitor, desk).application()
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=1)
    await runner.setup()
    watching = asyncio.create_task(monitor.watch())
    try:
        if scorer.sources.model.provider == "local":
            async with scorer.model():  # loaded now, so that the first client does not wait for it
                pass
        try:
            await (site := web.TCPSite(runner, access.host, port, backlog=1024)).start()
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"Cannot listen on {access.host} port {port}: {error}. Choose another --port or --host."
            ) from error
        host = f"[{access.host}]" if ":" in access.host else access.host
        yield f"http://{host}:{runner.addresses[0][1]}/v1"
        monitor.drain.begin(policy.drain_seconds)
        await site.stop()
        await monitor.drain.finished()
    finally:
        watching.cancel()
        await runner.cleanup()
        await scorer.close()
        monitor.note_ledger()


async def serve(
    scorer: Scorer, access: Access, port: int, policy: Policy, announce: Callable[[str], None]
) -> None:
    """Until SIGINT or SIGTERM. A second signal cuts the drain time short."""
    stopped, monitor = asyncio.Event(), Monitor(scorer, policy.guard_file)

    def stop() -> None:
        seconds = 0 if stopped.is_set() else policy.drain_seconds
        log_event(logging.INFO, "stopping", drain_seconds=seconds)
        monitor.drain.begin(seconds)
        stopped.set()

    # The ledger's thread needs the interpreter back after every statement. At Python's default it waits 5 ms
    # for a busy event loop each time, and falls behind.
    sys.setswitchinterval(0.0005)
    with json_lines():
        async with listening(scorer, access, port, policy, monitor) as url:
            for number in (signal.SIGINT, signal.SIGTERM):
                with suppress(NotImplementedError):  # Windows, where Ctrl-C still interrupts
                    asyncio.get_running_loop().add_signal_handler(number, stop)
            announce(url)
            await stopped.wait()
