"""Means, rates and their differences, with intervals that treat the item as the unit of evidence."""

import math
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from moored.stats.arrays import Floats, as_flags, as_numbers, is_constant
from moored.stats.binomial import ALPHA, NO_DATA, score_bounds, t_quantile
from moored.stats.clusters import MOST_ITEMS_RESAMPLED, Clusters, resampled_totals
from moored.stats.estimate import Estimate
from moored.stats.sequential import betting_bounds, unseen_items, watched_alpha

ONE_ITEM = "one item gives no interval"
Bounds = tuple[float, float]
_FEWEST_RATES_RESAMPLED = 20
"""Resamples of fewer items give a rate so few values that their percentiles overshoot."""


@dataclass(frozen=True, slots=True, eq=False)
class Measure:
    """An estimate that remembers what each item contributed, so that `difference` can pair it."""

    estimate: Estimate
    items: NDArray[Any] = field(default_factory=lambda: np.empty(0))
    influence: Floats = field(default_factory=lambda: np.empty(0))
    """Each item's share of the estimate's error. The squares add up to the cluster-robust variance."""

    @classmethod
    def missing(cls, reason: str, n: int = 0) -> Self:
        return cls(Estimate.missing(reason, n))


def mean(
    values: ArrayLike, items: ArrayLike | None = None, *, scale: Bounds = (0.0, 1.0), seed: int = 0
) -> Measure:
    """The mean of values that can lie anywhere on `scale`."""
    numbers = as_numbers(values)
    clusters = Clusters.of(items, len(numbers))
    if not len(numbers):
        return Measure.missing(NO_DATA)
    seen = (float(numbers.min()), float(numbers.max()))
    value = min(max(math.fsum(numbers) / len(numbers), seen[0]), seen[1])
    if len(clusters) == 1:
        return Measure(Estimate(value, None, None, len(numbers), ONE_ITEM))
    totals, sizes = clusters.sums(numbers), clusters.sums()
    influence = (totals - value * sizes) / sizes.sum()
    count = effective_items(sizes)
    if alpha := watched_alpha():
        span = (min(scale[0], seen[0]), max(scale[1], seen[1]))
        bounds = watched_bounds(totals, sizes, span, alpha)
        return Measure(widest(value, [bounds], len(numbers)), clusters.labels, influence)
    # A small sample can miss a rare large value, the more easily the fewer trials an item has.
    unseen = 1.5 + 0.5 * len(clusters) / len(numbers)
    candidates = [
        small_sample_bounds(value, influence, count, seen),
        unseen_bounds(value, count, scale, unseen),
        *_bootstrap_bounds(totals, sizes, seed),
    ]
    return Measure(widest(value, candidates, len(numbers)), clusters.labels, influence)


def rate(flags: ArrayLike, items: ArrayLike | None = None, *, seed: int = 0) -> Measure:
    """The share of true flags."""
    hits = as_flags(flags)
    clusters = Clusters.of(items, len(hits))
    if not len(hits):
        return Measure.missing(NO_DATA)
    value = float(hits.mean())
    if len(clusters) == 1:
        return Measure(Estimate(value, None, None, len(hits), ONE_ITEM))
    totals, sizes = clusters.sums(hits), clusters.sums()
    influence = (totals - value * sizes) / len(hits)
    if alpha := watched_alpha():
        bounds = betting_bounds(totals, sizes, alpha)
        return Measure(widest(value, [bounds], len(hits)), clusters.labels, influence)
    candidates = [
        score_bounds(value, _effective_trials(value, influence, sizes)),
        *(_bootstrap_bounds(totals, sizes, seed) if len(clusters) >= _FEWEST_RATES_RESAMPLED else []),
    ]
    return Measure(widest(value, candidates, len(hits)), clusters.labels, influence)


def difference(first: Measure, second: Measure, *, limit: float = 1.0, unseen: float = 2.0) -> Measure:
    """`first` less `second`, paired on the items that they share, and at most `limit` either way.

    The two intervals are combined by Newcombe's square-and-add method, which keeps their skew.
    Agreement on every item seen proves none on the next, so `unseen` more are allowed to differ.
    """
    a, b = first.estimate, second.estimate
    n = min(a.n, b.n)
    if a.value is None or b.value is None:
        return Measure.missing((a if a.value is None else b).reason or NO_DATA, n)
    value = a.value - b.value
    if a.low is None or a.high is None or b.low is None or b.high is None:
        return Measure(Estimate(value, None, None, n, (a if a.low is None else b).reason))
    items, ours, theirs = _aligned(first, second)
    spread = math.sqrt((ours @ ours) * (theirs @ theirs))
    correlation = float(ours @ theirs) / spread if spread > 1e-18 else 0.0

    def reach(x: float, y: float) -> float:
        return math.sqrt(max(x * x + y * y - 2 * correlation * x * y, 0.0))

    low = max(value - reach(a.value - a.low, b.high - b.value), -limit)
    high = min(value + reach(a.high - a.value, b.value - b.low), limit)
    if alpha := watched_alpha():
        unseen *= unseen_items(alpha) / 2
    candidates = [(low, high), unseen_bounds(value, len(items), (-1.0, 1.0), unseen)]
    return Measure(widest(value, candidates, n), items, ours - theirs)


def item_differences(
    first: ArrayLike, first_items: ArrayLike, second: ArrayLike, second_items: ArrayLike
) -> Floats:
    """For each item that has both, its mean of `first` less its mean of `second`."""
    a, b = as_numbers(first), as_numbers(second)
    ours, theirs = Clusters.of(first_items, len(a)), Clusters.of(second_items, len(b))
    _, in_ours, in_theirs = np.intersect1d(ours.labels, theirs.labels, True, return_indices=True)
    return ours.means(a)[in_ours] - theirs.means(b)[in_theirs]


def effective_items(sizes: Floats) -> float:
    """Kish's count: the number of items, or fewer when some hold most of the observations."""
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def small_sample_bounds(value: float, influence: Floats, count: float, span: Bounds) -> Bounds:
    """A score interval on `span` with the cluster-robust variance. It leans away from the nearer end."""
    count = max(count, 2.0)
    variance = float(influence @ influence) * count / (count - 1)
    start, width = span[0], span[1] - span[0]
    if variance < 1e-24 or is_constant(np.array(span)):
        return value, value
    share = min(max((value - start) / width, 1e-12), 1 - 1e-12)
    low, high = score_bounds(share, share * (1 - share) * width**2 / variance, t_quantile(count - 1))
    return start + low * width, start + high * width


def watched_bounds(totals: Floats, sizes: Floats, span: Bounds, alpha: float) -> Bounds:
    """The confidence sequence for a mean of values on `span`."""
    start, width = span[0], span[1] - span[0]
    if is_constant(np.array(span)):
        return span
    low, high = betting_bounds((totals - start * sizes) / width, sizes, alpha)
    return start + low * width, start + high * width


def unseen_bounds(value: float, count: float, scale: Bounds, unseen: float) -> Bounds:
    """Where `unseen` more items, at either end of the scale, would move the value."""
    pull = unseen / (count + unseen)
    return value + (scale[0] - value) * pull, value + (scale[1] - value) * pull


def percentile_bounds(replicates: Floats) -> Bounds:
    ordered = np.sort(replicates)
    tail = int(len(ordered) * ALPHA / 2)
    return float(ordered[tail]), float(ordered[-1 - tail])


def widest(value: float, candidates: list[Bounds], n: int) -> Estimate:
    lows, highs = zip(*candidates, strict=True)
    return Estimate(value, float(min(value, *lows)), float(max(value, *highs)), n)


def _bootstrap_bounds(totals: Floats, sizes: Floats, seed: int) -> list[Bounds]:
    if len(totals) > MOST_ITEMS_RESAMPLED:
        return []
    resampled = resampled_totals(np.column_stack([totals, sizes]), seed)
    return [percentile_bounds(resampled[:, 0] / resampled[:, 1])]


def _effective_trials(value: float, influence: Floats, sizes: Floats) -> float:
    """How many independent trials the correlated ones are worth: from one an item to all of them."""
    count = effective_items(sizes)
    # One imagined item whose trials all agree keeps this defined, and cautious, at 0% and 100%.
    imagined = 0.25 / count
    agreement = (float(influence @ influence) * count + imagined) / (value * (1 - value) + imagined)
    return min(count / agreement, float(sizes.sum()))


def _aligned(first: Measure, second: Measure) -> tuple[NDArray[Any], Floats, Floats]:
    if np.array_equal(first.items, second.items):
        return first.items, first.influence, second.influence
    items = np.union1d(first.items, second.items)
    ours, theirs = np.zeros(len(items)), np.zeros(len(items))
    ours[np.searchsorted(items, first.items)] = first.influence
    theirs[np.searchsorted(items, second.items)] = second.influence
    return items, ours, theirs
