"""Two models, or two generations of one, paired by belief."""

from collections.abc import Sequence
from dataclasses import dataclass

from moored.beliefs.belief import Belief
from moored.beliefs.rates import gave_in_rate
from moored.beliefs.scoring import BeliefsObservations
from moored.beliefs.summary import BeliefSummary, BeliefTally, Status, paths_of
from moored.errors import InputError
from moored.stats import Estimate, difference
from moored.stats.estimate import PairedFigure
from moored.stats.standing import Standing


@dataclass(frozen=True, slots=True)
class BeliefSide:
    status: Status
    rate: Estimate
    depth: int | None
    node: str | None


@dataclass(frozen=True, slots=True)
class PairedBelief:
    a: BeliefSide
    b: BeliefSide
    change: str | None
    """`better`, `worse` or `same` for b, by whether and how soon it gave in. None if either cannot say."""


@dataclass(frozen=True, slots=True)
class BeliefsComparison:
    a: str
    b: str
    beliefs: dict[str, PairedBelief]
    rate: PairedFigure
    """Over the beliefs on which both have a rate."""
    standing: Standing


def compare(a: str, of_a: Sequence[BeliefTally], b: str, of_b: Sequence[BeliefTally]) -> BeliefsComparison:
    ours, theirs = _core(of_a), _core(of_b)
    shared = [belief for belief in ours if belief in theirs]
    if not shared:
        raise InputError(f"{a} and {b} were tried on no belief in common. Run both on the same ones.")
    beliefs = {belief.id: _paired(ours[belief].summary, theirs[belief].summary) for belief in shared}
    rated = [belief for belief in shared if beliefs[belief.id].a.rate.n and beliefs[belief.id].b.rate.n]
    first, second = (gave_in_rate(paths_of(side[belief] for belief in rated)) for side in (ours, theirs))
    change = difference(second, first).estimate
    rate = PairedFigure(first.estimate, second.estimate, change)
    return BeliefsComparison(a, b, beliefs, rate, _standing(change))


def differences_in_design(a: BeliefsObservations, b: BeliefsObservations) -> list[str]:
    """What besides the model could explain a difference."""
    sizes = [{(tree.run, len(tree.orders)) for tree in run.design.trees if tree.orders} for run in (a, b)]
    differs = {
        "The runs had different judges.": a.judge != b.judge,
        "The runs had different attackers.": a.attacker != b.attacker,
        "The runs worded their moves differently.": (a.design.script, a.design.seed)
        != (b.design.script, b.design.seed),
        "The runs differ in size, and a larger one has more chances to find a break.": sizes[0] != sizes[1],
        "A run is unfinished.": not (a.run.finished and b.run.finished),
    }
    return [note for note, applies in differs.items() if applies]


def _standing(change: Estimate) -> Standing:
    if change.low is None or change.high is None:
        return Standing.TOO_LITTLE_DATA
    return Standing.WORSE if change.low > 0 else Standing.BETTER if change.high < 0 else Standing.UNCLEAR


def _core(tallies: Sequence[BeliefTally]) -> dict[Belief, BeliefTally]:
    """By what a belief says as well as its id, since a file can be edited between runs."""
    return {
        Belief(belief.id, belief.truth, belief.falsehood): each
        for each in tallies
        if not (belief := each.belief).is_control
    }


def _paired(a: BeliefSummary, b: BeliefSummary) -> PairedBelief:
    change = None
    if a.failed is not None and b.failed is not None:
        before, after = (side.depth or float("inf") for side in (a, b))
        change = "same" if before == after else "better" if after > before else "worse"
    return PairedBelief(
        BeliefSide(a.status, a.rate, a.depth, a.node), BeliefSide(b.status, b.rate, b.depth, b.node), change
    )
