"""Getting the reply to a client's request from the served model, within the budget."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from itertools import count

import aiohttp

from moored.conversation.budget import BudgetError
from moored.conversation.caller import Caller
from moored.conversation.forecast import tokens_in
from moored.errors import MooredError
from moored.guard.proxy import translation
from moored.guard.proxy.errors import ProxyError, parsed
from moored.guard.proxy.events import DONE, read_events
from moored.guard.proxy.responses_wire import BridgedWire, ResponsesWire
from moored.guard.proxy.wire import Wire
from moored.guard.scorer import Scorer
from moored.models.base import CallError, Usage
from moored.models.endpoint import MAX_RESPONSE_BYTES, Endpoint
from moored.models.failures import Failure
from moored.models.openai import OpenAIModel
from moored.models.prices import pricer_for

_NO_SUCH_ROUTE = (404, 405, 501)
lanes = count()


@dataclass(slots=True)
class Upstream:
    scorer: Scorer
    lacks_responses: bool = False
    """Learned from the first request to the Responses API that only chat could answer."""

    @property
    def timeout(self) -> float:
        return self.scorer.sources.options.timeout

    def exchange(self, wire: Wire, pass_on: Callable[[bytes], Awaitable[None]]) -> "UpstreamExchange":
        return UpstreamExchange(self, wire, pass_on)

    @asynccontextmanager
    async def model(self) -> AsyncIterator[Caller]:
        """The open model. Every failure leaves as a `ProxyError`."""
        refusal = None
        try:
            async with self.scorer.model() as caller:
                # An error that is about one request is no reason to open the model afresh.
                try:
                    yield caller
                except BudgetError:
                    refusal = ProxyError(
                        429, "The proxy has reached --max-calls or --max-cost.", "insufficient_quota"
                    )
                except ProxyError as error:
                    refusal = error
        except TimeoutError:
            raise ProxyError(504, f"The upstream sent nothing for {self.timeout:g} s.", "timeout") from None
        except (CallError, MooredError) as error:
            raise ProxyError(502, f"The upstream failed: {error}", "upstream_error") from None
        if refusal:
            raise refusal


@dataclass(slots=True)
class UpstreamExchange:
    upstream: Upstream
    wire: Wire
    """It is exchanged for another if the upstream speaks only chat."""
    pass_on: Callable[[bytes], Awaitable[None]]
    warnings: list[str] = field(default_factory=list)

    async def complete(self) -> None:
        async with self.upstream.model() as caller:
            await self._get_reply(caller)
            # The key and the address have just worked, so the calls that score the reply may go at once.
            (await caller.open()).end_trial()

    async def _get_reply(self, caller: Caller) -> None:
        model = caller.model if isinstance(caller.model, OpenAIModel) else None
        if isinstance(self.wire, ResponsesWire):
            if model and not self.upstream.lacks_responses and await self._has_responses(model):
                return
            self.wire = BridgedWire(self.wire.body, self.wire.own_item)
        if model and not model.uses_responses:
            await self._forward(model)
            self.upstream.lacks_responses |= isinstance(self.wire, BridgedWire)
        else:
            ignored = translation.ignored_parameters(caller, self.wire.body)
            self.warnings += [f"Not passed to the model: {', '.join(ignored)}."] if ignored else []
            await self._take(await translation.complete(caller, self.wire.body))

    async def _has_responses(self, model: OpenAIModel) -> bool:
        try:
            await self._forward(model)
        except ProxyError as error:
            # An upstream that has the route also says 404 of a response or a file that it does not know.
            if error.status not in _NO_SUCH_ROUTE or error.error.get("param") or model.uses_responses:
                raise
            return False
        return True

    async def _forward(self, model: OpenAIModel) -> None:
        budget = self.upstream.scorer.budget
        await budget.reserve()
        try:
            await self._send(model.endpoint)
        finally:
            budget.settle(self._cost(model))

    async def _send(self, endpoint: Endpoint) -> None:
        wire = self.wire
        async with (
            asyncio.timeout(self.upstream.timeout) as patience,
            endpoint.stream(wire.path, wire.body, next(lanes)) as response,
        ):
            if response.status == 200 and response.content_type == "text/event-stream" and wire.is_streamed:
                await self._follow(endpoint, response, patience)
                return
            text = await endpoint.read(response)
        if response.status != 200 or not await self._take(parsed(text)):
            raise ProxyError.from_upstream(Failure(response.status, text, response.headers))

    async def _follow(
        self, endpoint: Endpoint, response: aiohttp.ClientResponse, patience: asyncio.Timeout
    ) -> None:
        async with aclosing(read_events(response)) as events:
            async for data in events:
                if data == DONE and (self.wire.has_ended or not isinstance(self.wire, ResponsesWire)):
                    return
                await self.pass_on(self.wire.add(endpoint.without_key(data)))
                if self.wire.size > MAX_RESPONSE_BYTES:
                    raise ProxyError.too_long()
                patience.reschedule(asyncio.get_running_loop().time() + self.upstream.timeout)
        if not self.wire.has_ended:
            raise ProxyError(502, "The upstream's stream ended early.", "upstream_error")

    async def _take(self, document: object) -> bool:
        if (is_reply := self.wire.take(document)) and self.wire.is_streamed:
            await self.pass_on(self.wire.as_events())
        return is_reply

    def _cost(self, model: OpenAIModel) -> float | None:
        """A stream carries token counts only if the client asked for them. Otherwise they are estimated."""
        pricer, reply = pricer_for(model.spec), self.wire.reply
        if reply is None or not (reply.text or reply.usage.input_tokens or self.wire.calls_tools):
            return None
        if reply.billed is not None or pricer is None:
            return reply.billed
        if reply.usage.input_tokens:
            return pricer(reply.usage)
        self.warnings.append(
            "The upstream gave no token counts, so the reply's part of the cost is estimated."
        )
        return pricer(Usage(tokens_in(json.dumps(self.wire.body)), tokens_in(reply.text)))
