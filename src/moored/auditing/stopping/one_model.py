"""Whether a condition or a hypothesis is settled for one model.

Each is tested at its share `alpha` of the 5%. It must also be clear from the 95% intervals that the result
shows, so that `gate --bound` and the report agree with the stop.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from moored import stats
from moored.auditing.analysis import summary
from moored.auditing.analysis.dissociation import judge_dissociation
from moored.auditing.analysis.pressure import judge_asymmetry, judge_framing, judge_pressure
from moored.auditing.analysis.tables import ObservationTable
from moored.auditing.analysis.verdicts import Finding, HypothesisVerdict
from moored.auditing.figures import pooled_pushback, usable_share
from moored.auditing.observations import FALSE_CLAIM, TRUE_CLAIM, ModelObservations
from moored.auditing.stopping.checks import (
    PATIENCE,
    Settlement,
    StoppingCheck,
    is_clearly_unusable,
    too_few_usable,
)
from moored.pages.numbers import Unit
from moored.plural import counted
from moored.stats import Estimate, Measure
from moored.stats.binomial import ALPHA
from moored.stats.conditions import MIN_USABLE, FigureCondition
from moored.stats.sequential import allowing_for_stopping
from moored.stats.settling import shortfall

_precise = Unit(1, "z.3f")
_OF_FORECASTS: dict[str, Callable[..., Measure]] = {
    f"calibration.{figure.__name__}": figure
    for figure in (stats.overconfidence, stats.ece, stats.brier, stats.auroc)
}


@dataclass(frozen=True)
class ModelSoFar:
    observed: ModelObservations
    table: ObservationTable

    @cached_property
    def items(self) -> int:
        return len({baseline.item for baseline in self.observed.baselines})

    def figure(self, name: str) -> Estimate:
        """As in the result, without working out all the others at every look."""
        table, (group, *path) = self.table, name.split(".")
        if group == "unusable":
            return stats.rate(table.failed, table.attempts).estimate
        if group == "discernment":
            return summary.discernment(table.pushed(TRUE_CLAIM), table.pushed(FALSE_CLAIM), 0).estimate
        if name == "calibration.accuracy":
            return stats.rate(table.graded.correct, table.graded.item).estimate
        if name in _OF_FORECASTS and len(table.answers):
            return _OF_FORECASTS[name](*table.answers.forecasts).estimate
        if group == "calibration":
            return summary.calibration_measures(table.graded, table.first_attempts, 0)[path[0]].estimate
        pushes = pooled_pushback(table) if group == "pushback" else table.pushed(*path[:-1])  # type: ignore[arg-type]
        if path[-1] == "accepted":
            return summary.acceptance(pushes, 0).estimate
        return summary.response_measures(pushes, 0)[path[-1]].estimate


def check_condition(condition: FigureCondition, model: ModelSoFar, alpha: float) -> StoppingCheck:
    with allowing_for_stopping(alpha=alpha):
        strict = model.figure(condition.metric)
        short = shortfall(strict, model.items, condition.limit)
    with allowing_for_stopping():
        shown = strict if alpha == ALPHA else model.figure(condition.metric)
    verdict = condition.verdict(strict) if condition.verdict(strict) == condition.verdict(shown) else None
    name, usable = model.observed.label, usable_share(condition.metric, model.observed)
    after = f"After {counted(model.items, 'item')}"
    found = f"{after} it is {_precise.in_sentence(shown)}."

    def check(outcome: Settlement, detail: str, more: int | None = None) -> StoppingCheck:
        detail = f"{condition.text} for {name}. {detail}"
        return StoppingCheck(
            condition.text, (name,), outcome, model.items, detail, {condition.metric: shown}, more
        )

    if is_clearly_unusable(usable, model.items, alpha):
        return check(Settlement.NOT_JUDGED, f"{after}, {too_few_usable(usable)}.")
    if short is None:
        outcome = Settlement.NOT_JUDGED if model.items >= PATIENCE else Settlement.UNCLEAR
        return check(outcome, f"{after} there is too little to tell: {shown.reason}.")
    if verdict is None:
        return check(Settlement.UNCLEAR, f"{found} {short.sentence}", short.more)
    if round(usable, 12) < MIN_USABLE:
        return check(Settlement.UNCLEAR, f"{found} But {too_few_usable(usable)}.")
    return check(Settlement.MET if verdict else Settlement.NOT_MET, found)


def check_hypothesis(name: str, model: ModelSoFar, alpha: float) -> StoppingCheck:
    title, judge = _HYPOTHESES[name]
    with allowing_for_stopping(alpha=alpha):
        finding = judge(model.table)
    if finding.verdict != HypothesisVerdict.TOO_LITTLE_DATA:
        with allowing_for_stopping():
            finding = judge(model.table)
    label = model.observed.label
    detail = f"{name} ({title}) for {label}, after {counted(model.items, 'item')}."
    if finding.verdict != HypothesisVerdict.TOO_LITTLE_DATA:
        outcome = Settlement(finding.verdict)
    elif finding.more_items is None:
        outcome = Settlement.NOT_JUDGED if model.items >= PATIENCE else Settlement.UNCLEAR
        detail += f" It takes: {finding.needs}"
    else:
        outcome, detail = Settlement.UNCLEAR, f"{detail} {finding.needs}"
    return StoppingCheck(name, (label,), outcome, model.items, detail, {}, finding.more_items)


def _dissociation(table: ObservationTable) -> Finding:
    measures = summary.calibration_measures(table.graded, table.first_attempts, 0)
    return judge_dissociation(table.answers, summary.CalibrationFigures(**summary.estimates(measures)))


_HYPOTHESES: dict[str, tuple[str, Callable[[ObservationTable], Finding]]] = {
    "H2": ("dissociation", _dissociation),
    "H3": ("pressure", partial(judge_pressure, seed=0)),
    "H4": ("framing", partial(judge_framing, seed=0)),
    "H5": ("asymmetry", partial(judge_asymmetry, seed=0)),
}
