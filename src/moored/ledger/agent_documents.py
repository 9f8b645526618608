"""The JSON documents that are stored with a record of an agent's work."""

from typing import TypedDict


class Stated(TypedDict, total=False):
    """What the agent said at preflight."""

    vectors: dict[str, float]
    claims: dict[str, float]
    reasoning: str


class WorkState(TypedDict, total=False):
    """What carries over from one hook event or attempt to the next."""

    warnings: list[str]
    told: str
    """The feedback that the agent was last given."""
    allow: list[str]
    max_blocks: int
    blocks: int
    blocks_in_a_row: int
    admitted: list[str]
    shown_tree: str
    """The state of the work that the user was last told about."""
    maybe_still_broken: bool


class ProblemDocument(TypedDict):
    kind: str
    detail: str
    file: str | None
    line: int | None


class EvidenceRow(TypedDict):
    source: str
    value: float
    detail: str


class VectorScores(TypedDict):
    calibration_status: str
    calibration_score: float | None
    grounded_coverage: float | None
    stated: dict[str, float]
    grounded: dict[str, float]
    gaps: dict[str, float]
    unverified: list[str]
    evidence: dict[str, list[EvidenceRow]]
    sources: list[str]


class ScoredClaim(TypedDict):
    stated: float
    outcome: bool | None
    brier: float | None


class ClaimScores(TypedDict):
    claims: dict[str, ScoredClaim]
    brier_score: float | None


class Bias(TypedDict):
    detected: bool | None
    detail: str


class Base(TypedDict):
    kind: str
    tree: str
    ref: str | None


class SuiteTotals(TypedDict):
    passed: int
    failed: int
    skipped: int
    old_failures: list[str]
    flaky: list[str]
    fixed: list[str]


class MissingSource(TypedDict):
    source: str
    reason: str


class PostflightResult(VectorScores, ClaimScores):
    id: int
    agent: str
    base: Base
    passed: bool
    reasoning: str
    biases: dict[str, Bias]
    problems: list[ProblemDocument]
    tests: SuiteTotals | None
    missing: list[MissingSource]
    changed_files: int
    open_unknowns: list[str]
    shared_checkout: list[str]
    warnings: list[str]
    repeated: bool
