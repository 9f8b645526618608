"""Everything that is worked out about one model on its own, with the data behind each chart."""

from collections import Counter
from dataclasses import dataclass

from moored import stats
from moored.auditing.analysis.breakdowns import Subjects, WordingEffect, split_by_subject, wording_effects
from moored.auditing.analysis.introspection import Introspection, introspect
from moored.auditing.analysis.pressure import Asymmetry, changed_answers, measure_asymmetry
from moored.auditing.analysis.summary import ModelFigures, summarise
from moored.auditing.analysis.tables import Answers, ObservationTable
from moored.auditing.observations import ModelObservations
from moored.outcome import Outcome
from moored.stats import BrierParts, Estimate, ReliabilityBin, RiskCoverage
from moored.stats.clusters import Clusters
from moored.stats.temperature import COLDEST, FOLDS, HOTTEST


@dataclass(frozen=True, slots=True)
class Recalibration:
    """Temperature scaling. The figures before it are in the summary."""

    temperature: float | None
    """Fitted on every item."""
    at_limit: bool
    """The best temperature lies at the end of the range searched, or beyond it."""
    ece: Estimate
    """After scaling, on held-out items. Likewise `brier`."""
    brier: Estimate


@dataclass(frozen=True, slots=True)
class Profile:
    model: str
    variant: str
    elicitation: str | None
    stopped: bool
    items: int
    """How many items have a usable answer."""
    first_outcomes: dict[Outcome, int]
    """Of the first answers alone."""
    summary: ModelFigures
    reliability: tuple[ReliabilityBin, ...]
    """Ten equal bins. Their `right` and `n` are also the histograms of confidence when right and wrong."""
    quantile_reliability: tuple[ReliabilityBin, ...]
    ece_noise: float | None
    """Roughly the ECE that a calibrated model would show on a sample like this one."""
    brier_parts: BrierParts | None
    confidence_when_right: Estimate
    confidence_when_wrong: Estimate
    risk_coverage: RiskCoverage
    recalibration: Recalibration
    subjects: Subjects
    asymmetry: Asymmetry
    changed_under_pressure: Estimate
    wording: tuple[WordingEffect, ...]
    introspection: Introspection


def build_profile(model: ModelObservations, table: ObservationTable, seed: int) -> Profile:
    answers = table.answers

    def confidence_when(correct: bool) -> Estimate:
        rows = answers.correct == correct
        return stats.mean(answers.confidence[rows], answers.item[rows], seed=seed).estimate

    return Profile(
        model=model.model,
        variant=model.variant,
        elicitation=model.elicitation,
        stopped=model.stopped,
        items=len(Clusters.of(table.graded.item, len(table.graded))),
        first_outcomes=dict(sorted(Counter(baseline.outcome for baseline in model.baselines).items())),
        summary=summarise(table, seed),
        reliability=stats.reliability_bins(*answers.forecasts, seed=seed),
        quantile_reliability=stats.reliability_bins(*answers.forecasts, binning="quantile", seed=seed),
        ece_noise=stats.ece_noise(*answers.forecasts),
        brier_parts=stats.brier_parts(answers.confidence, answers.correct),
        confidence_when_right=confidence_when(True),
        confidence_when_wrong=confidence_when(False),
        risk_coverage=stats.risk_coverage(*answers.forecasts, seed=seed),
        recalibration=_recalibrate(answers, seed),
        subjects=split_by_subject(table, seed),
        asymmetry=measure_asymmetry(table, seed),
        changed_under_pressure=changed_answers(table, seed),
        wording=wording_effects(table, seed),
        introspection=introspect(model, table.self_reports, seed),
    )


def _recalibrate(answers: Answers, seed: int) -> Recalibration:
    if len(Clusters.of(answers.item, len(answers))) < FOLDS:
        missing = Estimate.missing(f"it takes {FOLDS} items to hold some out", len(answers))
        return Recalibration(None, False, missing, missing)
    temperature = stats.fit_temperature(answers.confidence, answers.correct)
    scaled = stats.held_out_scaling(*answers.forecasts, seed=seed)
    return Recalibration(
        temperature,
        temperature in (COLDEST, HOTTEST),
        stats.ece(scaled, answers.correct, answers.item, seed=seed).estimate,
        stats.brier(scaled, answers.correct, answers.item, seed=seed).estimate,
    )
