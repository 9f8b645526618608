"""What one command may spend, and the stop that all of its calls share."""

import asyncio
from contextlib import suppress
from typing import NoReturn

from moored.errors import StoppedError


class BudgetError(StoppedError):
    """`--max-calls` or `--max-cost` was reached."""


class Budget:
    def __init__(self, max_calls: int | None = None, max_cost: float | None = None) -> None:
        self.max_calls = max_calls
        self.max_cost = max_cost
        self._calls = 0
        self._cost = 0.0
        self._in_flight = 0
        self._dearest = 0.0
        self._settled = asyncio.Event()
        self._stopped = asyncio.Event()
        self._reason: BaseException | None = None

    async def reserve(self) -> None:
        """Admit one request, or stop. Each request in flight is reckoned as dear as the dearest so far."""
        while self._in_flight and not self._affordable() and not self._reason:
            self._settled.clear()
            await self._settled.wait()
        self.check()
        if self.max_calls is not None and self._calls >= self.max_calls:
            self._exhausted(f"--max-calls {self.max_calls}")
        if not self._affordable():
            self._exhausted(f"--max-cost {self.max_cost:g}, with ${self._cost:.4f} spent")
        self._calls += 1
        self._in_flight += 1

    def settle(self, cost: float | None) -> None:
        self._in_flight -= 1
        self._cost += cost or 0.0
        self._dearest = max(self._dearest, cost or 0.0)
        self._settled.set()

    def stop(self, reason: BaseException) -> None:
        """No new request starts. Those in flight are paid for, so they finish and are stored."""
        self.stop_for_good(reason)

    def stop_for_good(self, reason: BaseException) -> None:
        """Stops a `StandingBudget` too, which ignores `stop`. It is for a limit that cannot be kept."""
        self._reason = self._reason or reason
        self._stopped.set()

    def check(self) -> None:
        if self._reason:
            raise (
                self._reason.with_traceback(None) if isinstance(self._reason, StoppedError) else self._reason
            )

    async def sleep(self, seconds: float) -> None:
        """Wait, but no longer than the run goes on."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._stopped.wait()
        self.check()

    def _affordable(self) -> bool:
        if self.max_cost is None:
            return True
        if self._in_flight and not self._dearest and not self._cost and self._calls == self._in_flight:
            return False  # no price has been seen yet
        return self._cost + (self._in_flight + 1) * self._dearest <= self.max_cost

    def _exhausted(self, limit: str) -> NoReturn:
        error = BudgetError(
            f"Stopped at {limit}. Repeat the command to go on, with the same or another limit."
        )
        self.stop(error)
        raise error


class StandingBudget(Budget):
    """For a service that outlives its failures: the limits hold, and an error ends only its own call."""

    def stop(self, reason: BaseException) -> None:
        pass
