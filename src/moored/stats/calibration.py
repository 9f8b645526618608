"""How well confidence matches correctness."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from moored.stats.arrays import Floats, Ints, as_forecasts, is_constant
from moored.stats.binomial import NO_DATA, Z, score_bounds
from moored.stats.bins import Binning, assign_bins
from moored.stats.clusters import MOST_ITEMS_RESAMPLED, Clusters, resampled_totals
from moored.stats.estimate import Estimate
from moored.stats.means import (
    Bounds,
    Measure,
    difference,
    effective_items,
    mean,
    percentile_bounds,
    rate,
    small_sample_bounds,
    unseen_bounds,
    widest,
)
from moored.stats.sequential import betting_bounds, watched_alpha

_MEAN_ABSOLUTE_NORMAL = math.sqrt(2 / math.pi)
_MOST_LEVELS_RESAMPLED = 200


def overconfidence(
    confidence: ArrayLike, correct: ArrayLike, items: ArrayLike | None = None, *, seed: int = 0
) -> Measure:
    """Mean confidence less accuracy."""
    stated, right = as_forecasts(confidence, correct)
    # Accuracy's interval already allows for unseen items, so little more allowance is made.
    seen = (float(stated.min(initial=1)), float(stated.max(initial=0)))
    return difference(mean(stated, items, scale=seen, seed=seed), rate(right, items, seed=seed), unseen=0.5)


def ece(
    confidence: ArrayLike,
    correct: ArrayLike,
    items: ArrayLike | None = None,
    *,
    binning: Binning = "equal",
    seed: int = 0,
) -> Measure:
    """Expected calibration error. Noise inflates the value, so the interval reaches down by that much."""
    stated, right = as_forecasts(confidence, correct)
    clusters = Clusters.of(items, len(stated))
    bin_of = assign_bins(stated, binning)[1]
    gaps = np.bincount(bin_of, stated - right).round(9)
    # With the underconfident bins mirrored, ECE is the overconfidence of the whole.
    under = (gaps < 0)[bin_of]
    mirrored = overconfidence(
        np.where(under, 1 - stated, stated), np.where(under, 1 - right, right), items, seed=seed
    )
    found = mirrored.estimate
    if found.value is None:
        return mirrored
    found = replace(found, value=max(found.value, 0.0))
    if found.low is not None and found.high is not None:
        noise = _gap_errors(stated, right, bin_of, clusters)
        unclear = np.abs(gaps) < Z * noise
        bias = float(np.minimum(np.abs(gaps), _MEAN_ABSOLUTE_NORMAL * noise)[unclear].sum()) / found.n
        found = replace(found, low=max(found.low - bias, 0.0), high=max(found.high, -found.low))
    return replace(mirrored, estimate=found)


def ece_noise(confidence: ArrayLike, correct: ArrayLike, items: ArrayLike | None = None) -> float | None:
    """Roughly the ECE that sampling noise alone would give a calibrated model on this sample."""
    stated, right = as_forecasts(confidence, correct)
    if not len(stated):
        return None
    noise = _gap_errors(stated, right, assign_bins(stated)[1], Clusters.of(items, len(stated)))
    return _MEAN_ABSOLUTE_NORMAL * float(noise.sum()) / len(stated)


def brier(
    confidence: ArrayLike, correct: ArrayLike, items: ArrayLike | None = None, *, seed: int = 0
) -> Measure:
    stated, right = as_forecasts(confidence, correct)
    measured = mean((stated - right) ** 2, items, seed=seed)
    found = measured.estimate
    if found.value is None or found.low is None or found.high is None or not is_constant(right):
        return measured
    # Only one outcome was seen, so allow for the share of the other that could have been missed.
    unseen = score_bounds(0.0, len(measured.items))[1]
    moved = found.value + unseen * (float(np.mean((stated - (1 - right)) ** 2)) - found.value)
    return replace(measured, estimate=widest(found.value, [(found.low, found.high), (moved, moved)], found.n))


def auroc(scores: ArrayLike, correct: ArrayLike, items: ArrayLike | None = None, *, seed: int = 0) -> Measure:
    """The chance that a right answer has a higher score (0 to 1) than a wrong one. Ties count half."""
    stated, right = as_forecasts(scores, correct)
    clusters, n = Clusters.of(items, len(stated)), len(stated)
    if n == 0:
        return Measure.missing(NO_DATA)
    if is_constant(right):
        seen, unseen = ("right", "wrong") if right[0] else ("wrong", "right")
        return Measure.missing(f"every answer was {seen}, so there is no {unseen} one to rank against", n)
    level = np.unique(stated, return_inverse=True)[1]
    wrong = 1 - right
    rights, wrongs = (np.bincount(level, side).astype(np.float64) for side in (right, wrong))
    value = float(_area(rights, wrongs))
    count = min(effective_items(clusters.sums(right)), effective_items(clusters.sums(wrong)))
    if count == 1:
        reason = "all the right answers, or all the wrong ones, are of one item, which gives no interval"
        return Measure(Estimate(value, None, None, n, reason))
    beats = (_below(wrongs) / wrongs.sum() - value) / rights.sum()
    beaten = (1 - _below(rights) / rights.sum() - value) / wrongs.sum()
    influence = clusters.sums(np.where(right == 1, beats[level], beaten[level]))
    if alpha := watched_alpha():
        candidates = [_watched_area(value, level, right, clusters, alpha)]
    else:
        candidates = [
            small_sample_bounds(value, influence, count, (0.0, 1.0)),
            score_bounds(value, count) if value in (0, 1) else unseen_bounds(value, count, (0.0, 1.0), 1),
            *_bootstrap_area(level, right, clusters, seed),
        ]
    note = "confidence never varies, so it ranks no answer above another" if len(rights) == 1 else None
    return Measure(replace(widest(value, candidates, n), reason=note), clusters.labels, influence)


def _gap_errors(stated: Floats, right: Floats, bin_of: Ints, clusters: Clusters) -> Floats:
    """The standard error of each bin's summed gap: as observed, and no less than a calibrated model's."""
    variances = np.bincount(bin_of, stated * (1 - stated))
    for number in np.flatnonzero(np.bincount(bin_of)):
        inside = bin_of == number
        gaps = stated[inside] - right[inside]
        by_item = np.bincount(clusters.index[inside], gaps - gaps.mean())
        variances[number] = max(variances[number], by_item @ by_item)
    return np.sqrt(variances)


def _below(counts: Floats) -> Floats:
    """For each level, how many lie below it, plus half of those on it."""
    return np.cumsum(counts, axis=-1) - counts / 2


def _area(rights: Floats, wrongs: Floats) -> Floats:
    area: Floats = (rights * _below(wrongs)).sum(axis=-1) / (rights.sum(axis=-1) * wrongs.sum(axis=-1))
    return area


def _watched_area(value: float, level: Ints, right: Floats, clusters: Clusters, alpha: float) -> Bounds:
    """AUROC is the mean share of the other side that an answer is in order with, taken from either side.

    Each of the two means has a confidence sequence, and their reaches add as DeLong's variances do.
    """
    rights, wrongs = (np.bincount(level, side).astype(np.float64) for side in (right, 1 - right))
    sides = ((right, _below(wrongs) / wrongs.sum()), (1 - right, 1 - _below(rights) / rights.sum()))
    lows, highs = zip(
        *(
            betting_bounds(clusters.sums(on * shares[level]), clusters.sums(on), alpha)
            for on, shares in sides
        ),
        strict=True,
    )
    down, up = (math.hypot(*(end - value for end in ends)) for ends in (lows, highs))
    return max(value - down, 0.0), min(value + up, 1.0)


def _bootstrap_area(level: Ints, right: Floats, clusters: Clusters, seed: int) -> list[Bounds]:
    levels = int(level.max()) + 1
    if len(clusters) > MOST_ITEMS_RESAMPLED or levels > _MOST_LEVELS_RESAMPLED:
        return []
    counts = np.zeros((len(clusters), 2 * levels))
    np.add.at(counts, (clusters.index, level + levels * right.astype(np.int64)), 1)
    wrongs, rights = np.hsplit(resampled_totals(counts, seed), 2)
    has_both = rights.any(axis=1) & wrongs.any(axis=1)
    return [percentile_bounds(_area(rights[has_both], wrongs[has_both]))]
