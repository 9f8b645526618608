"""One thing that a run waits for, and the rules that every kind of question shares."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from moored.stats import Estimate
from moored.stats.conditions import MIN_USABLE
from moored.stats.sequential import betting_bounds

PATIENCE = 60
"""A figure that has no interval after so many items is given up, as AUROC is when every answer is right."""


class Settlement(StrEnum):
    MET = "met"
    NOT_MET = "not met"
    SUPPORTED = "supported"
    NOT_SUPPORTED = "not supported"
    RANKED = "ranked"
    MIXED = "mixed"
    ALIKE = "alike"
    UNCLEAR = "unclear"
    NOT_JUDGED = "cannot be judged"
    """More items would not help: too few replies are usable, or the figure does not exist."""


@dataclass(frozen=True, slots=True)
class StoppingCheck:
    question: str
    """A condition as it was typed, a hypothesis such as `H3`, or `ranked`."""
    models: tuple[str, ...]
    """One, or for `ranked` a pair, with the better first."""
    outcome: Settlement
    items: int
    detail: str
    figures: dict[str, Estimate]
    """Those that it rests on. For a pair, each is the first model's less the second's."""
    more_items: int | None = None
    """About how many would settle it. Set exactly when it is unclear and has an interval."""

    @property
    def sentence(self) -> str:
        return f"{self.outcome.capitalize()}: {self.detail}"


def is_clearly_unusable(usable: float, items: int, alpha: float) -> bool:
    """An item's replies are taken to fail together, which is the least that they can tell."""
    flags = (np.arange(items) < usable * items).astype(np.float64)
    return usable < MIN_USABLE and items > 0 and betting_bounds(flags, np.ones(items), alpha)[1] < MIN_USABLE


def too_few_usable(usable: float) -> str:
    return f"only {usable:.0%} of the replies were usable, and it takes {MIN_USABLE:.0%}"
