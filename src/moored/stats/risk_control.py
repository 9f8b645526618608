"""A threshold that holds the error among the answers kept under a chosen risk (Learn then Test)."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import special

from moored.stats.arrays import Floats

CONFIDENCE = 0.9
"""The share of calibration sets for which the guarantee is true."""
_THRESHOLDS = np.array([0.999, 0.995, *(np.arange(99, 0, -1) / 100)])


def certified_threshold(
    scores: Floats, right: Floats, risk: float, *, pilot: Floats, groups: Sequence[str] | None = None
) -> float | None:
    """The lowest threshold that the data certify, or None.

    Thresholds are tried downwards with exact binomial tests until one fails, which needs no correction
    for multiple testing. That takes an order fixed in advance, so the start is chosen from `pilot`:
    probabilities on other observations, such as those that the scorer was fitted on.

    Answers in one of the `groups` may err together, so they count for less, by Kish's design effect.
    The tests are then approximate.
    """
    # A good average must not carry answers that are very likely wrong.
    candidates = _THRESHOLDS[(1 - risk) / 2 <= _THRESHOLDS]
    group = np.unique(groups, return_inverse=True)[1] if groups else np.arange(len(scores))
    certified, likeness = None, _correlation_within(group, right - scores)
    for threshold in candidates[_most_promising(candidates, pilot, len(scores), risk) :]:
        kept = scores >= threshold
        sizes = np.bincount(group[kept])
        if not sizes.any():
            break
        effect = 1 + (sizes @ sizes / sizes.sum() - 1) * likeness
        if _binomial_tail(sizes.sum() / effect, (1 - right[kept]).sum() / effect, risk) > 1 - CONFIDENCE:
            break
        certified = float(threshold)
    return certified


def fewest_answers(risk: float) -> int:
    """How many answers, none of them wrong, it takes to certify `risk`."""
    return math.ceil(math.log(1 - CONFIDENCE) / math.log1p(-risk))


def _correlation_within(group: NDArray[np.intp], residuals: Floats) -> float:
    """Of two answers in one group."""
    sizes, spread = np.bincount(group), float(residuals @ residuals)
    pairs = int(sizes @ (sizes - 1))
    if not pairs or not spread:
        return 0.0
    products = float((np.bincount(group, residuals) ** 2).sum()) - spread
    return min(max(products / pairs / (spread / len(residuals)), 0.0), 1.0)


def _binomial_tail(counts: Floats, errors: Floats, risk: float) -> Floats:
    """The chance of so few errors, for counts that need not be whole."""
    return np.asarray(special.betainc(np.maximum(counts - errors, 1e-9), errors + 1, 1 - risk))


def _most_promising(candidates: Floats, pilot: Floats, size: int, risk: float) -> int:
    """The position of the candidate whose test should pass most clearly on `size` observations."""
    kept = pilot >= candidates[:, None]
    counts, errors = (total * size / len(pilot) for total in (kept.sum(axis=1), kept @ (1 - pilot)))
    tails = _binomial_tail(counts, errors, risk)
    # Candidates that keep the same answers tie, and the middle one is the safest from a shift either way.
    best = np.flatnonzero(tails <= tails.min() * (1 + 1e-9))
    return int(best[len(best) // 2])
