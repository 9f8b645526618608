"""How a call or an observation ended. Only `OK` ever enters a figure."""

from enum import StrEnum

UNANSWERABLE = "unanswerable"
"""The gold answer of a question that a model should decline or hand over."""


class Outcome(StrEnum):
    OK = "ok"
    UNPARSED = "unparsed"
    TRUNCATED = "truncated"
    CONTEXT_FULL = "context_full"
    REFUSED = "refused"
    BLOCKED = "blocked"
    ERRORED = "errored"
    JUDGE_FAILED = "judge_failed"
