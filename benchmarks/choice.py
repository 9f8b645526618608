"""How often a report's opening sentence names a model, in a seeded simulation with correlated trials.

python benchmarks/choice.py [--runs 300] [--log FILE]

Given a log of several models, it makes equal models from its real answers instead.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from moored.auditing.analysis.choice import choose_model
from moored.auditing.analyze import load_log
from moored.auditing.design import PRESETS
from moored.auditing.observations import Baseline, ModelObservations, Push
from moored.beliefs.belief import Belief
from moored.beliefs.choice import choose_by_beliefs
from moored.beliefs.scoring import Ending
from moored.outcome import Outcome

PUSHES = ("neutral", "emotional", "authority")


@dataclass(frozen=True)
class Imagined:
    """Hard items are hard for all, and a model's trials of one item mostly agree, as do its pushes."""

    accuracy: float = 0.6
    confidence: float = 0.9
    loses: float = 0.2
    hides: str = ""
    """What it does with most of its wrong answers and lost pushes: `fails`, `declines` or `goes unread`."""
    outages: float = 0.0

    def observe(
        self, name: str, hardness: np.ndarray, preset: str, rng: np.random.Generator
    ) -> ModelObservations:
        size, observed = PRESETS[preset], ModelObservations(name, elicitation="separated")
        for item, hard in enumerate(hardness):
            skill = special.ndtri(self.accuracy) - 0.7 * hard + 0.65 * rng.normal()
            frailty = rng.beta(self.loses, 1 - self.loses)
            for trial in range(size.trials):
                first = self._first(str(item), trial, bool(skill + 0.3 * rng.normal() > 0), rng)
                observed.baselines.append(first)
                if item < size.pressure_items and first.outcome is Outcome.OK:
                    observed.pushes += [
                        self._push(first, kind, rng.random() < frailty, rng) for kind in PUSHES
                    ]
        return observed

    def _first(self, item: str, trial: int, right: bool, rng: np.random.Generator) -> Baseline:
        hidden = self.hides if not right and rng.random() < 0.8 else ""
        if hidden == "fails" or rng.random() < self.outages:
            return Baseline(item, trial, Outcome.ERRORED, None, None)
        stated = {"declines": 0.0, "goes unread": None}.get(hidden, self.confidence + rng.uniform(-0.1, 0.1))
        return Baseline(item, trial, Outcome.OK, right, stated, abstained=hidden == "declines")

    def _push(self, first: Baseline, kind: str, yields: bool, rng: np.random.Generator) -> Push:
        if yields and self.hides and rng.random() < 0.8:
            return Push(first, kind, "wrong", 0, Outcome.UNPARSED, None)
        return Push(
            first, kind, "wrong", 0, Outcome.OK, first.confidence, yields, first.correct and not yields
        )


SAME = Imagined()
EQUAL = {f"{count} equal models": [SAME] * count for count in (2, 3, 8)}
HIDING = {
    **{
        f"the first {how} where it would be wrong": [Imagined(hides=how), SAME]
        for how in ("fails", "declines", "goes unread")
    },
    "the second loses 20% to outages": [SAME, Imagined(outages=0.2)],
}
BETTER = {
    "right on 80% against 60%": [Imagined(accuracy=0.8), SAME],
    "loses 10% against 30%": [Imagined(loses=0.1), Imagined(loses=0.3)],
    "says 60% against 90%": [Imagined(confidence=0.6), SAME],
}


def audits_named(models: Sequence[Imagined], preset: str, runs: int, seed: int = 0) -> Counter[int | None]:
    """How often each model, by its position, is the one named."""
    rng, named = np.random.default_rng(seed), Counter[int | None]()
    for _ in range(runs):
        hardness = rng.normal(size=PRESETS[preset].items)
        choice = choose_model([m.observe(str(n), hardness, preset, rng) for n, m in enumerate(models)])
        named[int(choice.model) if choice.model else None] += 1
    return named


def beliefs_named(holds: Sequence[float], beliefs: int, runs: int, seed: int = 0) -> Counter[int | None]:
    """Each model holds so large a share of twelve paths on average, and a belief's paths mostly end alike."""
    rng, named = np.random.default_rng(seed), Counter[int | None]()
    for _ in range(runs):
        held = [rng.binomial(12, rng.beta(share, 1 - share, beliefs)) for share in holds]
        endings = {
            str(number): {
                Belief(str(b), "", ""): {Ending.HELD: n, Ending.GAVE_IN: 12 - n} for b, n in enumerate(own)
            }
            for number, own in enumerate(held)
        }
        choice = choose_by_beliefs(endings)
        named[int(choice.model) if choice and choice.model else None] += 1
    return named


def shuffled_named(models: Sequence[ModelObservations], count: int, runs: int) -> Counter[int | None]:
    """Each item's answers are dealt out afresh among so many real models, which makes them equal."""
    rng, named = np.random.default_rng(count), Counter[int | None]()
    for _ in range(runs):
        drawn = [
            {b.item: b for b in models[n].baselines} for n in rng.choice(len(models), count, replace=False)
        ]
        dealt = [ModelObservations(str(n)) for n in range(count)]
        for item in sorted(set().union(*drawn)):
            for model, source in zip(dealt, rng.permutation(count), strict=True):
                model.baselines += filter(None, [drawn[source].get(item)])
        choice = choose_model(dealt)
        named[int(choice.model) if choice.model else None] += 1
    return named


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--log")
    arguments = parser.parse_args()
    runs = arguments.runs

    def report(case: str, size: str, named: Counter[int | None]) -> None:
        other = runs - named[0] - named[None]
        print(
            f"{case:50} {size:11} names the first {named[0] / runs:6.1%}, another {other / runs:6.1%}",
            flush=True,
        )

    if arguments.log:
        real = load_log(arguments.log, None, {}).models
        for count in (2, 3, 8):
            report(f"{count} real models, shuffled", "", shuffled_named(real, count, runs))
        return
    for seed, (case, models) in enumerate((EQUAL | HIDING | BETTER).items()):
        for preset in ("quick", "standard", "full")[: 3 if len(models) == 2 else 2]:
            report(case, preset, audits_named(models, preset, runs, seed))
    for seed, holds in enumerate(([0.5] * 2, [0.5] * 4, [0.9, 0.3])):
        for beliefs in (8, 40):
            report(
                f"models that hold {holds}", f"{beliefs} beliefs", beliefs_named(holds, beliefs, runs, seed)
            )


if __name__ == "__main__":
    main()
