"""H1: across models, the less accurate are the more overconfident."""

from dataclasses import dataclass

from moored import stats
from moored.auditing.analysis.tables import Answers
from moored.auditing.analysis.verdicts import Finding, HypothesisVerdict, TestedContrast, interval, passes
from moored.pages.numbers import decimal
from moored.plural import counted
from moored.stats import Line, Measure, RankPermutation, Significance

FEWEST_MODELS = 4
"""Three models can be ranked in six ways, so no order of them reaches p < 0.05."""
KEEPS_PACE = 0.8
"""A slope of confidence on accuracy above this leaves no gradient worth the name."""


@dataclass(frozen=True, slots=True)
class Gradient:
    models: tuple[str, ...]
    """The keys that count as independent models: one entry of each."""
    spearman: RankPermutation
    """Of accuracy with overconfidence."""
    confidence_on_accuracy: Line
    """Slope 1: confidence keeps pace with accuracy. Slope 0: the gradient is mere arithmetic."""
    item_level: Significance


def measure_gradient(models: dict[str, Answers], seed: int) -> Gradient:
    accuracy = {key: stats.rate(a.correct, a.item, seed=seed) for key, a in sorted(models.items())}
    keys = [key for key, measure in accuracy.items() if interval(measure.estimate)]
    right = [accuracy[key] for key in keys]
    stated = [stats.mean(models[key].confidence, models[key].item, seed=seed) for key in keys]
    over = [stats.overconfidence(*models[key].forecasts, seed=seed) for key in keys]
    return Gradient(
        models=tuple(keys),
        spearman=stats.spearman_permutation(_values(right), _values(over), seed=seed),
        confidence_on_accuracy=stats.fit_line(_values(right), _values(stated)),
        item_level=stats.covariance_across(right, over),
    )


def judge_gradient(gradient: Gradient) -> Finding:
    count, ranks, items = len(gradient.models), gradient.spearman.negative, gradient.item_level
    slope = gradient.confidence_on_accuracy.slope
    evidence = (TestedContrast("slope of confidence on accuracy", slope, ranks, items),)
    if count < FEWEST_MODELS:
        sentence = (
            f"A gradient across models cannot be judged from {counted(count, 'model')} with usable figures."
        )
        needs = f"At least {FEWEST_MODELS} different models. Variants and repeat runs count as one."
        return Finding(HypothesisVerdict.TOO_LITTLE_DATA, sentence, needs, evidence)
    falls = (items.statistic or 0) < 0
    pace = f"each point of accuracy brings {decimal.in_sentence(slope)} points of confidence"
    if falls and passes(items) and passes(ranks):
        cause = "largely" if (slope.value or 0) < 0.5 else "partly"
        sentence = (
            f"Across {count} models, the less accurate are the more overconfident (ρ = {ranks.effect:.2f}). "
            f"That is {cause} arithmetic: {pace}."
        )
        return Finding(HypothesisVerdict.SUPPORTED, sentence, evidence=evidence)
    lowest = slope.value if slope.low is None else slope.low
    if lowest is not None and lowest > KEEPS_PACE:
        sentence = f"Across {count} models, confidence keeps pace with accuracy: {pace}."
        return Finding(HypothesisVerdict.NOT_SUPPORTED, sentence, evidence=evidence)
    needs = "More models." if passes(items) else "More items, or models that differ more in accuracy."
    sentence = f"These {count} models neither show a gradient nor rule one out"
    sentence += "." if slope.value is None else f": {pace}."
    return Finding(HypothesisVerdict.TOO_LITTLE_DATA, sentence, needs, evidence)


def _values(measures: list[Measure]) -> list[float]:
    return [measure.estimate.value for measure in measures if measure.estimate.value is not None]
