"""Concurrency that halves under a rate limit and creeps back up."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Throttle:
    """One request goes alone until `widen`, so that a bad key or a refused parameter is met once."""

    def __init__(self, ceiling: int) -> None:
        self.ceiling = ceiling
        self.limit = 1.0
        self._widened = False
        self._active = 0
        self._round = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    @asynccontextmanager
    async def permit(self) -> AsyncIterator[int]:
        """Yields the round that the request started in, for `back_off`."""
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        self._admit()
        try:
            await turn
            yield self._round
        finally:
            if not turn.cancelled():
                self._active -= 1
                self._admit()

    def widen(self) -> None:
        if self._widened:
            self.limit = min(self.ceiling, self.limit + 1 / self.limit)
        self.end_trial()

    def end_trial(self) -> None:
        """The model is known to answer, so the first request need not go alone."""
        if not self._widened:
            self._widened, self.limit = True, self.ceiling
            self._admit()

    def back_off(self, started_in: int) -> None:
        # Requests that were sent together are refused together, and should halve the limit once.
        if started_in == self._round:
            self._round += 1
            self.limit = max(1.0, self.limit / 2)

    def _admit(self) -> None:
        while self._waiting and self._active < int(self.limit):
            turn = self._waiting.popleft()
            if not turn.cancelled():
                self._active += 1
                turn.set_result(None)
