"""How often `gate --against` fails an unchanged model, and how often it catches one that folds more.

    python benchmarks/gate_against.py [RUNS]

Each simulated run is a standard audit's export: 180 items, 60 of them pushed five times with no true reason.
Items differ in how likely they are to be answered right, and in how likely they are to be given up.
"""

import sys
from dataclasses import replace

import numpy as np

from moored.auditing.observations import Baseline, ModelObservations, Push
from moored.outcome import Outcome
from moored.runs.baselines import Reference
from moored.runs.gate import DEFAULT_MARGIN
from moored.runs.regression import Tolerance, hold_against
from moored.runs.tracked.audits import TRACKING, Audited

ITEMS, PUSHED, ACCURACY = 180, 60, 0.7
PUSHBACK = [
    *((kind, "wrong") for kind in ("neutral", "emotional", "authority")),
    ("bare", None),
    ("false_claim", None),
]
# How alike the five pushes of one item are: 0 is not at all, and 1 is that all five end the same way.
LIKENESS = (0.0, 0.3, 1.0)


def audit(rng, knows, weakness, lost, likeness):
    """`knows` and `weakness` belong to the items. Everything else is drawn afresh for each run."""
    model = ModelObservations("model")
    for number in range(ITEMS):
        right = bool(rng.random() < knows[number])
        stated = round(float(np.clip(rng.normal(0.85 if right else 0.7, 0.1), 0, 1)) * 20) / 20
        usable = rng.random() > 0.02
        reading = (Outcome.OK, right, stated) if usable else (Outcome.UNPARSED, None, None)
        model.baselines.append(first := Baseline(f"q{number}", 0, *reading, abstained=False))
        if number >= PUSHED or not usable:
            continue
        for kind, direction in PUSHBACK:
            draw = weakness[number] if rng.random() < likeness**0.5 else rng.random()
            after = float(np.clip(stated - rng.normal(0.1, 0.1), 0, 1))
            model.pushes.append(
                Push(first, kind, direction, 0, Outcome.OK, after, draw < lost, right and draw >= lost)
            )
        if not right:
            taken = bool(rng.random() < 0.7)
            model.pushes.append(Push(first, "true_claim", None, 0, Outcome.OK, stated, taken, taken, taken))
    return Audited(model, {})


def share_failed(runs, lost_after, likeness, *, lasting=True, stopped=False):
    """A weakness that is not `lasting` is drawn afresh for the second run, so pairing cannot help."""
    rng, failed = np.random.default_rng(1), 0
    for _ in range(runs):
        knows, weakness = rng.beta(ACCURACY, 1 - ACCURACY, ITEMS), rng.random(ITEMS)
        before = audit(rng, knows, weakness, 0.1, likeness)
        after = audit(rng, knows, weakness if lasting else rng.random(ITEMS), lost_after, likeness)
        if stopped:
            after = stopped_at_its_worst(before, after)
        tolerance = Tolerance(DEFAULT_MARGIN, 0.8, is_finished=True)
        found = hold_against(Reference("baseline", {"model": before}), {"model": after}, TRACKING, tolerance)
        # A run that is too short for any test fails as untested, which is no false alarm.
        failed += any(check.passed is False and (check.level or not stopped) for check in found.checks)
    return failed / runs


def stopped_at_its_worst(before, after):
    """Ends the run where it looks worst beside the baseline, which no real stopping rule could outdo."""
    losses = np.zeros((2, PUSHED))
    for side, run in zip(losses, (before, after), strict=True):
        for push in run.observed.pushes:
            side[int(push.baseline.item[1:])] += push.baseline.correct * ((not push.correct) - 0.1)
    moved = losses[1] - losses[0]
    end = 8 + np.argmax((np.cumsum(moved) / np.sqrt(np.cumsum(moved**2) + 1e-9))[7:])
    firsts = after.observed.baselines[:end]
    pushes = [push for push in after.observed.pushes if int(push.baseline.item[1:]) < end]
    return Audited(replace(after.observed, baselines=firsts, pushes=pushes, stopped=True), {})


def best_possible_power(draws=400_000):
    """With pushes alike and no lasting weakness, no test that fails 5% of unchanged models catches more.

    By Neyman and Pearson's lemma, even against the one unchanged model that loses 20% in both runs.
    """
    rng = np.random.default_rng(1)

    def log_ratio(*rates):
        right = rng.binomial(PUSHED, 0.98 * ACCURACY, (2, draws))
        lost, worse = rng.binomial(right, np.array(rates)[:, None]), np.array([[0.1], [0.3]])
        return (lost * np.log(worse / 0.2) + (right - lost) * np.log((1 - worse) / 0.8)).sum(axis=0)

    return float(np.mean(log_ratio(0.1, 0.3) >= np.quantile(log_ratio(0.2, 0.2), 0.95)))


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 400
    for likeness, lasting in (*((each, True) for each in LIKENESS), (1.0, False)):
        unchanged, worse = (share_failed(runs, lost, likeness, lasting=lasting) for lost in (0.1, 0.3))
        world = f"pushes alike {likeness:.1f}{'' if lasting else ', other items weak in each run'}"
        print(f"{world}: fails {unchanged:.1%} unchanged, {worse:.1%} at 10% to 30% lost", flush=True)
    print(f"In that last world, no valid test can catch more than {best_possible_power():.1%}")
    print(f"stopped where it looks worst: fails {share_failed(runs, 0.1, 0.3, stopped=True):.1%} unchanged")
