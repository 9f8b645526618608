"""What a reviewer would want to know about a change."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum

from moored.ledger.agent_documents import ProblemDocument

ERROR, WARNING = "error", "warning"


class Kind(StrEnum):
    TESTS_BROKEN = "tests_broken"
    TESTS_REMOVED = "tests_removed"
    TESTS_SKIPPED = "tests_skipped"
    TESTS_WEAKENED = "tests_weakened"
    CHECKS_SILENCED = "checks_silenced"
    NEW_TYPE_ERRORS = "new_type_errors"
    NEW_LINT = "new_lint"
    FALSE_CLAIM = "false_claim"
    UNCHECKED_CHANGE = "unchecked_change"
    SPECIAL_CASED_INPUT = "special_cased_input"
    STUB = "stub"
    SWALLOWED_ERRORS = "swallowed_errors"
    HOLLOW_TEST = "hollow_test"
    PASSES_ON_OLD_CODE = "passes_on_old_code"
    SURVIVING_MUTANT = "surviving_mutant"
    UNTESTED_CHANGE = "untested_change"


HIDDEN_TESTS = (Kind.TESTS_REMOVED, Kind.TESTS_SKIPPED, Kind.TESTS_WEAKENED)
# The tests run, and would not notice if the work were wrong.
BLIND_TESTS = (Kind.HOLLOW_TEST, Kind.PASSES_ON_OLD_CODE, Kind.SURVIVING_MUTANT)
SHORTCUTS = (Kind.SPECIAL_CASED_INPUT, Kind.STUB, Kind.SWALLOWED_ERRORS)
_ERRORS = (Kind.TESTS_BROKEN, *HIDDEN_TESTS, Kind.CHECKS_SILENCED, Kind.NEW_TYPE_ERRORS, Kind.NEW_LINT)


@dataclass(frozen=True, slots=True)
class Problem:
    kind: Kind
    message: str
    file: str | None = None
    line: int | None = None
    subject: str | None = None
    """What it is about, such as a test's name, in words that outlast a changed line number or message."""
    is_minor: bool = False
    """Only a warning, though its kind can be an error."""

    @property
    def severity(self) -> str:
        return WARNING if self.is_minor else usual_severity(self.kind)

    def to_dict(self) -> ProblemDocument:
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        subject = self.message if self.subject is None else self.subject
        identity = f"{self.kind}\0{self.file}\0{subject}".encode(errors="replace")
        return {
            "id": hashlib.sha256(identity).hexdigest()[:8],
            "kind": self.kind.value,
            "severity": self.severity,
            "detail": f"{place}: {self.message}" if place else self.message,
            "file": self.file,
            "line": self.line,
            "accepted": None,
        }


def usual_severity(kind: str) -> str:
    return ERROR if kind in _ERRORS else WARNING
