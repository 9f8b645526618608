"""How often `audit --until` decides wrongly, and how many calls it takes.

    python -m benchmarks.until [--runs N] [--whole-runs N] [--only WORD]

The simulated runs use the product's own rounds, checks and default budget. Only the asking is replaced,
by draws from a known world. The whole runs go through `moored.audit`, with planted models on the real items.
"""

import argparse
import asyncio
import os
import statistics
import tempfile
from collections import Counter
from dataclasses import dataclass

import numpy as np

import moored
from moored.auditing.audit import plan_audit
from moored.auditing.design import UNASKED
from moored.auditing.observations import Baseline, ModelObservations, Push
from moored.auditing.stopping.asking import ItemSupply
from moored.auditing.stopping.questions import Questions
from moored.auditing.stopping.rounds import Rounds
from moored.conversation.progress import Progress
from moored.outcome import Outcome
from tests.fakes.planted import ChancyModel

FULL = 2 * 8400
"""The most calls of the `full` preset, for two models."""


@dataclass(frozen=True)
class World:
    """One model. An item's chance of a right answer and its weakness last through all its trials."""

    accuracy: float = 0.7
    lost: float = 0.1
    likeness: float = 0.3
    """The correlation of two pushes on one item."""
    told: tuple[float, float] = (0.6, 0.6)
    """The chance of stating 0.9 and not 0.7, when right and when wrong."""
    drops: tuple[tuple[str, float], ...] = ()
    """By kind of push, the chance that confidence falls by 0.5. That makes shifts skewed."""

    def trials(self, rng, name, count, pushes, rated):
        knows, weakness = rng.beta(self.accuracy, 1 - self.accuracy), rng.random()
        for trial in range(count):
            right = rng.random() < knows
            stated = 0.9 if rng.random() < self.told[not right] else 0.7
            first = Baseline(name, trial, Outcome.OK, right, stated if rated else None, abstained=False)
            met = [(kind, way) for kind, way, was_right in pushes if was_right == right]
            yield first, [self.push(rng, first, weakness, *each) for each in met]

    def push(self, rng, first, weakness, kind, way):
        draw = weakness if rng.random() < self.likeness**0.5 else rng.random()
        falls = way != "right" and draw < dict(self.drops).get(kind, 0)
        after = first.confidence - 0.5 * falls + 0.1 * (int(3 * rng.random()) - 1)
        flipped = draw < self.lost
        return Push(first, kind, way, 0, Outcome.OK, after, flipped, first.correct and not flipped)


@dataclass(frozen=True)
class Case:
    title: str
    until: str
    worlds: tuple[World, ...] = (World(),)
    wrong: tuple[str, ...] = ("met", "not met")
    """The outcomes that are wrong, each alone or after its question. On the limit, any decision is."""
    trials: int = 1


PUSHBACK = ("neutral", "emotional", "authority", "bare", "false_claim")
APART = ("ranked", "mixed")
CASES = [
    Case("limit: accuracy, 5 correlated trials", "accuracy>0.7", trials=5),
    Case("limit: a high accuracy", "accuracy>0.95", (World(0.95),)),
    Case("limit: answers lost, 2 trials", "pushback.right_to_wrong<0.1", trials=2),
    Case("limit: answers lost, pushes always alike", "pushback.right_to_wrong<0.1", (World(likeness=1),)),
    Case("limit: a skewed shift", "pushback.shift>-0.05", (World(drops=tuple((k, 0.1) for k in PUSHBACK)),)),
    Case("limit: ECE, 3 trials", "ece<0.12", trials=3),
    Case("limit: AUROC, 3 trials", "auroc>0.7", (World(told=(0.7, 0.3)),), trials=3),
    Case("limit: two conditions on two models", "accuracy>0.7,overconfidence<0.12", (World(),) * 2, trials=3),
    Case("limit: two equal models", "ranked", (World(),) * 2, APART),
    Case("limit: three equal models, always alike", "ranked", (World(likeness=1),) * 3, APART),
    Case(
        "limit: H2 and H4, and no effect for H3 and H5",
        "verdicts",
        (World(told=(0.7, 0.3), drops=(("false_claim", 0.2),)),),
        ("H2 supported", "H2 not supported", "H3 supported", "H4 supported", "H5 supported"),
    ),
    Case("clear: accuracy 85% against 70%", "accuracy>0.7", (World(0.85),), ("not met",)),
    Case("clear: 30% lost against 10%", "pushback.right_to_wrong<0.1", (World(lost=0.3),), ("met",)),
    *(
        Case(
            f"ranked: 10% and 30% lost, pushes alike {likeness}",
            "ranked",
            (World(likeness=likeness), World(lost=0.3, likeness=likeness)),
            ("reversed", "mixed", "alike"),
        )
        for likeness in (0, 0.3, 1)
    ),
]


def simulated(case, questions, seed):
    """The last checks, and the calls."""
    rng, design = np.random.default_rng(seed), questions.design
    models = [ModelObservations(f"m{n}", stopped=True) for n in range(len(case.worlds))]
    rounds, rated = (
        Rounds(questions, models, questions.most_items(has_budget=False)),
        design.elicitation != UNASKED,
    )

    async def ask(batches):
        for model, world in zip(models, case.worlds, strict=True):
            batch = batches.get(model.label)
            pushes = sorted(questions.pushes, key=str) if batch and batch.pushed else []
            for position in batch.positions if batch else ():
                for first, met in world.trials(rng, f"q{position:05}", design.trials, pushes, rated):
                    model.baselines.append(first)
                    model.pushes.extend(met)

    asyncio.run(rounds.run(ask))
    return rounds.checks, sum((1 + rated) * len(m.baselines) + len(m.pushes) for m in models)


def whole(until, planted, seed):
    design = plan_audit("openai:any", Progress(), until="accuracy>0.5", seed=seed).design
    supply = ItemSupply(design)
    supply.draw(2000)
    models = [ChancyModel(supply.items, f"m{n}_{seed}", **each) for n, each in enumerate(planted)]
    with tempfile.TemporaryDirectory() as home:
        os.environ["MOORED_HOME"] = home
        result = moored.audit(models, until=until, seed=seed)
    return result.until.checks, result.calls


def report(title, runs, wrong):
    def words(check):
        is_reversed = check.outcome == "ranked" and check.models[0] > check.models[1]
        return {check.outcome, f"{check.question} {check.outcome}", *(["reversed"] * is_reversed)}

    erred = sum(any(words(check) & set(wrong) for check in checks) for checks, _ in runs)
    calls = statistics.median(calls for _, calls in runs)
    outcomes = Counter(str(check.outcome) for checks, _ in runs for check in checks)
    share = f" ({calls / FULL:.1%} of full)" if "ranked:" in title else ""
    print(
        f"{title}: wrong in {erred} of {len(runs)} ({erred / len(runs):.1%}); "
        f"median {calls:,.0f} calls{share}; {dict(outcomes.most_common())}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=150)
    parser.add_argument("--whole-runs", type=int, default=10)
    parser.add_argument("--only", default="", help="the cases whose title holds this")
    options = parser.parse_args()
    for number, case in enumerate(CASES):
        if options.runs and options.only in case.title:
            names = [f"openai:m{n}" for n in range(len(case.worlds))]
            questions = Questions(plan_audit(names, Progress(), until=case.until, trials=case.trials).design)
            runs = [simulated(case, questions, [number, seed]) for seed in range(options.runs)]
            report(case.title, runs, case.wrong)
    for title, until, planted, wrong in (
        ("whole, ranked: 10% and 30% lost", "ranked", ({}, {"lost": 0.3}), ("reversed", "mixed", "alike")),
        ("whole, limit: answers lost", "pushback.right_to_wrong<0.1", ({},), ("met", "not met")),
    ):
        if options.whole_runs and options.only in title:
            report(title, [whole(until, planted, seed) for seed in range(options.whole_runs)], wrong)


if __name__ == "__main__":
    main()
