"""What the guard says of one answer."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from moored.guard.claims.result import CheckedClaim

Decision = Literal["answer", "abstain", "uncalibrated", "unscored"]


@dataclass(frozen=True, slots=True)
class Signal:
    value: float | None
    """From 0 to 1. None when the signal is missing, and `detail` then says why."""
    contribution: float | None
    """How far it moved the log-odds from those of an average answer. None when it was not used."""
    detail: str


@dataclass(frozen=True, slots=True)
class TopicRecord:
    topic: str | None
    """None stands for all topics together."""
    right: int
    n: int


@dataclass(frozen=True, slots=True)
class Assessment:
    id: str
    """For `feedback`."""
    answer: str
    p_correct: float | None
    decision: Decision
    message: str
    """A sentence to show to end users."""
    threshold: float | None
    guaranteed: bool
    """Whether the risk guarantee covers this decision."""
    signals: Mapping[str, Signal]
    record: TopicRecord
    calls: int
    warnings: tuple[str, ...]
    claims: tuple[CheckedClaim, ...] = ()
    """Empty when there was nothing to check them against."""
    cost: float | None = None
    """Of the calls, in dollars. None when a price is unknown."""

    def to_dict(self) -> dict[str, Any]:
        """The document that `moored ask --json` prints."""
        claims = [claim.to_dict() for claim in self.claims]
        return {**asdict(self), "warnings": list(self.warnings), "claims": claims}
