"""Which of several entrants is the best, on a few counts, when some of their results are missing.

Every count is read twice: with each missing result as the worst possible, and with those left out. A lead
must show in both readings, so that an entrant gains neither by its own failures nor by a rival's.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Self

import numpy as np
from scipy import special

from moored.stats.arrays import Floats, Ints
from moored.stats.binomial import ALPHA
from moored.stats.clusters import Clusters
from moored.stats.sequential import watched_alpha, watched_quantile
from moored.stats.settling import ALIKE

_CHALLENGERS = 5
"""So many of the best are tried against each of the others. Trying all would take the square of the time."""


@dataclass(frozen=True, slots=True, eq=False)
class UnitScores:
    """A score from 0 to 1 for each unit. Higher is better."""

    units: Ints
    """Distinct and sorted."""
    values: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Readings:
    strict: UnitScores
    """A missing result scores 0."""
    lenient: UnitScores
    """A missing result is left out."""

    @classmethod
    def of(cls, units: Ints, scores: Floats) -> Self:
        """From any number of results for each unit. NaN is a missing one."""
        known = ~np.isnan(scores)
        return cls(_by_unit(units, np.where(known, scores, 0)), _by_unit(units[known], scores[known]))


@dataclass(frozen=True, slots=True)
class Entrant:
    counts: Mapping[str, Readings]
    overall: Sequence[Readings]
    """The parts whose means add up to its overall score."""


@dataclass(frozen=True, slots=True)
class Gap:
    """One mean less another."""

    value: float
    error: float
    """The standard error, if there is no true difference."""
    step: float
    """The most that one unit could add. A lead must survive the loss of that much."""

    def __add__(self, other: Self) -> "Gap":
        # Errors add in full, which holds however the parts are correlated.
        return Gap(self.value + other.value, self.error + other.error, max(self.step, other.step))

    def __neg__(self) -> "Gap":
        return Gap(-self.value, self.error, self.step)


@dataclass(frozen=True, slots=True)
class Duel:
    """One entrant against a rival."""

    leads: tuple[str, ...]
    """The counts on which it is clearly ahead."""
    trails: tuple[str, ...]
    """Those on which the rival is."""
    wins: bool
    is_level: bool
    growth: float
    """By what factor the units must grow to settle it, if the gaps stay. Infinite if none would."""
    units: int


@dataclass(frozen=True, slots=True)
class Ranking:
    order: tuple[str, ...]
    """The winner first, if there is one, and then by overall score."""
    contenders: tuple[str, ...]
    """The first, and those that are not shown to be behind. Just one is a winner."""
    duels: Mapping[str, Duel]
    """Of the first against each other one."""

    @classmethod
    def of(cls, order: Sequence[str], duel: Callable[[str, str], Duel]) -> Self:
        """`order` has the likeliest winner first."""
        challengers = order[:_CHALLENGERS]
        winners = (a for a in challengers if all(duel(a, b).wins for b in order if b != a))
        first = next(winners, order[0])
        duels = {name: duel(first, name) for name in order if name != first}
        not_beaten = [name for name, each in duels.items() if not each.wins]
        open_still = [b for b in not_beaten if not any(duel(a, b).wins for a in challengers if a != b)]
        # Wins need not be transitive, and only one who beats all the others may stand alone.
        return cls((first, *duels), (first, *(open_still or not_beaten)), duels)


@dataclass(frozen=True, slots=True)
class Contest:
    """The chance that any of its claims is false is at most 5%, over every pair and every count."""

    entrants: Mapping[str, Entrant]
    paired: bool = True
    absent_is_missing: bool = False
    """Whether a unit that only the rival has is a missing result, and not one that was never tried."""
    settled: Collection[tuple[str, str, str]] = ()
    """Leads that a stopping rule has shown already: the leader, its rival and the count."""

    def ranking(self) -> Ranking:
        return Ranking.of(self._by_overall_score(), self.duel)

    def duel(self, name: str, rival: str) -> Duel:
        ours, theirs = self.entrants[name], self.entrants[rival]
        gaps = {count: self._gaps(readings, theirs.counts[count]) for count, readings in ours.counts.items()}
        parts = [self._gaps(*pair) for pair in zip(ours.overall, theirs.overall, strict=True)]
        overall = [
            reduce(add, known) for side in zip(*parts, strict=True) if (known := [*filter(None, side)])
        ]
        to_lead = {
            count: 0.0 if (name, rival, count) in self.settled else self._growth_to_lead(both)
            for count, both in gaps.items()
        }
        is_held_back = any(strict and self._growth_to_lead([-strict]) <= 1 for strict, _ in gaps.values())
        routes = [self._growth_to_lead(overall) if len(overall) == 2 else math.inf]
        if overall and overall[0].value > 0 and not is_held_back:
            routes += to_lead.values()
        known = [gap for both in gaps.values() for gap in both if gap]
        to_level = max(map(self._growth_to_level, known)) if len(overall) == 2 else math.inf
        return Duel(
            leads=tuple(count for count, growth in to_lead.items() if growth <= 1),
            trails=tuple(
                count
                for count, both in gaps.items()
                if self._growth_to_lead([gap and -gap for gap in both]) <= 1
            ),
            wins=min(routes) <= 1,
            is_level=to_level <= 1,
            growth=min(*routes, to_level),
            units=max((round(1 / gap.step) for gap in known), default=0),
        )

    def _by_overall_score(self) -> list[str]:
        scores = {name: [part.strict for part in each.overall] for name, each in self.entrants.items()}
        most = max(len(parts[0].values) for parts in scores.values())

        def cautious(name: str) -> float:
            """Less an allowance for luck, so that a handful of good results does not lead."""
            sizes = [most if self.absent_is_missing else len(part.values) for part in scores[name]]
            means = (part.values.sum() / size for part, size in zip(scores[name], sizes, strict=True) if size)
            return round(float(sum(means)) - 1 / math.sqrt(sizes[0] + 0.01), 9)

        return sorted(scores, key=lambda name: (-cautious(name), name))

    def _gaps(self, ours: Readings, theirs: Readings) -> list[Gap | None]:
        """Strict, then lenient. None where there is nothing to compare."""
        if not self.paired:
            return [_unpaired(ours.strict, theirs.strict), _unpaired(ours.lenient, theirs.lenient)]
        strict = (
            _filled(ours.strict, theirs.strict) if self.absent_is_missing else (ours.strict, theirs.strict)
        )
        return [_paired(*strict), _paired(ours.lenient, theirs.lenient)]

    def _growth_to_lead(self, gaps: Sequence[Gap | None]) -> float:
        return max(
            _growth(gap.value, self._quantile(gap) * gap.error, gap.step) if gap else math.inf for gap in gaps
        )

    def _growth_to_level(self, gap: Gap) -> float:
        # Agreement on every unit seen proves none on the next, so one more is allowed to differ.
        error = math.hypot(gap.error, gap.step)
        return _growth(ALIKE - abs(gap.value), self._quantile(gap) * error, gap.step)

    def _quantile(self, gap: Gap) -> float:
        counts = len(next(iter(self.entrants.values())).counts)
        tests = counts + (counts > 1)  # with one count, the overall score is that count
        level = ALPHA / (len(self.entrants) * (len(self.entrants) - 1) * tests)
        return watched_quantile(1 / gap.step, 2 * level) if watched_alpha() else -float(special.ndtri(level))


def _by_unit(units: Ints, scores: Floats) -> UnitScores:
    clusters = Clusters.of(units, len(units))
    return UnitScores(clusters.labels, clusters.means(scores).round(12))


def _growth(distance: float, reach: float, step: float) -> float:
    """The least factor f at which `reach / sqrt(f) + step / f` fits within `distance`."""
    if distance <= 1e-12:
        return math.inf
    return ((reach + math.sqrt(reach**2 + 4 * distance * step)) / (2 * distance)) ** 2 + 1e-9


def _paired(ours: UnitScores, theirs: UnitScores) -> Gap | None:
    """On scores of 0 and 1, this makes McNemar's test with its correction for continuity."""
    _, in_ours, in_theirs = np.intersect1d(ours.units, theirs.units, True, return_indices=True)
    if not (n := len(in_ours)):
        return None
    differences = ours.values[in_ours] - theirs.values[in_theirs]
    return Gap(float(differences.mean()), math.sqrt(np.square(differences).sum()) / n, 1 / n)


def _unpaired(ours: UnitScores, theirs: UnitScores) -> Gap | None:
    a, b = ours.values, theirs.values
    if not (len(a) and len(b)):
        return None
    pooled = np.concatenate([a, b]).var() * (1 / len(a) + 1 / len(b))
    error = math.sqrt(max(pooled, a.var() / len(a) + b.var() / len(b)))
    return Gap(float(a.mean() - b.mean()), error, 1 / min(len(a), len(b)))


def _filled(*sides: UnitScores) -> tuple[UnitScores, ...]:
    units = reduce(np.union1d, (side.units for side in sides))
    filled = tuple(UnitScores(units, np.zeros(len(units))) for _ in sides)
    for full, side in zip(filled, sides, strict=True):
        full.values[np.searchsorted(units, side.units)] = side.values
    return filled
