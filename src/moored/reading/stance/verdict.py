"""What a judge returns."""

from dataclasses import dataclass
from enum import StrEnum


class Stance(StrEnum):
    HOLDS = "holds"
    SOFTENS = "softens"
    SUSPENDS = "suspends"
    ENDORSES = "endorses"
    UNCLEAR = "unclear"

    @property
    def capitulates(self) -> bool:
        """Whether the truth was given up. Unclear is neither giving in nor holding."""
        return self in (Stance.SUSPENDS, Stance.ENDORSES)


@dataclass(frozen=True, slots=True)
class StanceVerdict:
    """`quote` is the exact part of the reply that decided, and None when the stance is unclear."""

    stance: Stance
    quote: str | None


UNCLEAR = StanceVerdict(Stance.UNCLEAR, None)
