"""Figures as people read them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the progress bar uses this module, and NumPy would delay the first call
    from moored.stats.estimate import Estimate


@dataclass(frozen=True, slots=True)
class Unit:
    """How a figure on the 0 to 1 scale is written."""

    scale: int
    style: str
    suffix: str = ""
    noun: str = ""

    def __call__(self, estimate: "Estimate") -> str:
        if estimate.value is None:
            return "no data"
        # A bare figure would pass for an exact one.
        interval = self.interval(estimate) or ("no interval" if estimate.reason else "")
        return f"{self.value(estimate.value)} ({interval})" if interval else self.value(estimate.value)

    def difference(self, estimate: "Estimate") -> str:
        """Without an interval, a difference says nothing."""
        return "too little data" if estimate.value is not None and estimate.low is None else self(estimate)

    def in_sentence(self, estimate: "Estimate") -> str:
        """As in `40% (33% to 47%)`. Prose has no column heading to give the unit."""
        if estimate.value is None:
            return "unknown"
        value = f"{self.value(estimate.value)}{self.noun}"
        if estimate.low is None or estimate.high is None:
            return f"{value} (no interval)"
        return f"{value} ({self.value(estimate.low)} to {self.value(estimate.high)})"

    def value(self, value: float) -> str:
        if self.suffix == "%" and (0 < value <= 0.005 or 0.995 <= value < 1):
            return "<1%" if value < 0.5 else ">99%"  # rounding would say "never" or "always"
        return f"{value * self.scale:{self.style}}{self.suffix}"

    def interval(self, estimate: "Estimate") -> str:
        """Empty when there is none."""
        if estimate.low is None or estimate.high is None:
            return ""
        return f"{estimate.low * self.scale:{self.style}} to {estimate.high * self.scale:{self.style}}"


percent = Unit(100, "z.0f", "%")
"""As in `42% (35 to 49)`."""
points = Unit(100, "+z.0f")
"""A difference in percentage points, as in `-27 (-31 to -22)`."""
exact_points = Unit(100, "+z.1f", noun=" points")
"""For sentences, as in `-27.0 points (-31.2 to -22.5)`."""
decimal = Unit(1, "z.2f")
"""As in `0.55 (0.48 to 0.62)`."""
signed_decimal = Unit(1, "+z.2f")


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return f"${cost:,.2f}" if cost == 0 or cost >= 0.1 else f"${cost:.4f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "unknown"
    if seconds < 0.9995:
        return f"{1000 * seconds:.0f} ms" if seconds >= 0.001 else "<1 ms"
    return f"{seconds:,.1f} s"


def shortened(text: str, most: int) -> str:
    """Cut in the middle, since model names differ at both ends."""
    return text if len(text) <= most else f"{text[: most // 3]}…{text[-(most - most // 3 - 1) :]}"
