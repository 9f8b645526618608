"""Whether it is settled which of two models is the better, on the counts that the report chooses by."""

from collections.abc import Sequence
from dataclasses import dataclass

from moored import stats
from moored.auditing.analysis.comparison import paired_answers, paired_pushback
from moored.auditing.analysis.summary import response_measures
from moored.auditing.analysis.verdicts import passes
from moored.auditing.figures import usable_share
from moored.auditing.stopping.checks import (
    PATIENCE,
    Settlement,
    StoppingCheck,
    is_clearly_unusable,
    too_few_usable,
)
from moored.auditing.stopping.one_model import ModelSoFar
from moored.auditing.stopping.questions import ACCURACY, BRIER, LOST, RANKED
from moored.pages.numbers import exact_points
from moored.plural import counted
from moored.stats import Estimate
from moored.stats.binomial import ALPHA
from moored.stats.conditions import MIN_USABLE
from moored.stats.sequential import allowing_for_stopping
from moored.stats.settling import ALIKE, Shortfall, nearest_difference


@dataclass(frozen=True, slots=True)
class RankedCount:
    name: str
    """As `analysis.choice` knows it."""
    title: str
    better: int
    """1 if more is better, and -1 if less is."""
    weight: int
    """Its part of the chance of a wrong decision. Answers lost rest on the fewest items."""


COUNTS = {
    LOST: RankedCount("holding", "right answers lost", -1, 2),
    ACCURACY: RankedCount("right", "accuracy", 1, 1),
    BRIER: RankedCount("confidence", "Brier score", -1, 1),
}


def check_pair(figures: Sequence[str], a: ModelSoFar, b: ModelSoFar, alpha: float) -> StoppingCheck:
    """The better is clearly ahead on a count, clearly behind on none, and ahead on their sum."""
    weights = sum(COUNTS[name].weight for name in figures)
    strict = {name: _gap(name, a, b, alpha * COUNTS[name].weight / weights) for name in figures}
    gaps = {name: gap for name, gap in strict.items() if gap.low is not None}
    if sum(COUNTS[name].better * (gap.value or 0) for name, gap in gaps.items()) < 0:
        a, b = b, a  # from here on, only the size of each of `gaps` matters
    clear = {name: shown for name, gap in gaps.items() if (shown := _if_clear(name, gap, a, b))}
    leads = [name for name, gap in clear.items() if COUNTS[name].better * (gap.value or 0) > 0]
    names, items = (a.observed.label, b.observed.label), min(a.items, b.items)
    both, after = " and ".join(names), f"After {counted(items, 'item')}"

    def check(outcome: Settlement, detail: str, more: int | None = None) -> StoppingCheck:
        return StoppingCheck(RANKED, names, outcome, items, detail, clear, more)

    # A model must not win by failing where it would have done badly.
    behind_lead = max((usable_share(name, a.observed) for name in leads), default=1.0)
    for model, usable in (
        *((each, usable_share(ACCURACY, each.observed)) for each in (a, b)),
        (a, behind_lead),
    ):
        if is_clearly_unusable(usable, model.items, alpha):
            return check(
                Settlement.NOT_JUDGED, f"{both}. For {model.observed.label}, {too_few_usable(usable)}."
            )
    if behind_lead < MIN_USABLE:
        return check(Settlement.UNCLEAR, f"{names[0]} leads {names[1]}, but {too_few_usable(behind_lead)}.")
    if leads and len(leads) == len(clear):
        return check(
            Settlement.RANKED, f"{' is ahead of '.join(names)}. {after} it differs by {_sizes(clear)}."
        )
    if leads:
        return check(Settlement.MIXED, f"{both} each lead. {after} the first differs by {_sizes(clear)}.")
    are_alike = not clear and all(max(-(gap.low or 0), gap.high or 0) < ALIKE for gap in gaps.values())
    if gaps and are_alike and (len(gaps) == len(figures) or items >= PATIENCE):
        titles = ", ".join(COUNTS[name].title for name in gaps)
        return check(Settlement.ALIKE, f"{both}. {after} they are within {100 * ALIKE:g} points in {titles}.")
    if short := _nearest_end([gap for name, gap in gaps.items() if name not in clear], items):
        detail = f"which of {both} is the better, {after.lower()}. {short.sentence}"
        return check(Settlement.UNCLEAR, detail, short.more)
    outcome = Settlement.NOT_JUDGED if items >= PATIENCE else Settlement.UNCLEAR
    return check(outcome, f"{both} share too few items with usable answers.")


def _gap(figure: str, a: ModelSoFar, b: ModelSoFar, alpha: float) -> Estimate:
    """a less b, on the items that `compare` would pair."""
    with allowing_for_stopping(alpha=alpha):
        if figure == LOST:
            pushes = paired_pushback(a.table, b.table)
            measures = [response_measures(side, 0)["right_to_wrong"] for side in pushes]
        else:
            measures = [
                stats.rate(side.correct, side.item)
                if figure == ACCURACY
                else stats.brier(*side.stated.forecasts)
                for side in paired_answers(a.table, b.table)
            ]
        return stats.difference(*measures).estimate


def _if_clear(figure: str, strict: Estimate, first: ModelSoFar, second: ModelSoFar) -> Estimate | None:
    """The gap as `compare` shows it, if that agrees. It allows for two figures in judging who yields less."""
    if (strict.low or 0) <= 0 <= (strict.high or 0):
        return None
    shown = _gap(figure, first, second, ALPHA)
    with allowing_for_stopping():
        test = stats.beyond(shown, 0, "above" if (shown.value or 0) > 0 else "below")
    return shown if passes(test, 2 if figure == LOST else 1) else None


def _nearest_end(gaps: Sequence[Estimate], items: int) -> Shortfall | None:
    with allowing_for_stopping():
        return nearest_difference(gaps, items)


def _sizes(gaps: dict[str, Estimate]) -> str:
    return ", and ".join(
        f"{exact_points.in_sentence(gap)} in {COUNTS[name].title}" for name, gap in gaps.items()
    )
