"""Whether a run's figures are clearly worse than a baseline's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from moored.errors import InputError
from moored.runs.baselines import Reference
from moored.runs.tracked import Pairing, TrackedFigure, Tracking
from moored.stats.binomial import ALPHA
from moored.stats.estimate import Estimate
from moored.stats.sequential import allowing_for_stopping
from moored.stats.settling import shortfall
from moored.stats.swapping import fewest_units

FALSE_ALARMS = 0.04
"""The most that an unchanged model fails, shared out among all the figures and models."""


@dataclass(frozen=True, slots=True)
class FigureChange:
    model: str
    baseline_model: str
    metric: str
    before: Estimate
    after: Estimate
    change: Estimate
    p: float | None
    """The chance of a change so far for the worse from an unchanged model. None if it was not tested."""
    level: float
    """What `p` is held against."""
    passed: bool | None
    """None where there was nothing to test."""
    reason: str | None
    more_items: int | None = None
    """About how many would settle it, where it is worse but that may be chance."""
    needs: str | None = None
    """The same, as a sentence."""


@dataclass(frozen=True, slots=True)
class Regression:
    baseline: str
    margin: float
    checks: list[FigureChange]
    notes: list[str]


@dataclass(frozen=True, slots=True)
class Tolerance:
    margin: float
    min_usable: float
    is_finished: bool


def hold_against(
    baseline: Reference, observed: Mapping[str, Any], tracking: Tracking[Any], tolerance: Tolerance
) -> Regression:
    checks: list[FigureChange] = []
    notes: list[str] = []
    for model, now in observed.items():
        earlier = _counterpart(model, baseline)
        pairing = tracking.pair(baseline.models[earlier], now)
        if not pairing.shared:
            raise InputError(
                f"{model} and {baseline.name} have no {tracking.unit} in common. "
                "Run both on the same file, with the same --seed."
            )
        names = (
            f"{model} is held against {earlier}"
            if earlier != model
            else f"{model} is {'paired' if pairing.is_paired else 'compared'}"
        )
        notes += [
            f"{names} on {pairing.shared:,} {tracking.unit}{'s' * (pairing.shared != 1)}.",
            *pairing.notes,
        ]
        with allowing_for_stopping(pairing.stopped):
            checks += _changes((model, earlier), pairing, FALSE_ALARMS / len(observed), tolerance)
    return Regression(baseline.name, tolerance.margin, checks, list(dict.fromkeys(notes)))


def _counterpart(model: str, baseline: Reference) -> str:
    if model in baseline.models:
        return model
    if len(baseline.models) == 1:
        return next(iter(baseline.models))
    raise InputError(
        f"{baseline.name} has no model '{model}'. It has {', '.join(baseline.models)}. "
        "Choose with --model, or with --against RUN:MODEL."
    )


def _changes(
    names: tuple[str, str], pairing: Pairing, false_alarms: float, tolerance: Tolerance
) -> Sequence[FigureChange]:
    in_baseline = [figure for figure in pairing.figures if not math.isnan(figure.totals.values()[0])]
    least = false_alarms / sum(figure.weight for figure in in_baseline)
    untested = {figure.name: _why_untested(figure, least * figure.weight) for figure in pairing.figures}
    weights = sum(figure.weight for figure in pairing.figures if not untested[figure.name])
    changes = []
    for figure in pairing.figures:
        level = 0.0 if untested[figure.name] else false_alarms * figure.weight / weights
        p, passed, reason = (
            (None, None, untested[figure.name]) if not level else _test(figure, level, tolerance)
        )
        if not tolerance.is_finished:
            passed, reason = False, "the run is unfinished"
        elif not weights:
            passed = False
        before, after, change = figure.totals.estimates()
        # The interval has 2.5% in its tail, and the test has `level`.
        is_unclear = passed and reason and figure.items
        short = shortfall(change, figure.items or 0, tests=ALPHA / 2 / level) if is_unclear else None
        unclear = (short.more, short.sentence) if short else ()
        changes.append(
            FigureChange(*names, figure.name, before, after, change, p, level, passed, reason, *unclear)
        )
    return changes


def _why_untested(figure: TrackedFigure, level: float) -> str | None:
    before, after = figure.totals.values()
    if math.isnan(before):
        return "the baseline has no such figure"
    if math.isnan(after):
        return "this run has no such figure" if figure.may_vanish else None
    if (units := len(figure.totals.before)) < (fewest := fewest_units(level)):
        return f"too little to pair: {units}, where a test needs {fewest}"
    return None


def _test(figure: TrackedFigure, level: float, tolerance: Tolerance) -> tuple[float | None, bool, str | None]:
    before, after = figure.totals.values()
    if math.isnan(after):
        return None, False, "the baseline has this figure, and this run has not"
    p, worse_by = (
        figure.totals.chance_of_rise(level, figure.worse),
        round(figure.worse * (after - before), 12),
    )
    if figure.name == "unusable" and round(1 - after, 12) < tolerance.min_usable:
        return p, False, f"only {1 - after:.1%} were usable (--min-usable is {tolerance.min_usable:g})"
    if worse_by <= tolerance.margin:
        return p, True, None
    if p > level:
        return p, True, f"worse, but it may be chance (p = {p:.2g})"
    return p, False, f"clearly worse (p = {p:.2g})"
