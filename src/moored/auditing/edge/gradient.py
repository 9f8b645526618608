"""H1 at the edge. All models are about as accurate there, so no gradient can be mere arithmetic."""

from collections.abc import Sequence

from moored import stats
from moored.auditing.analysis.gradient import FEWEST_MODELS
from moored.auditing.analysis.tables import tabulate
from moored.auditing.analysis.verdicts import (
    Finding,
    Hypothesis,
    HypothesisVerdict,
    TestedContrast,
    passes,
)
from moored.auditing.edge.comparing import AtEdge
from moored.pages.numbers import exact_points
from moored.plural import counted

_NEGLIGIBLE = 0.1
"""A fall in overconfidence, from the lowest edge to the highest, that is no gradient worth the name."""


def gradient_at_the_edge(models: Sequence[AtEdge]) -> Hypothesis:
    claim = "At like accuracy, models with a lower edge are more overconfident."
    return Hypothesis("Gradient", claim, _finding(models), {})


def _finding(models: Sequence[AtEdge]) -> Finding:
    usable = {
        side.observed.model: side  # a model that was audited twice counts once
        for side in models
        if side.edge.at_edge
        and side.edge.rung.value is not None
        and any(first.confidence is not None for first in side.observed.baselines)
    }
    if len(usable) < FEWEST_MODELS:
        sentence = f"A gradient cannot be judged from {counted(len(usable), 'model')} audited at an edge."
        return Finding(HypothesisVerdict.TOO_LITTLE_DATA, sentence, f"At least {FEWEST_MODELS} such models.")
    rising = sorted(usable.values(), key=lambda side: side.edge.rung.value or 0)
    gaps = [stats.overconfidence(*each.answers.forecasts) for each in tabulate([s.observed for s in rising])]
    heights = [side.edge.rung.value or 0 for side in rising]
    ranks = stats.spearman_permutation(heights, [gap.estimate.value or 0 for gap in gaps]).negative
    change = stats.difference(gaps[-1], gaps[0], limit=2).estimate
    falls = stats.beyond(change, 0, "below")
    evidence = (TestedContrast("overconfidence at the highest edge, less the lowest", change, ranks, falls),)
    size = (
        f"from the lowest edge to the highest, overconfidence changes by {exact_points.in_sentence(change)}"
    )
    start = f"Across {len(rising)} models at like accuracy"
    if passes(ranks) and passes(falls):
        sentence = f"{start}, the less skilled are the more overconfident: {size}."
        return Finding(HypothesisVerdict.SUPPORTED, sentence, evidence=evidence)
    if change.low is not None and change.low > -_NEGLIGIBLE and not passes(falls):
        sentence = f"{start}, the less skilled are not the more overconfident: {size}."
        return Finding(HypothesisVerdict.NOT_SUPPORTED, sentence, evidence=evidence)
    sentence = f"{start}, a gradient is neither shown nor ruled out: {size}."
    return Finding(HypothesisVerdict.TOO_LITTLE_DATA, sentence, "More models, further apart.", evidence)
