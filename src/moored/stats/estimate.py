"""A figure with its 95% interval."""

from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Estimate:
    """No data gives `value=None` and a `reason`, never 0 or NaN."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    reason: str | None = None

    @classmethod
    def missing(cls, reason: str, n: int = 0) -> Self:
        return cls(None, None, None, n, reason)

    def to_dict(self) -> dict[str, Any]:
        fields = {"value": self.value, "low": self.low, "high": self.high, "n": self.n}
        return fields if self.reason is None else {**fields, "reason": self.reason}


@dataclass(frozen=True, slots=True)
class PairedFigure:
    """One figure of two sides that are compared."""

    a: Estimate
    b: Estimate
    difference: Estimate
    """b less a."""
