"""What a check says of an answer and of each of its claims."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

ClaimVerdict = Literal["supported", "unsupported", "contradicted"]


@dataclass(frozen=True, slots=True)
class CheckedClaim:
    text: str
    start: int
    end: int
    """`answer[start:end]` is `text`."""
    support: float
    """A score from 0 to 1, not a probability. Below 0.5 the claim is doubtful."""
    verdict: ClaimVerdict
    evidence: str | None
    """The sentence that supports or contradicts it, or else the closest. None when none bears on it."""
    passage: int | None
    """The position of the passage that holds the evidence, from 0."""
    missing: tuple[str, ...]
    """Its words that the passages lack."""

    @property
    def doubtful(self) -> bool:
        return self.verdict != "supported"

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "missing": list(self.missing)}


@dataclass(frozen=True, slots=True)
class CheckResult:
    support: float | None
    """A score from 0 to 1, not a probability. None when nothing was checked, and `reason` then says why."""
    claims: tuple[CheckedClaim, ...] = ()
    reason: str | None = None
    readers: tuple[str, ...] = ()
    """What read the claims."""
    warnings: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    """The sentences that were taken to state nothing, such as greetings and questions."""

    @property
    def doubtful(self) -> tuple[CheckedClaim, ...]:
        return tuple(claim for claim in self.claims if claim.doubtful)

    def to_dict(self) -> dict[str, Any]:
        return {
            "support": self.support,
            "claims": [claim.to_dict() for claim in self.claims],
            "reason": self.reason,
            "readers": list(self.readers),
            "warnings": list(self.warnings),
            "skipped": list(self.skipped),
        }
