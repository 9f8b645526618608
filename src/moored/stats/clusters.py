"""The one definition of a cluster: all the observations of one item stand or fall together."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from moored.errors import InputError
from moored.stats.arrays import Floats, Ints

RESAMPLES = 2000
MOST_ITEMS_RESAMPLED = 500
"""Beyond this the bootstrap agrees with the analytic interval, which then stands alone."""
_DRAWS_AT_ONCE = 16_000


@dataclass(frozen=True, slots=True, eq=False)
class Clusters:
    labels: NDArray[Any]
    """The distinct items, sorted."""
    index: Ints
    """For each observation, the position of its item in `labels`."""

    @classmethod
    def of(cls, items: ArrayLike | None, n: int) -> Self:
        """Without `items`, each of the `n` observations is an item of its own."""
        named = np.arange(n) if items is None else np.asarray(items)
        if named.shape != (n,):
            raise InputError(f"There are {named.size} items for {n} observations. Give one for each.")
        if n and named.dtype.kind == "i" and (named[1:] >= named[:-1]).all():
            # Large tables arrive sorted, and are spared another sort.
            starts = np.concatenate([[True], named[1:] != named[:-1]])
            return cls(named[starts], np.cumsum(starts) - 1)
        return cls(*np.unique(named, return_inverse=True))

    def __len__(self) -> int:
        return len(self.labels)

    def sums(self, values: Floats | None = None) -> Floats:
        """Each item's total, or its number of observations."""
        return np.bincount(self.index, values, len(self)).astype(np.float64, copy=False)

    def means(self, values: Floats) -> Floats:
        return self.sums(values) / self.sums()


def resampled_totals(sums: Floats, seed: int) -> Floats:
    """The column totals of `sums`, which has a row per item, in each bootstrap resample of the items."""
    # Rows are ordered by content, so that neither the order nor the names of items affect the draws.
    order = np.lexsort(sums.round(9).T)
    # A matrix product would start BLAS threads, which on a busy machine cost several times the work.
    totals: Floats = np.vecdot(_times_drawn(len(sums), seed)[:, None, :], np.ascontiguousarray(sums[order].T))
    return totals


def generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed % 2**64)  # NumPy refuses negative seeds.


@lru_cache(maxsize=8)
def _times_drawn(items: int, seed: int) -> Floats:
    random, counts = generator(seed), np.empty((RESAMPLES, items))
    # A few resamples at a time stay in the processor's cache, and the draws are the same.
    for block in np.array_split(counts, min(RESAMPLES, 1 + counts.size // _DRAWS_AT_ONCE)):
        draws = random.integers(items, size=block.shape)
        draws += items * np.arange(len(block))[:, None]
        block[:] = np.bincount(draws.ravel(), minlength=block.size).reshape(block.shape)
    return counts
