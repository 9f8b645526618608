"""What the agent commands return and print as JSON. A postflight's result is stored, so the ledger has it."""

from typing import Any, NotRequired, TypedDict

from moored.ledger.agent_documents import ProblemDocument


class Tendencies(TypedDict):
    overestimate_tendency: list[str]
    underestimate_tendency: list[str]
    mean_gaps: dict[str, float]
    note: str | None


class PreflightResult(Tendencies):
    id: int
    agent: str
    snapshot: str
    warnings: list[str]


class NoteResult(TypedDict):
    id: int
    kind: str
    text: str
    file: NotRequired[str | None]
    resolution: NotRequired[str]


class PastWork(TypedDict):
    id: int
    agent: str
    time: str
    blocks: int
    calibration_status: str
    calibration_score: float | None
    brier_score: float | None
    stated: dict[str, float]
    grounded: dict[str, float]
    gaps: dict[str, float]
    problems: list[ProblemDocument]


class HistoryResult(TypedDict):
    records: list[PastWork]
    agents: dict[str, Tendencies]


class InitResult(TypedDict):
    path: str
    written: bool
    checks: list[dict[str, Any]]


class InstallResult(TypedDict):
    agent: str
    path: str
    changed: bool
    trust_step: NotRequired[str]


class HookStatus(TypedDict):
    event: str
    installed: bool
    trusted: bool | None
    """None if the agent keeps that where moored cannot read it."""
    last_fired: str | None


class AgentStatus(TypedDict):
    agent: str
    path: str
    hooks: list[HookStatus]
    advice: str | None
    last_warning: str | None


class StatusResult(TypedDict):
    agents: list[AgentStatus]
