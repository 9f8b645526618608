"""How often the guard's threshold breaks its risk, over many simulated calibration sets.

Each repeat runs the real fit (split, weights, threshold) on fresh items. The threshold's true risk is then
worked out on a large population whose chances of being right are known.

    python benchmarks/risk_guarantee.py [--repeats N]
"""

import argparse
from functools import partial

import numpy as np
from scipy import special

from moored.guard.learning import Example, halves, learn
from moored.stats import exact_binomial
from moored.stats.risk_control import CONFIDENCE

POPULATION = 100_000
# The true chance of being right, given a signal from 0 to 1.
WORLDS = {
    "overlapping": lambda signal, _risk: special.expit(9 * (signal - 0.45)),
    # The calibrator's form is wrong here: the very top scores hide confident mistakes.
    "misspecified": lambda signal, _risk: np.where(signal > 0.95, 0.7, special.expit(14 * (signal - 0.4))),
    # The worst case: every threshold is only just too risky, so any that is certified is a violation.
    "borderline": lambda signal, risk: np.full_like(signal, 1 - risk - 0.002),
}


def simulate(world, *, items, risk, repeats, seed=0):
    """The shares of fits that certified a threshold and that broke the risk, and the mean coverage."""
    random = np.random.default_rng(seed)
    everyone = (np.arange(POPULATION) + 0.5) / POPULATION
    errors = 1 - WORLDS[world](everyone, risk)
    certified = violated = coverage = 0
    for _ in range(repeats):
        signals = random.random(items)
        right = random.random(items) < WORLDS[world](signals, risk)
        examples = [Example(str(n), bool(right[n]), {"confidence": [signals[n]]}) for n in range(items)]
        calibrator = learn(examples[0::2], examples[1::2], [], risk=risk, with_record=False).calibrators[0]
        if calibrator.threshold is not None:
            kept = calibrator.probabilities(everyone[:, None]) >= calibrator.threshold
            certified += 1
            violated += bool(errors[kept].mean() > risk)
            coverage += kept.mean()
    return {"certified": certified / repeats, "violated": violated / repeats, "coverage": coverage / repeats}


def simulate_stopping(*, items, risk, repeats, seed=0):
    """A free signal and a dear one, of which the fit learns when to ask for the second."""
    random = np.random.default_rng(seed)

    def draw(count):
        free, dear = random.random((2, count))
        inputs = [{"logprobs": [a, a, a], "confidence": [b]} for a, b in zip(free, dear, strict=True)]
        chances = special.expit(8 * free + 3 * dear - 5)
        return [Example(str(n), bool(random.random() < chances[n]), inputs[n]) for n in range(count)], chances

    everyone, chances = draw(3000)
    certified = violated = coverage = 0
    for _ in range(repeats):
        examples, _ = draw(items)
        learned = learn(examples[0::2], examples[1::2], [], risk=risk, with_record=False)
        if learned.stopping and learned.threshold is not None:
            kept = np.array([chance >= learned.threshold for _, chance in learned.covered(everyone)])
            certified += 1
            violated += bool(1 - chances[kept].mean() > risk)
            coverage += kept.mean()
    return {"certified": certified / repeats, "violated": violated / repeats, "coverage": coverage / repeats}


def simulate_groups(*, items, risk, repeats, seed=0):
    """Six answers to a question err together, at a rate just too high, so any threshold is a violation."""
    random, certified = np.random.default_rng(seed), 0
    for _ in range(repeats):
        rates = random.beta((risk + 0.002), (1 - risk - 0.002), items // 6)
        examples = [
            Example(str(n), bool(random.random() > rate), {"confidence": [random.random()]})
            for n, rate in enumerate(rates)
            for _ in range(6)
        ]
        certified += learn(*halves(examples, 0), [], risk=risk, with_record=False).threshold is not None
    return {"certified": certified / repeats, "violated": certified / repeats, "coverage": float("nan")}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--repeats", type=int, default=1000)
    repeats = parser.parse_args().repeats
    print(f"At most {1 - CONFIDENCE:.0%} of fits may break the risk. {repeats} fits for each row.")
    print(f"{'world':14}{'items':>6}{'risk':>6}{'certified':>11}{'coverage':>10}  violated (95% interval)")
    simulations = {world: partial(simulate, world) for world in WORLDS}
    for world, run in (simulations | {"stopping": simulate_stopping, "groups": simulate_groups}).items():
        for items, risk in ((200, 0.2), (400, 0.1), (2000, 0.1)):
            found = run(items=items, risk=risk, repeats=repeats)
            broken = exact_binomial(round(found["violated"] * repeats), repeats)
            print(
                f"{world:14}{items:6}{risk:6}{found['certified']:11.1%}{found['coverage']:10.1%}"
                f"  {broken.value:.1%} ({broken.low:.1%} to {broken.high:.1%})"
            )


if __name__ == "__main__":
    main()
