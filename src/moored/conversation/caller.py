"""Gets one reply from one model: concurrency, timeouts, retries and budget."""

import asyncio
import random
import time
from collections import defaultdict
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property

from moored.conversation.budget import Budget, StandingBudget
from moored.conversation.pacing import Pacer
from moored.conversation.throttle import Throttle
from moored.errors import InputError, MooredError, StoppedError
from moored.files.text import storable
from moored.models.base import CallError, Reply, Reporter, Request
from moored.models.prices import Pricer, pricer_for
from moored.models.registry import build_model
from moored.models.spec import ModelSpec
from moored.outcome import Outcome

RETRY_DELAYS = (0.05, 0.2, 0.5, 2.0, 8.0)
RATE_LIMIT_DELAYS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 30.0)
RETRIES_BEFORE_FIRST_CONTACT = 3
"""A server that was never reached most likely has a wrong address, and waiting will not help."""
_SECONDS_TO_SEND = 0.03
MAX_CONCURRENCY = 1000
"""Each call at once takes a socket and a worker's memory, and few systems give a process more sockets."""


@dataclass(frozen=True, slots=True)
class Receipt:
    reply: Reply
    cost: float | None
    seconds: float
    session_lost: bool = False


class Caller:
    """The model opens on the first call, so that a run which is all stored loads nothing."""

    def __init__(self, spec: ModelSpec, budget: Budget, reporter: Reporter, timeout: float) -> None:
        self.spec = spec
        self.model = build_model(spec, reporter)
        if budget.max_cost is not None and self._pricer is None and not spec.service.states_cost:
            raise InputError(
                f"--max-cost cannot be kept, as the price of {spec.name} is unknown. Use --max-calls, "
                "or give its prices in moored.toml, in dollars for a million tokens:\n"
                f'[models."{spec.name}"]\n'
                "prices = {input = 0.1, output = 0.4}"
            )
        self.model.prepare()
        if (spec.settings.concurrency or 0) > MAX_CONCURRENCY:
            reporter.notice(f"{spec.name} gets at most {MAX_CONCURRENCY:,} calls at once.")
        self._budget = budget
        self._timeout = timeout
        self._opening = asyncio.Lock()
        self._throttle: Throttle | None = None
        self._slots: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._pacer = Pacer()
        self._contacted = False
        self._just_limited = False
        self._paused_until = 0.0

    @cached_property
    def _pricer(self) -> Pricer | None:
        return pricer_for(self.spec)

    async def open(self) -> Throttle:
        async with self._opening:
            if self._throttle is None:
                self._budget.check()
                await self.model.open()
                wanted = self.spec.settings.concurrency or self.model.default_concurrency
                self._throttle = Throttle(min(wanted, MAX_CONCURRENCY))
                # The price list is slow to load, and there is nothing else to do until the first reply.
                asyncio.get_running_loop().call_later(_SECONDS_TO_SEND, lambda: self._pricer)
            return self._throttle

    async def close(self) -> None:
        async with self._opening:
            if self._throttle is not None:
                self._throttle = None
                await self.model.close()

    async def call(self, request: Request) -> Receipt:
        """A reply, which is `ERRORED` once the retries are used up. Raises when no call can succeed."""
        throttle = self._throttle or await self.open()
        retries = 0
        while True:
            try:
                async with self._slot(request.lane), throttle.permit() as started_in:
                    return await self._attempt(request, throttle, started_in)
            except CallError as error:
                delay = self._delay(error, retries)
                if delay is None:
                    failed = Reply("", Outcome.ERRORED, detail=storable(str(error)))
                    return Receipt(failed, self._cost(failed), 0.0, error.session_lost)
            await self._budget.sleep(delay)
            retries += 1

    def _slot(self, lane: int) -> AbstractAsyncContextManager[object]:
        """Siblings take turns on their cache slot, and must not hold permits while they wait for it."""
        return self._slots[lane % self.model.slots] if self.model.slots else nullcontext()

    async def _attempt(self, request: Request, throttle: Throttle, started_in: int) -> Receipt:
        if (pause := self._paused_until - time.monotonic()) > 0:
            await self._budget.sleep(pause)
        if not isinstance(self._budget, StandingBudget):  # a service's requests come at their own times
            await self._pacer.wait(throttle.limit)
        await self._budget.reserve()
        cost, started = None, time.monotonic()
        try:
            reply = await self._complete(request)
            seconds = time.monotonic() - started
            cost = self._cost(reply)
        except CallError as error:
            self._note_failure(error, throttle, started_in)
            raise
        except MooredError as error:
            self._budget.stop(error)  # before the permit passes to the next request
            raise
        finally:
            self._budget.settle(cost)
        self._contacted, self._just_limited = True, False
        throttle.widen()
        self._pacer.replied(seconds)
        return Receipt(reply, cost, seconds)

    async def _complete(self, request: Request) -> Reply:
        try:
            async with asyncio.timeout(self._timeout):
                return await self.model.complete(request)
        except TimeoutError:
            raise CallError(
                f"no reply within {self._timeout:g} s (--timeout raises that)", retry=True
            ) from None

    def _note_failure(self, error: CallError, throttle: Throttle, started_in: int) -> None:
        self._contacted |= not error.unreachable
        if error.rate_limited:
            throttle.back_off(started_in)
            if self._just_limited:  # one refusal may be chance; two in a row hold for every request
                self._paused_until = max(self._paused_until, time.monotonic() + (error.wait or 0.0))
        self._just_limited = error.rate_limited

    def _delay(self, error: CallError, retries: int) -> float | None:
        """How long to wait before the next attempt, or None to give up."""
        if not self._contacted and retries >= RETRIES_BEFORE_FIRST_CONTACT:
            raise StoppedError(
                f"Cannot reach {self.spec.name}: {error}. "
                f"{error.advice or 'Start the server or check its address'}, then repeat the command."
            )
        delays = RATE_LIMIT_DELAYS if error.rate_limited else RETRY_DELAYS
        if not error.retry or retries >= len(delays):
            return None
        return delays[retries] * random.uniform(0.5, 1.0) if error.wait is None else error.wait

    def _cost(self, reply: Reply) -> float | None:
        if reply.billed is not None:
            return reply.billed
        if not reply.text and self._pricer is None and self.spec.service.states_cost:
            return 0.0
        # A reply without token counts must not pass for free.
        is_uncounted = reply.text and not reply.usage.input_tokens and not self.spec.service.is_free
        if self._pricer is None or is_uncounted:
            if self._budget.max_cost is not None:
                missing = "token counts" if self._pricer else "cost"
                self._budget.stop_for_good(
                    InputError(f"{self.spec.name} reports no {missing}. Use --max-calls, not --max-cost.")
                )
            return None
        return self._pricer(reply.usage)
