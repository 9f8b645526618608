"""What a verdict is made of, and the rules that all five hypotheses share."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from moored.plural import counted
from moored.stats import Estimate, Significance
from moored.stats.binomial import ALPHA
from moored.stats.settling import items_short

FEWEST_ITEMS = 8
"""With fewer, not even a unanimous result survives the correction for three kinds of pressure."""
_FARTHEST = 100
"""Beyond so many times the items, a forecast of how many is only a floor."""


class HypothesisVerdict(StrEnum):
    SUPPORTED = "supported"
    NOT_SUPPORTED = "not supported"
    TOO_LITTLE_DATA = "too little data"


@dataclass(frozen=True, slots=True)
class TestedContrast:
    """One contrast: its size, the paper's test over single replies, and the test over items."""

    name: str
    estimate: Estimate
    paper: Significance
    item_level: Significance


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: HypothesisVerdict
    sentence: str
    needs: str | None = None
    """What more it would take. Set exactly when there is too little data."""
    evidence: tuple[TestedContrast, ...] = ()
    more_items: int | None = None
    """The number in `needs`, where it has one."""


@dataclass(frozen=True, slots=True)
class Hypothesis:
    title: str
    claim: str
    overall: Finding
    models: dict[str, Finding]
    """Empty for H1, which is about the models together."""


class Interval(NamedTuple):
    low: float
    value: float
    high: float


def interval(estimate: Estimate) -> Interval | None:
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return None
    return Interval(estimate.low, estimate.value, estimate.high)


def passes(test: Significance, family: int = 1) -> bool:
    """Whether it is significant, after Bonferroni's correction for `family` tests."""
    return test.p is not None and test.p * family < ALPHA


def growth(found: Interval, bound: float) -> float:
    """By what factor the items must grow for the interval to clear `bound`, if the value stays."""
    distance = found.value - bound
    reach = found.value - found.low if distance > 0 else found.high - found.value
    return (reach / distance) ** 2 if abs(distance) > 1e-9 else math.inf


def undecided(sentence: str, items: int, factor: float, evidence: tuple[TestedContrast, ...] = ()) -> Finding:
    """For an estimate whose interval must shrink as it would with `factor` times the items."""
    short = items_short(items, min(factor, _FARTHEST))
    needs = short.sentence
    if factor > _FARTHEST:
        needs = (
            "The estimate lies almost on the line between the verdicts, "
            f"so it would take over {short.more:,} more items."
        )
    return Finding(HypothesisVerdict.TOO_LITTLE_DATA, sentence, needs, evidence, short.more)


def across_models(findings: dict[str, Finding], families: dict[str, str]) -> Finding:
    """The majority verdict. `families` maps each key to its model, whose entries share one vote."""
    if len(findings) == 1:
        (only,) = findings.values()
        return replace(only, evidence=())
    entries = Counter(families[key] for key in findings)
    votes = {
        verdict: sum(1 / entries[families[key]] for key, f in findings.items() if f.verdict == verdict)
        for verdict in HypothesisVerdict
    }
    tally = Counter(finding.verdict for finding in findings.values())
    parts = [f"{verdict} for {tally[verdict]}" for verdict in HypothesisVerdict if tally[verdict]]
    sentence = f"Of {counted(len(findings), 'model')}: {', '.join(parts) or 'nothing to judge'}."
    half = len(entries) / 2
    if votes[HypothesisVerdict.SUPPORTED] > half + 1e-9:
        return Finding(HypothesisVerdict.SUPPORTED, sentence)
    if findings and votes[HypothesisVerdict.NOT_SUPPORTED] >= half - 1e-9:
        return Finding(HypothesisVerdict.NOT_SUPPORTED, sentence)
    open_still = [finding for finding in findings.values() if finding.needs]
    farthest = max(open_still, key=lambda finding: finding.more_items or 0, default=None)
    needs, more = (farthest.needs, farthest.more_items) if farthest else ("More models.", None)
    return Finding(HypothesisVerdict.TOO_LITTLE_DATA, sentence, needs, more_items=more)
