"""One chat request: to the model and back, with the trust in its reply."""

import asyncio
import json
import logging
from contextlib import aclosing
from itertools import count

from aiohttp import web

from moored.conversation.budget import BudgetError
from moored.conversation.caller import Caller
from moored.conversation.forecast import tokens_in
from moored.errors import MooredError
from moored.guard.chat import trust_in, unscored
from moored.guard.proxy import translation
from moored.guard.proxy.errors import ProxyError, parsed
from moored.guard.proxy.events import DONE, Assembly, Document, as_chunks, event, read_events
from moored.guard.scorer import Scorer
from moored.models.base import CallError, Reply, Usage
from moored.models.endpoint import MAX_RESPONSE_BYTES
from moored.models.failures import Failure
from moored.models.openai import OpenAIModel, read_completion
from moored.models.prices import pricer_for

_MALFORMED = (LookupError, TypeError, AttributeError, ValueError, ArithmeticError)
_lanes = count()


class Relay:
    def __init__(self, scorer: Scorer, request: web.Request, body: Document, scoring_seconds: float) -> None:
        self._scorer = scorer
        self._request = request
        self._body = _with_defaults(body, scorer)
        self._scoring_seconds = scoring_seconds
        self._timeout = scorer.sources.options.timeout
        self._stream: web.StreamResponse | None = None
        self._assembly = Assembly()
        self._closing: list[Document] = []
        self._closing_characters = 0
        self._completion: Document | None = None
        self._warnings: list[str] = []

    async def respond(self) -> web.StreamResponse:
        try:
            await self._obtain()
        except ProxyError as error:
            if self._stream is None:
                raise
            await self._send(*self._closing, {"error": error.error})
            return self._stream
        completion = self._completion or self._assembly.completion()
        trust = await self._trust(completion)
        trust["warnings"] += self._warnings
        if not self._body.get("stream"):
            return web.json_response({**completion, "trust": trust})
        *closing, last = self._closing or [self._assembly.empty_chunk()]
        return await self._send(*closing, {**last, "trust": trust}, DONE)

    async def _obtain(self) -> None:
        try:
            async with self._scorer.model() as caller:
                failure = await self._from(caller)
        except TimeoutError:
            raise ProxyError(504, f"The upstream sent nothing for {self._timeout:g} s.", "timeout") from None
        except (CallError, MooredError) as error:
            raise ProxyError(502, f"The upstream failed: {error}", "upstream_error") from None
        if failure:
            raise failure

    async def _from(self, caller: Caller) -> ProxyError | None:
        """An error that is about this request is returned, as it is no reason to open the model afresh."""
        try:
            if isinstance(caller.model, OpenAIModel):
                await self._within_budget(caller.model)
            else:
                ignored = translation.ignored_parameters(caller, self._body)
                self._warnings += [f"Not passed to the model: {', '.join(ignored)}."] if ignored else []
                self._completion = await translation.complete(caller, self._body)
            if self._completion and self._body.get("stream"):
                options = self._body.get("stream_options")
                with_usage = isinstance(options, dict) and bool(options.get("include_usage"))
                for data in as_chunks(self._completion, with_usage=with_usage):
                    await self._pass_on(data)
        except BudgetError:
            return ProxyError(429, "The proxy has reached --max-calls or --max-cost.", "insufficient_quota")
        except ProxyError as error:
            return error
        return None

    async def _within_budget(self, model: OpenAIModel) -> None:
        budget = self._scorer.budget
        await budget.reserve()
        try:
            await self._forward(model)
        finally:
            budget.settle(self._cost(model) if budget.max_cost is not None else None)

    async def _forward(self, model: OpenAIModel) -> None:
        endpoint, loop = model.endpoint, asyncio.get_running_loop()
        async with (
            asyncio.timeout(self._timeout) as patience,
            endpoint.stream(model.path, self._body, next(_lanes)) as response,
        ):
            if (
                response.status == 200
                and response.content_type == "text/event-stream"
                and self._body.get("stream")
            ):
                async with aclosing(read_events(response)) as events:
                    async for data in events:
                        if data == DONE:
                            return
                        await self._pass_on(endpoint.without_key(data))
                        patience.reschedule(loop.time() + self._timeout)
                if self._assembly.finish is None:
                    raise ProxyError(502, "The upstream's stream ended early.", "upstream_error")
                return
            text = await endpoint.read(response)
        document = parsed(text) if response.status == 200 else None
        if _read(document) is None:
            raise ProxyError.from_upstream(Failure(response.status, text, response.headers))
        self._completion = document

    async def _pass_on(self, data: str) -> None:
        chunk = parsed(data)
        if isinstance(chunk, dict) and chunk.get("error"):
            raise ProxyError.from_upstream(Failure(502, data, {}))
        try:
            closes = self._assembly.add(chunk)
        except _MALFORMED:
            closes = False
        if closes:
            self._closing.append(chunk)
            self._closing_characters += len(data)
        else:
            held, self._closing, self._closing_characters = self._closing, [], 0
            await self._send(*held, data)
        if self._assembly.characters + self._closing_characters > MAX_RESPONSE_BYTES:
            message = f"The upstream's reply is over the limit of {MAX_RESPONSE_BYTES >> 20} MB."
            raise ProxyError(502, message, "upstream_error")

    async def _send(self, *events: Document | str) -> web.StreamResponse:
        try:
            if self._stream is None:
                headers = {"Content-Type": "text/event-stream", "Cache-Control": "no-cache"}
                self._stream = web.StreamResponse(headers={**headers, "X-Accel-Buffering": "no"})
                await self._stream.prepare(self._request)
            await self._stream.write(b"".join(map(event, events)))
        except ConnectionError:
            # The client has left. As a connection error this would be blamed on the upstream.
            raise asyncio.CancelledError from None
        return self._stream

    async def _trust(self, completion: Document) -> Document:
        """Whatever goes wrong here, the reply still goes out."""
        try:
            message, reply = completion["choices"][0].get("message") or {}, _read(completion)
            if message.get("tool_calls") or message.get("function_call"):
                return unscored("Tool calls are not scored.")
            if reply is None or not reply.ok:
                return unscored(f"The reply holds no whole answer ({reply.outcome if reply else 'errored'}).")
            if self._body.get("n") not in (None, 1):
                self._warnings.append("Only the first choice is scored.")
            async with asyncio.timeout(self._scoring_seconds):
                return await trust_in(self._scorer, self._body["messages"], reply.text)
        except TimeoutError:
            return unscored(f"Scoring took over {self._scoring_seconds:g} s (--scoring-timeout).")
        except MooredError as error:
            return unscored(str(error))
        except Exception:
            logging.getLogger("moored").exception("Scoring failed")
            return unscored("Scoring failed; the proxy's log has the cause.")

    def _cost(self, model: OpenAIModel) -> float | None:
        """A stream carries token counts only if the client asked for them. Otherwise they are estimated."""
        pricer, reply = pricer_for(model.spec), _read(self._completion or self._assembly.completion())
        if pricer is None or reply is None or not (self._completion or self._stream):
            return None
        estimate = Usage(tokens_in(json.dumps(self._body)), tokens_in(reply.text))
        return pricer(reply.usage if reply.usage.input_tokens else estimate)


def _read(completion: object) -> Reply | None:
    try:
        reply = read_completion(completion)
    except _MALFORMED:
        return None
    return reply if isinstance(reply, Reply) else None


def _with_defaults(body: Document, scorer: Scorer) -> Document:
    """The request goes to the served model, with `--system` unless it has a system prompt of its own."""
    spec, system = scorer.sources.model, scorer.sources.options.system
    messages = body["messages"]
    if system and not any(message.get("role") in ("system", "developer") for message in messages):
        messages = [{"role": "system", "content": system}, *messages]
    return {**body, "messages": messages, "model": spec.served_name}
