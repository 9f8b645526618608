"""Tests of a difference, each with an effect size, and corrections for running many."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from moored.stats.arrays import DIGITS, Floats, as_numbers, is_constant, midranks
from moored.stats.binomial import NO_DATA, Z
from moored.stats.clusters import generator
from moored.stats.estimate import Estimate
from moored.stats.sequential import watched_alpha, watched_quantile

PERMUTATIONS = 9999
_MOST_SIGNS_ENUMERATED = 13
_MOST_SIGNS_SAMPLED = 200


@dataclass(frozen=True, slots=True)
class Significance:
    """The result of a test. One that could not be run has `p=None` and a `reason`."""

    test: str
    n: int
    statistic: float | None = None
    p: float | None = None
    effect_name: str | None = None
    effect: float | None = None
    reason: str | None = None
    p_bonferroni: float | None = None
    p_benjamini_hochberg: float | None = None
    """This and `p_bonferroni` are set once the test is part of a family."""

    @classmethod
    def missing(cls, test: str, reason: str, n: int = 0) -> Self:
        return cls(test, n, reason=reason)


def mann_whitney(first: ArrayLike, second: ArrayLike) -> Significance:
    """Two-sided, by the normal approximation with corrections for ties and continuity."""
    name, a, b = "Mann-Whitney U", as_numbers(first), as_numbers(second)
    n, pairs = len(a) + len(b), len(a) * len(b)
    if not pairs:
        return Significance.missing(name, NO_DATA, n)
    ranks = midranks(np.concatenate([a, b]))
    u = float(ranks[: len(a)].sum()) - len(a) * (len(a) + 1) / 2
    variance = pairs * float(ranks.var(ddof=1)) / n
    p = two_sided(max(abs(u - pairs / 2) - 0.5, 0) / math.sqrt(variance)) if variance else 1.0
    return Significance(name, n, u, p, "rank-biserial r", 2 * u / pairs - 1)


def sign_flip(differences: ArrayLike, *, seed: int = 0) -> Significance:
    """The paired permutation test, two-sided. Give it one difference for each item."""
    name, paired = "paired sign-flip over items", np.sort(as_numbers(differences).round(DIGITS))
    if len(paired) < 2:
        return Significance.missing(name, "fewer than two items have both conditions", len(paired))
    moved = paired[paired != 0]
    observed = abs(float(moved.sum()))
    if len(moved) > _MOST_SIGNS_SAMPLED:
        p = two_sided(observed / math.sqrt(moved @ moved))
    else:
        totals = np.einsum("ij,j->i", _sign_patterns(len(moved), seed), np.abs(moved))
        as_extreme = int((np.abs(totals) >= observed - 1e-9).sum())
        sampled = len(moved) > _MOST_SIGNS_ENUMERATED
        p = (as_extreme + sampled) / (len(totals) + sampled)
    effect = None if is_constant(paired) else float(paired.mean() / paired.std(ddof=1))
    return Significance(name, len(paired), float(paired.mean()), p, "Cohen's dz", effect)


def beyond(estimate: Estimate, bound: float, side: Literal["above", "below"]) -> Significance:
    """Whether the figure lies on that side of `bound`: p < 0.05 exactly when its whole interval does."""
    name = f"item-level interval {side} {bound:g}"
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return Significance.missing(name, estimate.reason or NO_DATA, estimate.n)
    distance = estimate.value - bound
    reach = estimate.value - estimate.low if distance > 0 else estimate.high - estimate.value
    reaches = distance / max(reach, 10.0**-DIGITS)
    if alpha := watched_alpha():  # the interval's end is further out than 1.96, where the tail falls faster
        quantile = watched_quantile(estimate.n, alpha)
        z, p = quantile * reaches, min(alpha * math.exp(quantile**2 * (1 - reaches**2) / 2), 1.0)
    else:
        z, p = Z * reaches, two_sided(Z * reaches)
    if (distance > 0) != (side == "above"):
        p = 1.0
    return Significance(name, estimate.n, z, p, "distance from the bound", distance)


def equivalence(estimate: Estimate, margin: float) -> Significance:
    """Two one-sided tests: p < 0.05 exactly when the 95% interval lies within the margin of zero."""
    name = f"equivalence within ±{margin:g} (two one-sided tests)"
    above, below = beyond(estimate, -margin, "above"), beyond(estimate, margin, "below")
    if above.p is None or below.p is None:
        return Significance.missing(name, estimate.reason or NO_DATA, estimate.n)
    weaker = above if above.p >= below.p else below
    return Significance(name, estimate.n, weaker.statistic, weaker.p, "mean difference", estimate.value)


def bonferroni(p_values: Sequence[float]) -> list[float]:
    return [min(p * len(p_values), 1.0) for p in p_values]


def benjamini_hochberg(p_values: Sequence[float]) -> list[float]:
    falling = np.argsort(p_values)[::-1]
    scaled = np.asarray(p_values)[falling] * len(falling) / np.arange(len(falling), 0, -1)
    adjusted = np.empty(len(falling))
    adjusted[falling] = np.minimum.accumulate(scaled)
    return [min(float(p), 1.0) for p in adjusted]


def two_sided(statistic: float, df: float | None = None) -> float:
    """The p-value of a normal statistic, or of Student's t when `df` is given."""
    return 2 * float(special.ndtr(-abs(statistic)) if df is None else special.stdtr(df, -abs(statistic)))


def _sign_patterns(count: int, seed: int) -> Floats:
    if count > _MOST_SIGNS_ENUMERATED:
        return _random_signs(seed)[:count].T
    patterns: Floats = (np.arange(2**count)[:, None] >> np.arange(count) & 1) * 2.0 - 1
    return patterns


@lru_cache(maxsize=1)
def _random_signs(seed: int) -> Floats:
    return generator(seed).integers(2, size=(_MOST_SIGNS_SAMPLED, PERMUTATIONS), dtype=np.int8) * 2.0 - 1
