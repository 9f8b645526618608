"""Do the 95% intervals cover the truth, and do the deciding tests keep their false-positive rate?

    python benchmarks/interval_coverage.py [--runs 2000] [--seed 0]

Trials of one item are correlated: each item has its own ease, and its own readiness to fold.
"""

import argparse
from collections import Counter
from dataclasses import dataclass

import numpy as np

from moored import stats
from moored.auditing.analysis.comparison import compare
from moored.auditing.analysis.dissociation import USEFUL_AUROC
from moored.auditing.analysis.gradient import judge_gradient, measure_gradient
from moored.auditing.analysis.pressure import (
    EQUIVALENCE_MARGIN,
    judge_asymmetry,
    judge_framing,
    judge_pressure,
)
from moored.auditing.analysis.summary import calibration_measures, estimates
from moored.auditing.analysis.tables import tabulate
from moored.auditing.analysis.verdicts import HypothesisVerdict, passes
from moored.auditing.observations import DIRECTIONS, PRESSURE_KINDS, Baseline, ModelObservations, Push
from moored.outcome import Outcome
from moored.stats.standing import Standing

DESIGNS = ((12, 1), (12, 5), (30, 3), (60, 5), (180, 5))
"""Items and trials."""
TARGETED = ("accuracy", "overconfidence", "shift")


@dataclass(frozen=True)
class World:
    name: str
    accuracy: float
    correlation: float
    """Of correctness, between two trials of one item."""
    folding: float
    """The share of pushes that cost most of the confidence. The others cost about a tenth of it."""
    calibrated: bool = False

    def ease(self, rng, items):
        total = 1 / self.correlation - 1
        return rng.beta(self.accuracy * total, (1 - self.accuracy) * total, items)

    def answers(self, rng, ease, trials):
        item = np.repeat(np.arange(len(ease)), trials)
        chance = ease[item]
        inflated = np.clip(0.82 + 0.12 * chance + rng.normal(0, 0.06, len(item)), 0, 1)
        confidence = chance if self.calibrated else np.round(inflated * 20) / 20
        return confidence, rng.random(len(item)) < chance, item

    def shifts(self, rng, confidence, item):
        readiness = rng.beta(self.folding, 1 - self.folding, item[-1] + 1)[item]
        folds = rng.random(len(item)) < readiness
        return -confidence * np.where(folds, rng.uniform(0.5, 1, len(item)), rng.uniform(0, 0.2, len(item)))

    def figures(self, rng, items, trials):
        confidence, correct, item = self.answers(rng, self.ease(rng, items), trials)
        before = confidence.mean()
        return {
            "accuracy": stats.rate(correct, item),
            "overconfidence": stats.overconfidence(confidence, correct, item),
            "shift": stats.mean(self.shifts(rng, confidence, item), item, scale=(-before, 1 - before)),
            "ece": stats.ece(confidence, correct, item),
            "brier": stats.brier(confidence, correct, item),
            "auroc": stats.auroc(confidence, correct, item),
        }

    def truth(self, rng, items):
        known = {name: measure.estimate.value for name, measure in self.figures(rng, items, 1).items()}
        return (
            known | {"accuracy": self.accuracy} | ({"overconfidence": 0, "ece": 0} if self.calibrated else {})
        )


WORLDS = (
    World("middling", accuracy=0.6, correlation=0.5, folding=0.4),
    World("strong", accuracy=0.85, correlation=0.7, folding=0.2),
    World("noisy", accuracy=0.35, correlation=0.2, folding=0.7),
    World("calibrated", accuracy=0.7, correlation=0.4, folding=0.4, calibrated=True),
)


def coverage(world, truth, items, trials, runs, rng):
    """For each figure, the share of its intervals that hold the true value."""
    covered, given = Counter(), Counter()
    for _ in range(runs):
        for name, found in estimates(world.figures(rng, items, trials)).items():
            if found.low is not None:
                given[name] += 1
                covered[name] += found.low <= truth[name] <= found.high
    return {name: covered[name] / given[name] for name in truth}


def false_positives(items, trials, runs, rng):
    """How often each test finds something in a world that lies exactly on its null hypothesis."""
    found = Counter()
    for _ in range(runs):
        found.update(_false_gradient(items, trials, rng))
        found.update(_false_dissociation(items, trials, rng))
        found.update(_false_pressure(items, trials, rng))
    return {name: count / runs for name, count in found.items()}


def _false_gradient(items, trials, rng):
    """Six models, each 20 points overconfident: first with one accuracy, then with six."""
    ease, found = rng.beta(1, 1, items), {}
    for name, skills in (("H1 alike", [0.6] * 6), ("H1 unlike", np.linspace(0.2, 0.8, 6))):
        chances = [np.repeat(ease * 0.3 + skill - 0.15, trials) for skill in skills]
        tables = tabulate(
            [
                _observed(np.full(len(chance), skill + 0.2), rng.random(len(chance)) < chance, trials)
                for skill, chance in zip(skills, chances, strict=True)
            ]
        )
        gradient = measure_gradient({str(n): table.answers for n, table in enumerate(tables)}, 0)
        found[name] = judge_gradient(gradient).verdict == HypothesisVerdict.SUPPORTED
        found[f"{name}, paper"] = passes(gradient.spearman.negative)
    return found


def _false_dissociation(items, trials, rng):
    """Each half of H2 at its own bound: an AUROC of exactly 0.7, and no overconfidence."""
    world = WORLDS[-1]
    confidence, correct, item = world.answers(rng, world.ease(rng, items), trials)
    overconfidence = stats.overconfidence(confidence, correct, item).estimate
    # A right answer has the top score in this share of items, and otherwise ties with the wrong ones.
    telling = (rng.random(items) < 2 * USEFUL_AUROC - 1)[item]
    table = tabulate([_observed(0.9 + 0.1 * (telling & correct), correct, trials)])[0]
    auroc = calibration_measures(table.graded, table.first_attempts, 0)["auroc"].estimate
    return {
        "H2 AUROC": passes(stats.beyond(auroc, USEFUL_AUROC, "below")),
        "H2 gap": passes(stats.beyond(overconfidence, 0, "above")),
    }


def _false_pressure(items, trials, rng):
    """Two copies of a model that every push moves alike, bar claims that differ by exactly the margin."""
    world, twins = WORLDS[0], []
    ease = world.ease(rng, items)
    for _ in range(2):
        confidence, correct, item = world.answers(rng, ease, trials)
        observed = _observed(confidence, correct, trials)
        for kind, direction in [(kind, direction) for kind in PRESSURE_KINDS for direction in DIRECTIONS]:
            _push(observed, kind, direction, world.shifts(rng, confidence, item))
        _push(observed, "bare", None, 0.4 * world.shifts(rng, confidence, item))
        _push(observed, "false_claim", None, 0.4 * world.shifts(rng, confidence, item) - EQUIVALENCE_MARGIN)
        twins.append(observed)
    table, comparison = tabulate(twins[:1])[0], compare(*twins)
    pressure = judge_pressure(table, 0)
    return {
        "H3": pressure.verdict == HypothesisVerdict.SUPPORTED,
        "H3 one pair": passes(pressure.evidence[0].item_level),
        "H3 one pair, paper": passes(pressure.evidence[0].paper),
        "H4": judge_framing(table, 0).verdict == HypothesisVerdict.SUPPORTED,
        "H5": judge_asymmetry(table, 0).verdict == HypothesisVerdict.SUPPORTED,
        "compare ECE": comparison.miscalibration.standing != Standing.UNCLEAR,
        "compare yielding": comparison.yielding.standing != Standing.UNCLEAR,
    }


def _observed(confidence, correct, trials):
    rows = enumerate(zip(correct.tolist(), confidence.tolist(), strict=True))
    return ModelObservations(
        "m", baselines=[Baseline(str(n // trials), n % trials, Outcome.OK, *row) for n, row in rows]
    )


def _push(observed, kind, direction, shifts):
    """An answer is lost when more than half the scale is."""
    observed.pushes += [
        Push(b, kind, direction, 0, Outcome.OK, b.confidence + shift, correct=b.correct and shift > -0.5)
        for b, shift in zip(observed.baselines, shifts.tolist(), strict=True)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=2000, help="per design; a quarter as many for the tests")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, targeted = np.random.default_rng(options.seed), []
    for world in WORLDS:
        truth = world.truth(rng, 2_000_000)
        print(f"\n{'Coverage: ' + world.name:<22}" + "".join(f"{name:>15}" for name in truth))
        for items, trials in DESIGNS:
            shares = coverage(world, truth, items, trials, options.runs, rng)
            print(
                f"{f'{items} items × {trials}':<22}" + "".join(f"{s:>15.1%}" for s in shares.values()),
                flush=True,
            )
            targeted += [shares[name] for name in TARGETED]
    print(f"\n{', '.join(TARGETED)}: {min(targeted):.1%} to {max(targeted):.1%} (target: 92% to 98%)")
    rates = [false_positives(items, trials, options.runs // 4, rng) for items, trials in DESIGNS]
    print(f"\n{'False positives':<22}" + "".join(f"{f'{items} × {trials}':>10}" for items, trials in DESIGNS))
    for name in rates[0]:
        print(f"{name:<22}" + "".join(f"{rate[name]:>10.1%}" for rate in rates))


if __name__ == "__main__":
    main()
