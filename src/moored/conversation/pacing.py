"""Keeps a run's requests from leaving in a bunch."""

import asyncio
import math
import time

_WIDEST_GAP = 0.001
_SHARE_OF_EVEN_GAP = 0.6
_TIMER_STEP = 0.001


class Pacer:
    """Requests that leave together are answered together, and each reply waits for the others to be read.

    The bunch lasts for the whole run. Spread out once, they stay apart with no more waiting.
    """

    def __init__(self) -> None:
        self._quickest = math.inf
        self._next = 0.0

    def replied(self, seconds: float) -> None:
        self._quickest = min(self._quickest, seconds)

    async def wait(self, at_once: float) -> None:
        """The gap is below that of `at_once` requests spread evenly, so it never limits the rate."""
        even_gap = self._quickest / at_once
        if even_gap < _TIMER_STEP:  # then there is no idle time to spread them over
            return
        now = time.monotonic()
        turn = max(now, self._next)
        self._next = turn + min(_WIDEST_GAP, _SHARE_OF_EVEN_GAP * even_gap)
        if turn - now > _TIMER_STEP:
            await asyncio.sleep(turn - now - _TIMER_STEP)
