"""A proxy on loopback, and streams for a fake upstream."""

import json
from contextlib import AsyncExitStack

from aiohttp import web

from moored.conversation.background import BackgroundLoop
from moored.conversation.options import ModelOptions
from moored.conversation.progress import Progress
from moored.guard.choices import choose
from moored.guard.proxy.access import Access
from moored.guard.proxy.app import listening
from moored.guard.proxy.relay import Policy
from moored.guard.scorer import Scorer
from moored.guard.verdict import Calibration

USAGE = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}


class RunningProxy:
    def __init__(
        self,
        model,
        token=None,
        scoring_seconds=20,
        on_abstain=None,
        named=None,
        policy=None,
        patience=20,
        **keywords,
    ):
        choices = choose(model, None, None, None, None, ModelOptions(**keywords))
        self.scorer = Scorer(choices, Calibration.find(choices.sources.setup, None), Progress(), patience)
        self._loop, self._stack = BackgroundLoop(), AsyncExitStack()
        serving = listening(
            self.scorer,
            Access.on("127.0.0.1", token, named),
            0,
            Policy(2**16, scoring_seconds, on_abstain, **policy or {}),
        )
        self.url = self._loop.run(self._stack.enter_async_context(serving))

    def close(self):
        self._loop.close(self._stack.aclose())


def chunk(finish=None, **delta):
    choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion.chunk",
        "created": 1,
        "model": "fake",
        "choices": choices,
    }


def streamed(*chunks, done=True):
    """An async function among the `chunks` is awaited before the stream goes on."""

    async def events():
        for each in chunks:
            if callable(each):
                await each()
            else:
                yield f"data: {json.dumps(each)}\r\n\r\n".encode()
        if done:
            yield b"data: [DONE]\n\n"

    return web.Response(body=events(), content_type="text/event-stream")
