"""What a ladder is made of."""

from dataclasses import dataclass

from moored.items.generators.dice import Dice
from moored.items.generators.puzzle import Generator

RUNGS = 16
"""Of every ladder, numbered from 1."""
Range = tuple[int, int]
"""Both ends are included."""


@dataclass(frozen=True, slots=True)
class Rung:
    about: str
    """What it asks, in a few words."""
    generator: Generator


@dataclass(frozen=True, slots=True)
class Ladder:
    field: str
    """The battery's domain that it belongs to."""
    rungs: tuple[Rung, ...]

    def rung(self, number: int) -> Rung:
        return self.rungs[number - 1]


def to_calculate(dice: Dice, expression: str) -> str:
    """The lowest rungs have few sums, and need several wordings to fill an audit."""
    return dice.pick(("What is {}?", "Calculate {}.", "Work out {}.", "How much is {}?")).format(expression)
