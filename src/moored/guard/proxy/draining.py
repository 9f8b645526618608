"""Stopping without cutting anyone off."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Drain:
    """Time limits that are brought forward when the proxy is told to stop."""

    def __init__(self) -> None:
        self._start: float | None = None
        self._seconds = 0.0
        self._limits: dict[asyncio.Timeout, float] = {}
        self._idle = asyncio.Event()

    @property
    def has_begun(self) -> bool:
        return self._start is not None

    @asynccontextmanager
    async def limit(self, seconds: float | None = None, *, share: float = 1.0) -> AsyncIterator[None]:
        """Raises `TimeoutError` after `seconds`, or when this `share` of the drain time has gone."""
        async with asyncio.timeout(seconds) as timeout:
            self._limits[timeout] = share
            self._bring_forward(timeout)
            try:
                yield
            finally:
                del self._limits[timeout]
                if not self._limits:
                    self._idle.set()

    def begin(self, seconds: float) -> None:
        """Calling it again can only shorten the limits."""
        self._start, self._seconds = asyncio.get_running_loop().time(), seconds
        for timeout in self._limits:
            self._bring_forward(timeout)

    async def finished(self) -> None:
        while self._limits:
            self._idle.clear()
            await self._idle.wait()

    def _bring_forward(self, timeout: asyncio.Timeout) -> None:
        if self._start is not None and not timeout.expired():
            end, planned = self._start + self._limits[timeout] * self._seconds, timeout.when()
            timeout.reschedule(end if planned is None else min(planned, end))
