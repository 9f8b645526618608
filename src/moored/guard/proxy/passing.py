"""Routes that are not scored, such as embeddings. They go to the upstream and back as they are."""

import asyncio
from collections.abc import AsyncIterator

import aiohttp
from aiohttp import web

from moored.guard.proxy.errors import ProxyError
from moored.guard.proxy.upstream import Upstream, lanes
from moored.models.base import CallError
from moored.models.endpoint import Endpoint
from moored.models.failures import Failure
from moored.models.openai import OpenAIModel

_SENT_ON = ("Content-Type", "Accept", "OpenAI-Beta")
_SENT_BACK = ("Content-Type", "Content-Disposition", "X-Request-Id")


async def pass_on(upstream: Upstream, request: web.Request, data: bytes) -> web.StreamResponse:
    path = request.path.removeprefix("/v1")
    # The upstream's key must reach nothing outside its base URL.
    if any(part in ("", ".", "..") for part in path[1:].split("/")) or "\\" in path or "%" in path:
        raise web.HTTPNotFound
    async with upstream.model() as caller:
        if not isinstance(caller.model, OpenAIModel):
            raise ProxyError(
                404, f"{caller.spec.name} has no route {request.path}. Chat is at /v1/chat/completions."
            )
        budget = upstream.scorer.budget
        await budget.reserve()
        try:
            answer = await _relayed(caller.model.endpoint, request, path, data, upstream.timeout)
        finally:
            budget.settle(None)
    return answer


async def _relayed(
    endpoint: Endpoint, request: web.Request, path: str, data: bytes, seconds: float
) -> web.StreamResponse:
    headers = {name: request.headers[name] for name in _SENT_ON if name in request.headers}
    sending = endpoint.passed_on(
        request.method, path, list(request.query.items()), data, headers, next(lanes)
    )
    answer = web.StreamResponse()
    try:
        async with asyncio.timeout(seconds) as patience, sending as response:
            if response.status >= 300:
                raise ProxyError.from_upstream(
                    Failure(response.status, await endpoint.read(response), response.headers)
                )
            answer.set_status(response.status)
            answer.headers.update(
                {name: response.headers[name] for name in _SENT_BACK if name in response.headers}
            )
            async for block in _blocks(endpoint, response):
                await _write(answer, request, block)
                patience.reschedule(asyncio.get_running_loop().time() + seconds)
    except (CallError, TimeoutError):
        if not answer.prepared:
            raise
        if request.transport:
            request.transport.abort()  # half a file must not look whole
    return answer


async def _blocks(endpoint: Endpoint, response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    if response.content_type == "application/json":
        yield (await endpoint.read(response)).encode()  # without the key, should it be echoed
    else:
        async for block in response.content.iter_any():
            yield block


async def _write(answer: web.StreamResponse, request: web.Request, block: bytes) -> None:
    try:
        await answer.prepare(request)
        await answer.write(block)
    except ConnectionError:
        raise asyncio.CancelledError from None  # the client has left, which is not the upstream's fault
