"""A provider on loopback that speaks OpenAI's and Anthropic's formats."""

import asyncio
import inspect
import threading

from aiohttp import web


def completion(text, finish="stop", usage=None, **message):
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "fake",
        "choices": [
            {
                "index": 0,
                "finish_reason": finish,
                "message": {"role": "assistant", "content": text, **message},
            }
        ],
        "usage": usage or {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
    }


def anthropic_message(*blocks, stop="end_turn", usage=None):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "fake",
        "content": [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks],
        "stop_reason": stop,
        "usage": usage or {"input_tokens": 10, "output_tokens": 5},
    }


def response(*output, status="completed", usage=None, **fields):
    """Of the Responses API. A text stands for a message that holds it."""
    return {
        "id": "resp_1",
        "object": "response",
        "model": "fake",
        "status": status,
        "error": None,
        "output": [output_message(item) if isinstance(item, str) else item for item in output],
        "usage": usage or {"input_tokens": 10, "output_tokens": 5},
        **fields,
    }


def output_message(text, phase=None, **part):
    content = [{"type": "output_text", "text": text, "annotations": [], **part}]
    return {"type": "message", "role": "assistant", "content": content, "phase": phase}


def failure(status, message="it went wrong", headers=None, **fields):
    return web.json_response({"error": {"message": message, **fields}}, status=status, headers=headers)


class FakeProvider:
    """`respond(body)`, sync or async, returns a reply's text, a JSON document or an aiohttp response."""

    def __init__(self, respond, tls=None):
        self.respond = respond
        self.requests = []
        self.headers = []
        self.paths = []
        self.in_flight = self.most_in_flight = 0
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.url = self._wait_for(self._start(tls))

    def close(self):
        if self._thread.is_alive():
            self._wait_for(self._runner.cleanup())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _wait_for(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _start(self, tls):
        app = web.Application(client_max_size=2**26)
        routes = "chat/completions|v1/messages|responses|:rawPredict"
        app.router.add_post(f"/{{path:.*(?:{routes})}}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024, ssl_context=tls).start()
        return f"http{'s' * bool(tls)}://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _handle(self, request):
        body = await request.json()
        self.requests.append(body)
        self.headers.append(request.headers)
        self.paths.append(request.path_qs)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            result = self.respond(body)
            if inspect.isawaitable(result):
                result = await result
        finally:
            self.in_flight -= 1
        if isinstance(result, str):
            forms = {"completions": completion, "responses": response}
            result = forms.get(request.path.rpartition("/")[2], anthropic_message)(result)
        return result if isinstance(result, web.StreamResponse) else web.json_response(result)
