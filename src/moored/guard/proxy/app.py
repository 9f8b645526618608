"""The proxy's routes, and running it."""

import asyncio
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler

from moored.errors import InputError, MooredError
from moored.files.structured import checked
from moored.files.text import excerpt, storable
from moored.guard.feedback import record_outcome
from moored.guard.proxy.access import Access
from moored.guard.proxy.errors import ProxyError, parsed
from moored.guard.proxy.events import Document
from moored.guard.proxy.passing import pass_on
from moored.guard.proxy.relay import Policy, Relay
from moored.guard.proxy.requests import chat_wire, check_replaceable, responses_wire, take_passages
from moored.guard.proxy.upstream import Upstream
from moored.guard.proxy.wire import Wire
from moored.guard.scorer import Scorer
from moored.guard.sources import Sources
from moored.ledger.guard_documents import find_trust

_HEALTH = "/health"
_DRAIN_SECONDS = 10.0


@dataclass(frozen=True, slots=True)
class Routes:
    scorer: Scorer
    access: Access
    policy: Policy
    upstream: Upstream

    def application(self) -> web.Application:
        @web.middleware
        async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
            try:
                self.access.check_origin(request)
                if request.path != _HEALTH:
                    self.access.check_token(request)
                return await handler(request)
            except ProxyError as error:
                return error.response()
            except web.HTTPException as error:
                message = f"{error.reason}: {request.method} {request.path}. Chat is at /v1/chat/completions."
                return ProxyError(error.status, message).response()
            except MooredError as error:
                return ProxyError(400 if isinstance(error, InputError) else 503, str(error)).response()

        app = web.Application(client_max_size=self.policy.request_bytes, middlewares=[guarded])
        app.router.add_get(_HEALTH, self._health)
        app.router.add_get("/v1/models", self._models)
        app.router.add_post("/v1/chat/completions", partial(self._scored, chat_wire))
        app.router.add_post("/v1/responses", partial(self._scored, responses_wire))
        app.router.add_get("/v1/trust/{id}", self._trust)
        app.router.add_post("/v1/feedback", self._feedback)
        app.router.add_route("*", "/v1/{route:.+}", self._other)
        return app

    async def _health(self, _: web.Request) -> web.Response:
        return web.json_response({"status": "ok", "fitted": self.scorer.calibration.guard is not None})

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
        relay = Relay(self.scorer, self.upstream, self.policy, request, passages)
        return await relay.respond(wire_for(body, self.scorer.sources))

    async def _trust(self, request: web.Request) -> web.Response:
        reference = storable(request.match_info["id"])
        if (trust := find_trust(self.scorer.ledger, reference)) is None:
            message = (
                f"No reply has the id {excerpt(reference)}. Send its X-Moored-Id, once the reply has ended."
            )
            raise ProxyError(404, message, "not_found")
        return web.json_response(trust)

    async def _other(self, request: web.Request) -> web.StreamResponse:
        if request.path.startswith(("/v1/feedback", "/v1/trust")):
            raise web.HTTPNotFound
        return await pass_on(self.upstream, request, await self._bytes(request))

    async def _feedback(self, request: web.Request) -> web.Response:
        body = await self._body(request)
        if not body.keys() >= {"id", "correct"}:
            raise ProxyError(400, 'Send {"id": the id in `trust`, "correct": true or false}.')
        found = record_outcome(self.scorer.ledger, body["id"], body["correct"], body.get("topic"))
        return web.json_response(found.to_dict())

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


@asynccontextmanager
async def listening(scorer: Scorer, access: Access, port: int, policy: Policy) -> AsyncIterator[str]:
    """Yields the base URL. On leaving, requests in flight get some time to finish."""
    app = Routes(scorer, access, policy, Upstream(scorer)).application()
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=_DRAIN_SECONDS)
    await runner.setup()
    try:
        if scorer.sources.model.provider == "local":
            async with scorer.model():  # loaded now, so that the first client does not wait for it
                pass
        try:
            await web.TCPSite(runner, access.host, port, backlog=1024).start()
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"Cannot listen on {access.host} port {port}: {error}. Choose another --port or --host."
            ) from error
        host = f"[{access.host}]" if ":" in access.host else access.host
        yield f"http://{host}:{runner.addresses[0][1]}/v1"
    finally:
        await runner.cleanup()
        await scorer.close()


async def serve(
    scorer: Scorer, access: Access, port: int, policy: Policy, announce: Callable[[str], None]
) -> None:
    """Until SIGINT or SIGTERM."""
    stopped = asyncio.Event()
    async with listening(scorer, access, port, policy) as url:
        for number in (signal.SIGINT, signal.SIGTERM):
            with suppress(NotImplementedError):  # Windows, where Ctrl-C still interrupts
                asyncio.get_running_loop().add_signal_handler(number, stopped.set)
        announce(url)
        await stopped.wait()
