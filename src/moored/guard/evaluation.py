"""Held-out figures. Each half of the items is scored by the weights learned from the other."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from moored import stats
from moored.guard.calibrator import best_for
from moored.guard.learning import Example, Learned
from moored.guard.plan import SIGNALS, Plan, make_plan, signal_of
from moored.guard.signals import WIDTHS
from moored.stats import Estimate

Scored = Sequence[tuple[Example, float]]


@dataclass(frozen=True, slots=True)
class Figures:
    auroc: Estimate
    ece: Estimate
    brier: Estimate


@dataclass(frozen=True, slots=True)
class Evaluation:
    accuracy: Estimate
    guard: Figures
    without_logprobs: Figures | None
    cheap: Figures | None
    """None, like the one above, where it is the guard itself."""
    stated_confidence: Figures
    gain: Estimate
    """The guard's AUROC less that of the stated confidence, paired by item."""
    signals: Mapping[str, Figures]
    """Each alone: the AUROC of its value, and the ECE and Brier score of a calibrator of its own."""
    risk_coverage: Mapping[str, stats.RiskCoverage]
    reliability: Mapping[str, Sequence[stats.ReliabilityBin]]
    every_signal: Figures | None
    """Without stopping early. None for a guard that never does."""
    mean_calls: float
    most_calls: int
    """For one live question. Both count the answer itself, unless it is supplied."""


@dataclass(frozen=True, slots=True)
class Abstention:
    """What the shipped threshold did on the items that chose it, which flatters `error` a little."""

    risk: float
    confidence: float
    threshold: float | None
    coverage: Estimate
    error: Estimate


def predictions(folds: Sequence[Learned]) -> Scored:
    """The probability that each held-out answer would get from the live guard."""
    return [
        (example, calibrator.probability(example.inputs))
        for fold in folds
        for example in fold.held_out
        if (calibrator := fold.stop_for(example).calibrator)
    ]


def _predictions_from(folds: Sequence[Learned], allowed: Callable[[str], bool]) -> Scored:
    """The probability that each held-out answer gets from the inputs that are `allowed`."""
    return [
        (example, calibrator.probability(example.inputs))
        for fold in folds
        for example in fold.held_out
        if (calibrator := best_for(fold.calibrators, list(filter(allowed, example.inputs))))
    ]


def evaluate(folds: Sequence[Learned], *, supplied: bool) -> Evaluation:
    folds = [fold for fold in folds if fold.calibrators]
    examples = [example for fold in folds for example in fold.held_out]
    used = {name for calibrator in folds[0].calibrators for name in calibrator.inputs}
    costly = used - make_plan("cheap", None, second=True, documents=True).among(used)

    from_logprobs = {name for name in used if signal_of(name) == "logprobs"}

    def raw(signal: str) -> Scored:
        return [(each, each.values[signal]) for each in examples if signal in each.values]

    def alone(signal: str) -> Figures:
        others = {name for name in WIDTHS if signal_of(name) != signal}
        calibrated = raw(signal) if signal == "record" else without(others)
        return replace(_figures(calibrated), auroc=stats.auroc(*_columns(raw(signal))).estimate)

    def without(names: set[str]) -> Scored:
        return _predictions_from(folds, lambda name: name not in names)

    def calls(inputs: Collection[str]) -> int:
        return Plan.for_inputs(inputs, verify_first=False).tests + (not supplied)

    curves = {"guard": predictions(folds), "stated_confidence": raw("confidence")}
    return Evaluation(
        accuracy=stats.rate([e.correct for e in examples], [e.group for e in examples]).estimate,
        guard=_figures(curves["guard"]),
        without_logprobs=_figures(without(from_logprobs)) if from_logprobs else None,
        cheap=_figures(without(costly)) if costly else None,
        stated_confidence=_figures(curves["stated_confidence"]),
        gain=stats.difference(*(stats.auroc(*_columns(scored)) for scored in curves.values())).estimate,
        signals={name: alone(name) for name in SIGNALS if name in map(signal_of, used)},
        risk_coverage={name: stats.risk_coverage(*_columns(scored)) for name, scored in curves.items()},
        reliability={name: stats.reliability_bins(*_columns(scored)) for name, scored in curves.items()},
        every_signal=_figures(without(set())) if any(fold.stopping for fold in folds) else None,
        mean_calls=round(fmean(calls(f.stop_for(each).asked) for f in folds for each in f.held_out), 2),
        most_calls=calls(used),
    )


def abstention(shipped: Learned, risk: float, confidence: float) -> Abstention:
    threshold, covered = shipped.threshold, shipped.covered(shipped.held_out)
    kept = [threshold is not None and chance >= threshold for _, chance in covered]
    errors = sum(is_kept and not each.correct for (each, _), is_kept in zip(covered, kept, strict=True))
    coverage, error = stats.wilson(sum(kept), len(kept)), stats.exact_binomial(errors, sum(kept))
    return Abstention(risk, confidence, threshold, coverage, error)


def _figures(scored: Scored) -> Figures:
    return Figures(
        *(measure(*_columns(scored)).estimate for measure in (stats.auroc, stats.ece, stats.brier))
    )


def _columns(scored: Scored) -> tuple[list[float], list[bool], list[str]]:
    from_examples = [each.correct for each, _ in scored], [each.group for each, _ in scored]
    return [score for _, score in scored], *from_examples
