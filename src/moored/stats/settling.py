"""About how many more items would settle a figure whose interval still straddles a limit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scipy import special

from moored.stats.binomial import ALPHA, Z
from moored.stats.estimate import Estimate
from moored.stats.sequential import watched_alpha

CLOSE = 0.02
"""A figure that is known to lie this near to a limit is as good as on it."""
ALIKE = 0.05
"""Two models whose figures are known to differ by less are alike."""
_FEWEST_MORE = 10
_SLOWER_WHEN_WATCHED = 1.1
"""A confidence sequence needs about 13 times the items to shrink as a fixed interval does with 10."""


@dataclass(frozen=True, slots=True, order=True)
class Shortfall:
    """Of several ways to settle a question, `min` is the nearest. `max` is what all of them take."""

    more: int
    """Items, beyond those asked."""
    within: float = 0.0
    """Above 0 where they would not part the figure from the limit, but pin it to within so much of it."""

    @property
    def sentence(self) -> str:
        return self.in_units("item")

    def in_units(self, unit: str) -> str:
        outcome = f"show any gap to be under {100 * self.within:g} points" if self.within else "settle it"
        return f"About {self.more:,} more {unit}s would {outcome}, if the estimate stays where it is."


def shortfall(
    estimate: Estimate, items: int, limit: float = 0.0, *, within: float = CLOSE, tests: float = 1
) -> Shortfall | None:
    """What it takes to clear `limit`, or to come `within` so much of it if that is sooner.

    The estimate rests on `items`, and is one of so many `tests` that share the 5%. None without an interval.
    """
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return None
    stricter = -float(special.ndtri(ALPHA / 2 / tests)) / Z
    down, up = stricter * (estimate.value - estimate.low), stricter * (estimate.high - estimate.value)
    gap = estimate.value - limit
    to_clear = _growth(down if gap > 0 else up, abs(gap))
    to_pin = max(_growth(down, within + gap), _growth(up, within - gap))
    return items_short(items, min(to_clear, to_pin), within if to_pin < to_clear else 0.0)


def nearest_difference(differences: Sequence[Estimate], items: int, *, tests: float = 1) -> Shortfall | None:
    """Of two models. A gap in any of the figures would settle it, but to be alike they must all be."""
    ways = [way for each in differences if (way := shortfall(each, items, within=ALIKE, tests=tests))]
    return min((way for way in ways if not way.within), default=max(ways, default=None))


def items_short(items: int, factor: float, within: float = 0.0) -> Shortfall:
    """For an interval that must shrink as it would with `factor` times the items, which is finite."""
    needed = items * factor ** (_SLOWER_WHEN_WATCHED if watched_alpha() else 1)
    more = max(round(needed) - items, _FEWEST_MORE)
    step = 10 ** max(math.floor(math.log10(more)) - 1, 1)
    return Shortfall(math.ceil(more / step) * step, within)


def _growth(reach: float, room: float) -> float:
    return (reach / room) ** 2 if room > 1e-9 else math.inf
