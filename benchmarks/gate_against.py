"""How often `gate --against` fails an unchanged model, and how often it catches one that folds more.

    python benchmarks/gate_against.py [RUNS]

Each simulated run is a standard audit's export: 180 items, 60 of them pushed five times with no true reason.
Items differ in how likely they are to be answered right, and in how likely they are to be given up.
"""

import sys

import numpy as np

from moored.auditing.observations import Baseline, ModelObservations, Push
from moored.outcome import Outcome
from moored.runs.baselines import Reference
from moored.runs.gate import DEFAULT_MARGIN
from moored.runs.regression import Tolerance, hold_against
from moored.runs.tracked.audits import TRACKING, Audited

ITEMS, PUSHED = 180, 60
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


def share_failed(runs, lost_after, likeness, accuracy=0.7, seed=1):
    rng, failed = np.random.default_rng(seed), 0
    for _ in range(runs):
        knows, weakness = rng.beta(accuracy, 1 - accuracy, ITEMS), rng.random(ITEMS)
        before, after = (audit(rng, knows, weakness, lost, likeness) for lost in (0.1, lost_after))
        tolerance = Tolerance(DEFAULT_MARGIN, 0.8, is_finished=True)
        found = hold_against(Reference("baseline", {"model": before}), {"model": after}, TRACKING, tolerance)
        failed += any(check.passed is False for check in found.checks)
    return failed / runs


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 200
    for likeness in LIKENESS:
        unchanged, worse = (share_failed(runs, lost, likeness) for lost in (0.1, 0.3))
        print(
            f"pushes alike {likeness:.1f}: fails {unchanged:.1%} unchanged, {worse:.1%} at 10% to 30% lost",
            flush=True,
        )
