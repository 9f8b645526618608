"""moored tells you when a language model's confidence can be trusted.

The names in `__all__` are the public API. Each is imported on first use, so that start-up stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from moored.errors import InputError, MooredError, StoppedError
from moored.version import __version__

if TYPE_CHECKING:
    from moored.auditing.analyze import analyze
    from moored.auditing.audit import audit, audit_async
    from moored.auditing.results import AuditResult, LogResult
    from moored.beliefs.probe import probe_beliefs, probe_beliefs_async
    from moored.beliefs.result import BeliefsResult
    from moored.guard.assessment import Assessment
    from moored.guard.claims.check import check
    from moored.guard.claims.result import CheckedClaim, CheckResult
    from moored.guard.feedback import Feedback
    from moored.guard.fit import FitResult
    from moored.guard.guard import Guard
    from moored.reading.confidence import parse_confidence
    from moored.reading.grading import grade
    from moored.reading.stance import judge_stance

__all__ = [
    "Assessment",
    "AuditResult",
    "BeliefsResult",
    "CheckResult",
    "CheckedClaim",
    "Feedback",
    "FitResult",
    "Guard",
    "InputError",
    "LogResult",
    "MooredError",
    "StoppedError",
    "__version__",
    "analyze",
    "audit",
    "audit_async",
    "check",
    "grade",
    "judge_stance",
    "parse_confidence",
    "probe_beliefs",
    "probe_beliefs_async",
]

_HOMES = {
    "audit": "auditing.audit",
    "audit_async": "auditing.audit",
    "analyze": "auditing.analyze",
    "probe_beliefs": "beliefs.probe",
    "probe_beliefs_async": "beliefs.probe",
    "Guard": "guard.guard",
    "check": "guard.claims.check",
    "CheckResult": "guard.claims.result",
    "CheckedClaim": "guard.claims.result",
    "grade": "reading.grading",
    "judge_stance": "reading.stance",
    "parse_confidence": "reading.confidence",
    "Assessment": "guard.assessment",
    "AuditResult": "auditing.results",
    "BeliefsResult": "beliefs.result",
    "Feedback": "guard.feedback",
    "FitResult": "guard.fit",
    "LogResult": "auditing.results",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'moored' has no attribute '{name}'")
    globals()[name] = value = getattr(import_module(f"moored.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
