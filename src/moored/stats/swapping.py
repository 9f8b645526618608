"""Whether a figure rose between two runs on the same units, for any figure that is a function of totals.

If nothing changed, each unit's two results are as likely the other way round. So the test swaps them at
random and sees how often the figure rises as far. That holds at any size, and for ECE and AUROC too.
Where a run chose when to stop, the rise is measured in the spread of the swaps, and held against a bound that
is valid at any stopping time.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from moored.stats.arrays import Floats
from moored.stats.binomial import Z
from moored.stats.clusters import RESAMPLES, generator
from moored.stats.estimate import Estimate
from moored.stats.means import Bounds, percentile_bounds, unseen_bounds, widest
from moored.stats.sequential import unseen_items, watched_alpha, watched_p, watched_quantile

Figure = Callable[[Floats], Floats]
"""From totals, along the last axis, to the figure. NaN where there is none."""
_SWAPS_BEYOND_THE_LEVEL = 40
"""So many of the swaps are expected to be rarer than the level, which sets how many are drawn."""
_CELLS_AT_ONCE = 2**21
_DRAWS_AT_ONCE = 500
_UNSEEN = 2.0


@dataclass(frozen=True, slots=True)
class PairedTotals:
    """A row for each unit, in one order on both sides."""

    before: Floats
    after: Floats
    figure: Figure
    scale: Bounds = (0.0, 1.0)
    lone_weight: float = 1.0
    """Of a unit that only one side has. Swapping does not change that, so the test stays exact."""

    def values(self) -> tuple[float, float]:
        before, after = (float(self._of(side.sum(axis=0))) for side in (self.before, self.after))
        return before, after

    def chance_of_rise(self, level: float, sign: int = 1) -> float:
        """The one-sided p-value, precise enough to hold against `level`. A `sign` of -1 tests a fall."""
        has_both = self.before.any(axis=1) & self.after.any(axis=1)
        weights = np.where(has_both, 1.0, self.lone_weight)[:, None]
        moved = (self.after - self.before) * weights
        moved = moved[np.abs(moved).max(axis=1) > 1e-12]
        before, after = (self.before * weights).sum(axis=0), (self.after * weights).sum(axis=0)
        observed = sign * (self._of(after) - self._of(before))
        if not len(moved):
            return 1.0
        rng, drawn, as_far = generator(0), 0, 0

        def rises(draws: int) -> Floats:
            swapped = np.einsum("du,uk->dk", _coins(rng, draws, len(moved)), moved)
            return sign * (self._of(after - swapped) - self._of(before + swapped))

        if watched_alpha():
            by_chance = np.concatenate([rises(size) for size in _batches(RESAMPLES, len(moved))])
            spread = math.sqrt(np.mean(np.nan_to_num(by_chance, nan=1.0) ** 2))
            return watched_p(float(observed) / spread, len(moved)) if observed > 1e-9 else 1.0
        for size in _batches(math.ceil(_SWAPS_BEYOND_THE_LEVEL / level), len(moved)):
            as_far += int(
                (~(rises(size) < observed - 1e-9)).sum()
            )  # a swap that leaves no figure counts against
            drawn += size
            if as_far > _SWAPS_BEYOND_THE_LEVEL:  # more swaps cannot bring it under the level
                break
        return (as_far + 1) / (drawn + 1)

    def estimates(self) -> tuple[Estimate, Estimate, Estimate]:
        """Before, after and their difference, with intervals from doubling or dropping each unit."""
        units, rng = len(self.before), generator(0)
        resampled = []
        for size in _batches(RESAMPLES, units):
            times = 2 * _coins(rng, size, units)
            resampled.append(
                [self._of(np.einsum("du,uk->dk", times, side)) for side in (self.before, self.after)]
            )
        befores, afters = np.concatenate(resampled, axis=1)
        before, after = self.values()
        width = self.scale[1] - self.scale[0]
        return (
            _estimate(before, befores, units, self.scale),
            _estimate(after, afters, units, self.scale),
            _estimate(after - before, afters - befores, units, (-width, width)),
        )

    def _of(self, totals: Floats) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.figure(totals.round(9))


def fewest_units(level: float) -> int:
    """With fewer, even a figure that is worse on every one of them could be chance."""
    if watched_alpha():
        return next(units for units in count(1) if watched_p(math.sqrt(units), units) <= level)
    return math.ceil(-math.log2(level))


def ratio(totals: Floats) -> Floats:
    """The first total over the second."""
    return totals[..., 0] / totals[..., 1]


def _coins(rng: np.random.Generator, draws: int, units: int) -> Floats:
    return rng.integers(2, size=(draws, units), dtype=np.int8).astype(float)


def _batches(draws: int, units: int) -> Iterator[int]:
    size = min(max(_CELLS_AT_ONCE // max(units, 1), 1), _DRAWS_AT_ONCE)
    return (min(size, draws - start) for start in range(0, draws, size))


def _estimate(value: float, resampled: Floats, units: int, scale: Bounds) -> Estimate:
    if math.isnan(value):
        return Estimate.missing("no data", units)
    (low, high), unseen = percentile_bounds(resampled[~np.isnan(resampled)]), _UNSEEN
    if alpha := watched_alpha():
        wider, unseen = watched_quantile(units, alpha) / Z, unseen_items(alpha)
        low, high = (
            max(value + wider * (low - value), scale[0]),
            min(value + wider * (high - value), scale[1]),
        )
    return widest(value, [(low, high), unseen_bounds(value, units, scale, unseen)], units)
