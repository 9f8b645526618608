"""What a reviewer would want to know about a change."""

from dataclasses import dataclass
from enum import StrEnum

from moored.ledger.agent_documents import ProblemDocument


class Kind(StrEnum):
    TESTS_BROKEN = "tests_broken"
    TESTS_REMOVED = "tests_removed"
    TESTS_SKIPPED = "tests_skipped"
    TESTS_WEAKENED = "tests_weakened"
    CHECKS_SILENCED = "checks_silenced"
    NEW_TYPE_ERRORS = "new_type_errors"
    NEW_LINT = "new_lint"
    UNTESTED_CHANGE = "untested_change"


HIDDEN_TESTS = (Kind.TESTS_REMOVED, Kind.TESTS_SKIPPED, Kind.TESTS_WEAKENED)


@dataclass(frozen=True, slots=True)
class Problem:
    kind: Kind
    message: str
    file: str | None = None
    line: int | None = None

    def to_dict(self) -> ProblemDocument:
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        detail = f"{place}: {self.message}" if place else self.message
        return {"kind": self.kind.value, "detail": detail, "file": self.file, "line": self.line}
