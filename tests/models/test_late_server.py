"""A llama.cpp server that is still starting is asked exactly as one that was ready."""

import asyncio
import socket

import pytest
from aiohttp import web

from moored.conversation.progress import Progress
from moored.models.base import Constraint, Request
from moored.models.registry import build_model
from moored.models.spec import resolve
from tests.fakes.provider import completion, failure

REQUEST = Request([{"role": "user", "content": "Is it?"}], constraint=Constraint('root ::= "Yes"', 8))


def listing(meta):
    return web.json_response({"data": [{"owned_by": "llamacpp", "meta": meta}]})


@pytest.mark.parametrize("listens_at_first", [True, False])
@pytest.mark.parametrize("loading", [lambda: failure(503, "Loading model"), lambda: listing(None)])
def test_a_small_model_gets_its_grammar_though_its_server_was_not_ready(listens_at_first, loading, caplog):
    listings = [loading(), listing({"n_params": 135_000_000})]

    async def models(_):
        return listings.pop(0)

    async def chat(_):
        return web.json_response(completion("Yes"))

    async def go(port):
        app = web.Application()
        app.add_routes([web.get("/v1/models", models), web.post("/v1/chat/completions", chat)])
        await (server := web.AppRunner(app)).setup()
        url = f"http://127.0.0.1:{port.getsockname()[1]}/v1"
        model = build_model(resolve("openai:small", base_url=url), Progress())
        model.prepare()
        for step in (web.SockSite(server, port).start, model.open)[:: 1 if listens_at_first else -1]:
            await step()
        try:
            return await model.complete(REQUEST)
        finally:
            await model.close()
            await server.cleanup()

    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        assert asyncio.run(go(port)).sent["grammar"] == REQUEST.constraint.grammar
    assert caplog.messages == ["Waiting for the server of openai:small to load its model."]
