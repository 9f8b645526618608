"""What one signal says of an answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from moored.guard.claims.result import CheckResult

Inputs = Mapping[str, Sequence[float]]
"""Features by the name of their input: a signal's name, with `/N` where it rests on N resamples.

A name with `+` is that of a later, wider form.
"""


@dataclass(frozen=True, slots=True)
class SignalReading:
    value: float | None
    """From 0 to 1, for people. None when the signal is missing."""
    detail: str
    inputs: Inputs = field(default_factory=dict)
    check: CheckResult | None = None
    """Of the signal `claims`."""
