"""Intervals that hold however often they are looked at, for a run that stops once they are clear.

A confidence sequence is a bet against each candidate value of a figure. If the candidate is the truth, no way
of betting is likely to multiply its stake by much, at any time (Ville's inequality). The candidates against
which the bets have not won big are the interval. These are the betting bounds of Waudby-Smith and
Ramdas, with the stake spread over fixed bets, so that the order of the items does not matter.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
from scipy import special

from moored.stats.arrays import Floats, Ints
from moored.stats.binomial import ALPHA

BETS = 0.95 * 0.6 ** np.arange(12)
"""The share of its wealth that each bettor risks on every item. Bold ones win on large gaps."""
STAKES = 0.7 ** np.arange(len(BETS)) / (0.7 ** np.arange(len(BETS))).sum()
"""How the first stake is divided. The bold get more, so that a plain case ends soon."""
_LOG_STAKES = np.log(STAKES)
_PRECISION = 1e-7
_ITEMS_OF_PRIOR = 4.0
"""The normal mixture is tightest at about ten times as many items."""

_error_rate: ContextVar[float | None] = ContextVar("error_rate", default=None)


@contextmanager
def allowing_for_stopping(stopped: bool = True, *, alpha: float = ALPHA) -> Iterator[None]:
    """Within the block, every interval of this package is a confidence sequence that errs at most `alpha`."""
    token = _error_rate.set(alpha if stopped else None)
    try:
        yield
    finally:
        _error_rate.reset(token)


def watched_alpha() -> float | None:
    """None outside `allowing_for_stopping`."""
    return _error_rate.get()


def betting_bounds(totals: Floats, sizes: Floats, alpha: float = ALPHA) -> tuple[float, float]:
    """For the mean of observations from 0 to 1, given each item's total and its number of observations."""
    rows, times = np.unique(totals.round(9) + 1j * sizes, return_counts=True)
    counts = rows.imag / rows.imag.max()
    hits = np.clip(rows.real / rows.imag.max(), 0, counts)
    return _lowest(hits, counts, times, alpha / 2), 1 - _lowest(counts - hits, counts, times, alpha / 2)


def unseen_items(alpha: float) -> float:
    """About how many items could differ from all those seen, for all that the bets can tell."""
    return math.log(2 / alpha / STAKES[0])


def watched_quantile(items: float, alpha: float = ALPHA) -> float:
    """What takes the place of 1.96 when a normal figure is looked at after every item (Robbins's mixture)."""
    ratio = _ITEMS_OF_PRIOR / max(items, 1.0)
    return math.sqrt((1 + ratio) * math.log((1 + 1 / ratio) / alpha**2))


def watched_p(z: float, items: float) -> float:
    """A one-sided p-value that holds at any stopping time, from the same mixture over rises alone."""
    share = items / (items + _ITEMS_OF_PRIOR)
    rise = z * math.sqrt(share)
    log_wealth = math.log(2 * math.sqrt(1 - share)) + rise**2 / 2 + float(special.log_ndtr(rise))
    return math.exp(-max(log_wealth, 0.0))


def _lowest(hits: Floats, counts: Floats, times: Ints, alpha: float) -> float:
    """The bets that the mean is higher win less as the candidate rises, so one candidate is the edge."""
    from scipy.optimize import brentq  # slow to import, and only a run that stops needs it

    weights, seen = times.astype(np.float64), float(hits @ times / (counts @ times))

    def surplus(candidate: float) -> float:
        growth = np.log1p(BETS[:, None] * (hits / candidate - counts)) @ weights
        # Log wealth is about quadratic in the candidate, so its root is nearly a line, and quick to solve.
        return math.sqrt(max(np.logaddexp.reduce(growth + _LOG_STAKES), 0)) - math.sqrt(-math.log(alpha))

    if seen <= _PRECISION or surplus(_PRECISION) <= 0:
        return 0.0
    return float(brentq(surplus, _PRECISION, seen, xtol=_PRECISION))
