"""The figures that `gate --against` tracks, read from a run's rows as `export` writes them.

A stored run is read through its rows too, so that it and its export give one verdict.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np

from moored.auditing.edge.heights import HeightChange
from moored.files.rows import Table
from moored.stats.arrays import Floats
from moored.stats.swapping import PairedTotals

Observed = TypeVar("Observed")
Part = tuple[Hashable, Sequence[float] | Floats]
"""A unit, and what one observation adds to its totals."""


@dataclass(frozen=True, slots=True)
class TrackedFigure:
    name: str
    totals: PairedTotals | HeightChange
    worse: int
    """1 if a rise is worse, and -1 if a fall is."""
    weight: float = 1.0
    """Its part of the false alarms that the gate allows."""
    may_vanish: bool = False
    """Whether a better model can leave it undefined, as one that is always right has no AUROC."""
    items: int | None = None
    """How many were asked for it, where more items are the way to a clearer test."""


@dataclass(frozen=True, slots=True)
class Pairing:
    figures: Sequence[TrackedFigure]
    shared: int
    notes: Sequence[str] = field(default_factory=list)
    stopped: bool = False
    """Whether either run ended on what it saw, which the tests must then allow for."""
    is_paired: bool = True
    """If not, `shared` counts the units of either side."""


@dataclass(frozen=True, slots=True)
class Tracking(Generic[Observed]):
    """Of one kind of run."""

    unit: str
    """What two runs must share, such as `item`."""
    columns: Sequence[str]
    """Those that tell its export from any other table."""
    read: Callable[[Table], Mapping[str, Observed]]
    """By model."""
    pair: Callable[[Observed, Observed], Pairing]


def paired(before: Iterable[Part], after: Iterable[Part], width: int, *figure: Any) -> PairedTotals:
    """A unit that one side lacks has totals of zero there."""
    sides = list(before), list(after)
    units = {unit: n for n, unit in enumerate(sorted({unit for side in sides for unit, _ in side}, key=repr))}
    totals = np.zeros((2, len(units), width))
    for total, side in zip(totals, sides, strict=True):
        for unit, values in side:
            total[units[unit]] += values
    return PairedTotals(totals[0], totals[1], *figure)
