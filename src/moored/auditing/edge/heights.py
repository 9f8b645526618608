"""How high a model's edge lies, from its first answers in the climb and in the audit."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from moored.auditing.edge.search import Ascent, Reach, Try
from moored.auditing.observations import Baseline
from moored.items.generators.ladders.dealer import LADDERS, rung_of
from moored.items.generators.ladders.rungs import RUNGS
from moored.stats import Estimate, beyond

_SHARED_ERROR = 0.1
"""In rungs. The curve's assumed shape misleads on every ladder alike, so averaging does not remove it."""


def as_tries(answers: Iterable[Baseline]) -> list[Try]:
    """Further trials of an item are left out, since they are no further evidence about its rung."""
    return [Try(b.domain or "", rung_of(b.difficulty), b.correct) for b in answers if b.trial == 0]


def ladder_height(ladder: str, tries: Sequence[Try]) -> Estimate:
    ascent = Ascent(ladder, tries)
    usable, end = sum(each.correct is not None for each in ascent.tries), ascent.foothold()
    if not usable:
        return Estimate.missing(f"no reply on the {ladder} ladder could be used")
    value, low, high = ascent.curve.edge()
    if end.reach is Reach.CUT_OFF:  # nothing is known of the rungs above
        return Estimate(min(value, end.top), min(low, end.top), RUNGS, usable, "replies were cut off")
    return Estimate(value, low, high, usable)


def mean_height(tries: Sequence[Try]) -> Estimate:
    """Over all the ladders, so that it means the same for every model."""
    heights = [ladder_height(ladder, tries) for ladder in LADDERS]
    if missing := next((each for each in heights if each.value is None), None):
        return missing
    value = sum(each.value or 0 for each in heights)
    below = math.hypot(*(_reach(each)[0] for each in heights))
    # Errors of measurement offset each other, and what a cut-off hides does not.
    above = math.hypot(*(_reach(each)[1] for each in heights if not each.reason))
    above += sum(_reach(each)[1] for each in heights if each.reason)
    mean, count = value / len(heights), len(heights)
    low, high = max(mean - below / count - _SHARED_ERROR, 1), min(mean + above / count + _SHARED_ERROR, RUNGS)
    reason = next((each.reason for each in heights if each.reason), None)
    return Estimate(mean, low, high, sum(each.n for each in heights), reason)


def height_difference(a: Estimate, b: Estimate) -> Estimate:
    """b less a, as independent figures."""
    if a.value is None or b.value is None:
        return a if a.value is None else b
    (a_below, a_above), (b_below, b_above), value = _reach(a), _reach(b), b.value - a.value
    low, high = value - math.hypot(b_below, a_above), value + math.hypot(b_above, a_below)
    return Estimate(value, low, high, min(a.n, b.n))


@dataclass(frozen=True, slots=True)
class HeightChange:
    """For `gate --against`, in place of paired totals, as two climbs may share hardly an item."""

    before: Sequence[Try]
    after: Sequence[Try]

    def estimates(self) -> tuple[Estimate, Estimate, Estimate]:
        before, after = mean_height(self.before), mean_height(self.after)
        if after.reason and not before.reason and (after.value or 0) < (before.low or 0):
            after = Estimate.missing(after.reason)  # it may have fallen, so it must not pass as unclear
        return before, after, height_difference(before, after)

    def values(self) -> tuple[float, float]:
        before, after = (math.nan if each.value is None else each.value for each in self.estimates()[:2])
        return before, after

    def chance_of_rise(self, _level: float, sign: int = 1) -> float:
        change = self.estimates()[2]
        if sign * (change.value or 0) <= 0:
            return 1.0
        return (beyond(change, 0, "above" if sign > 0 else "below").p or 0) / 2


def _reach(height: Estimate) -> tuple[float, float]:
    value = height.value or 0
    return value - (height.low or 0), (height.high or 0) - value
