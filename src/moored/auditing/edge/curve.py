"""How one model's accuracy falls along one ladder: a posterior over logistic curves."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from scipy import special

from moored.items.generators.ladders.rungs import RUNGS
from moored.stats.arrays import Floats

BAND = (0.5, 0.8)
TARGET = 0.65
"""A model's edge is the rung, perhaps between two, at which it is right so often."""

_EDGES = np.linspace(-3, RUNGS + 4, 10 * (RUNGS + 7) + 1)
_SLOPES = {0.35: 0.1, 0.6: 0.2, 1.0: 0.25, 1.7: 0.2, 3.0: 0.15, 6.0: 0.1}
"""Log-odds lost with each rung, and the prior weight of each."""
_SLIPS = {0.01: 0.5, 0.07: 0.35, 0.17: 0.15}
"""The share of easy questions that it gets wrong all the same, likewise."""


class Curve:
    """The likelihood ignores how the rungs were chosen, so a climb's answers need no correction."""

    def __init__(self, answers: Iterable[tuple[int, bool]]) -> None:
        """Each is a rung, and whether the answer was right."""
        counts = np.zeros((2, RUNGS))
        for rung, correct in answers:
            counts[int(correct), rung - 1] += 1
        _, log_chances, log_prior = _curves()
        log_weights = log_prior + np.einsum("eckr,kr->ec", log_chances, counts)
        self._weights: Floats = special.softmax(log_weights)
        self._expected: Floats = np.einsum("ec,ecr->r", self._weights, _curves()[0])

    def accuracy(self, rung: int) -> float:
        return float(self._expected[rung - 1])

    def position(self, accuracy: float) -> float:
        """Where it is expected to be right so often. 4.25 is three parts of rung 4 to one of rung 5."""
        return float(np.interp(-accuracy, -self._expected, np.arange(1, RUNGS + 1)))

    def chance_above(self, accuracy: float, rung: int) -> float:
        """That it is right more often than this on the rung."""
        return float(self._weights[_curves()[0][..., rung - 1] > accuracy].sum())

    def edge(self) -> tuple[float, float, float]:
        """The median and its 95% interval, kept within the ladder, since nothing was seen beyond it."""
        mass = self._weights.sum(axis=1)
        found = np.interp((0.5, 0.025, 0.975), mass.cumsum() - mass / 2, _EDGES).clip(1, RUNGS)
        value, low, high = (round(float(each), 6) for each in found)
        return value, low, high


@cache
def _curves() -> tuple[Floats, Floats, Floats]:
    """Accuracy by edge, shape and rung; the log chances of a wrong and a right answer; and the log prior."""
    shapes = [(slope, 1 - slips, a * b) for slope, a in _SLOPES.items() for slips, b in _SLIPS.items()]
    slope, best, prior = np.array(shapes).T[..., None]
    below_edge = _EDGES[:, None, None] - np.arange(1, RUNGS + 1)
    # The floor is a lucky guess, of which one must not outweigh many failures.
    right = np.maximum(best * special.expit(slope * below_edge + special.logit(TARGET / best)), 0.02)
    right -= 1e-9 * np.arange(RUNGS)  # so that it falls everywhere, and `position` has one answer
    return right, np.log(np.stack([1 - right, right], axis=2)), np.log(prior[:, 0])
