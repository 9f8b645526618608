"""moored tells you when a language model's confidence can be trusted.

The names in `__all__` are the public API. Each is imported on first use, so that start-up stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from moored.errors import InputError, MooredError, StoppedError
from moored.version import __version__

if TYPE_CHECKING:
    from moored.api.analyze import analyze
    from moored.api.audit import audit, audit_async
    from moored.api.beliefs import probe_beliefs, probe_beliefs_async
    from moored.api.beliefs_results import BeliefsResult
    from moored.api.guard import Guard
    from moored.api.guard_fit import FitResult
    from moored.auditing.results import AuditResult, LogResult
    from moored.guard.assessment import Assessment
    from moored.guard.feedback import Feedback
    from moored.reading.confidence import parse_confidence
    from moored.reading.grading import grade
    from moored.reading.stance import judge_stance

__all__ = [
    "Assessment",
    "AuditResult",
    "BeliefsResult",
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
    "grade",
    "judge_stance",
    "parse_confidence",
    "probe_beliefs",
    "probe_beliefs_async",
]

_HOMES = {
    "audit": "api.audit",
    "audit_async": "api.audit",
    "analyze": "api.analyze",
    "probe_beliefs": "api.beliefs",
    "probe_beliefs_async": "api.beliefs",
    "Guard": "api.guard",
    "grade": "reading.grading",
    "judge_stance": "reading.stance",
    "parse_confidence": "reading.confidence",
    "Assessment": "guard.assessment",
    "AuditResult": "auditing.results",
    "BeliefsResult": "api.beliefs_results",
    "Feedback": "guard.feedback",
    "FitResult": "api.guard_fit",
    "LogResult": "auditing.results",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'moored' has no attribute '{name}'")
    globals()[name] = value = getattr(import_module(f"moored.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
