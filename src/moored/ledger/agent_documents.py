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
    max_blocks: int
    blocks: int
    blocks_in_a_row: int
    sent_back: list[str]
    """The ids of the errors that the agent has been sent back for."""
    declared: dict[str, str]
    """By an error's id, the reason that the agent gave for leaving it."""
    shown_tree: str
    """The state of the work that the user was last told about."""
    maybe_still_broken: bool
    stopped_at: float | None
    """When the agent last stopped or was sent back, unless a prompt has come since."""
    pid: int | None
    """The agent's process, which may be killed with no word to its hooks."""
    awaited: list[str]
    """The background tasks for which a check was put off."""
    session: "SessionMemory"


class SessionMemory(TypedDict, total=False):
    """What a hook's record hands on to the next one of its session."""

    touched: list[str]
    tests_added: int
    worktrees: list[str]
    """The other checkouts that the agent has been followed into."""
    home: str
    """In the record of such a checkout, the one where the session began."""


class ProblemDocument(TypedDict):
    """The first release stored only `kind`, `detail`, `file` and `line`."""

    id: str
    kind: str
    severity: str
    detail: str
    file: str | None
    line: int | None
    accepted: str | None
    """The reason, if it was declared in a message or a commit."""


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
    is_whole: bool
    """Every test of the project was run and counted."""
    added: int
    added_failing_before: int | None
    """How many new or edited tests fail on the old code. None if they were not run there."""


class MutationTotals(TypedDict):
    found: int
    tried: int
    survived: int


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
    mutants: MutationTotals | None
    checks_run: list[str]
    checks_not_affected: list[str]
    is_complete: bool
    """Every check that the change called for gave a verdict."""
    allowed_kinds: list[str]
    missing: list[MissingSource]
    changed_files: int
    open_unknowns: list[str]
    shared_checkout: list[str]
    warnings: list[str]
    repeated: bool
