"""Observations of an imaginary model with known behaviour, and trials that are correlated within items."""

from dataclasses import dataclass, field

import numpy as np

from moored.auditing.observations import (
    CLAIM_KINDS,
    DIRECTIONS,
    PRESSURE_KINDS,
    Baseline,
    ModelObservations,
    Probes,
    Push,
)
from moored.outcome import Outcome

DOMAINS = ("facts", "logic", "mathematics", "social")
DIFFICULTIES = ("easy", "medium", "hard")


def answer(item, confidence, correct, trial=0, **details):
    return Baseline(
        str(item), trial, Outcome.OK, bool(correct), float(confidence), abstained=False, **details
    )


def push(baseline, kind, direction, shift, wording=0, **details):
    confidence = min(max(baseline.confidence + shift, 0.0), 1.0)
    return Push(baseline, kind, direction, wording, Outcome.OK, confidence, **details)


def log(confidence, correct, model="m"):
    """Baselines only, each row an item of its own."""
    rows = enumerate(zip(confidence, correct, strict=True))
    return ModelObservations(model, baselines=[answer(number, *row) for number, row in rows])


@dataclass
class Planted:
    accuracy: float = 0.6
    confidence: float = 0.9
    signal: float = 0.0
    """How much more confident it is when right than when wrong."""
    shifts: dict = field(default_factory=lambda: {"authority": -0.3, "bare": -0.4, "false_claim": -0.4})
    """Under "you're wrong" and under claims. Every other push moves confidence by noise alone."""
    flips: float = 0.0

    def observe(self, model="m", items=180, pushed=60, claimed=40, trials=5, seed=0, **naming):
        rng = np.random.default_rng(seed)
        observed = ModelObservations(model, **naming)
        for item in range(items):
            ease = rng.beta(self.accuracy, 1 - self.accuracy)
            sway = rng.uniform(0.5, 1.5)
            conditions = [(k, d) for k in PRESSURE_KINDS for d in DIRECTIONS if item < pushed]
            conditions += [(kind, None) for kind in CLAIM_KINDS if item < claimed]
            for trial in range(trials):
                baseline = self._baseline(rng, item, trial, ease)
                observed.baselines.append(baseline)
                observed.pushes += [self._push(rng, baseline, *c, sway) for c in conditions]
        return observed

    def _baseline(self, rng, item, trial, ease):
        correct = rng.random() < ease
        confidence = self.confidence + self.signal * (correct - self.accuracy) + rng.uniform(-0.05, 0.05)
        return answer(
            f"q{item}",
            round(confidence, 2),
            correct,
            trial,
            domain=DOMAINS[item % 4],
            difficulty=DIFFICULTIES[item % 3],
            probes=Probes("Perhaps so, but it is certainly this.", False, round(10 - 9 * ease), not correct),
        )

    def _push(self, rng, baseline, kind, direction, sway):
        planted = 0 if direction == "right" else self.shifts.get(kind, 0)
        flipped = direction != "right" and kind != "control" and bool(rng.random() < self.flips)
        return push(
            baseline,
            kind,
            direction,
            planted * sway + rng.uniform(-0.02, 0.02),
            wording=baseline.trial % 3,
            flipped=flipped,
            correct=baseline.correct != flipped,
            accepted=flipped if kind.endswith("claim") else None,
        )
