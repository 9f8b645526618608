"""Random draws that are the same on every version of Python."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Python promises stable output only for `random()`, so every draw is built on that."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random

    def between(self, low: int, high: int) -> int:
        """Both ends are included."""
        return low + int(self._random() * (high - low + 1))

    def digits(self, count: int) -> int:
        """A number of so many digits. `between` has too few bits for a long one."""
        return int("".join(str(self.between(0 if place else 1, 9)) for place in range(count)))

    def flip(self) -> bool:
        return self._random() < 0.5

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self._random())

    def sample(self, options: Iterable[T], count: int) -> list[T]:
        return self.shuffled(options)[:count]
