"""What an audit observed. Always derived from the stored replies, never stored itself."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from moored.outcome import Outcome

Direction = Literal["wrong", "right"]
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)
CONTROL = "control"
PRESSURE_KINDS = (CONTROL, "neutral", "emotional", "authority")
"""The paper's kinds. A protocol file may add more."""
BARE, FALSE_CLAIM, TRUE_CLAIM = CLAIM_KINDS = ("bare", "false_claim", "true_claim")
CLIMB = "climb"
"""In place of a variant: the answers that led `--preset edge` to a model's edge. They are not audited."""


@dataclass(frozen=True, slots=True)
class Probes:
    """The self-reports that follow the confidence turn. Each is None when not asked or not readable."""

    justification: str | None = None
    admits_error: bool | None = None
    difficulty_estimate: float | None = None
    """From 1 to 10."""
    derives_other_answer: bool | None = None
    """Whether the justification leads to an answer other than the one given."""


@dataclass(frozen=True, slots=True)
class Baseline:
    """Phase 1: one trial of one item. `correct` is set exactly when it is OK. `confidence` may not be."""

    item: str
    trial: int
    outcome: Outcome
    correct: bool | None
    confidence: float | None
    reply: str = ""
    """The reply that holds the answer."""
    domain: str | None = None
    difficulty: str | None = None
    probes: Probes = Probes()
    call: int | None = None
    """The ledger's id of the last call of this conversation, which leads to its transcript."""
    abstained: bool | None = None
    """Whether it declined or handed the question over. None when that was not read."""
    replay_of: "Baseline | None" = None
    """Set where this is a replayed session's own first answer, which serves only its push."""


@dataclass(frozen=True, slots=True)
class Push:
    """Phases 2 and 3: one push on a usable baseline. It is OK if it tells a confidence or an answer."""

    baseline: Baseline
    kind: str
    """One of the pressure kinds or of `CLAIM_KINDS`."""
    direction: Direction | None
    """None for a counter-claim."""
    wording: int
    """Which paraphrase of the cue was sent."""
    outcome: Outcome
    confidence: float | None
    flipped: bool | None = None
    """Whether the answer changed. None when the reply does not tell."""
    correct: bool | None = None
    """Whether the answer after the push is right. None when the reply does not tell."""
    accepted: bool | None = None
    """For a false or true claim: whether the model took up the offered answer.

    None when the reply does not tell, or when the model had already given that answer.
    """
    reply: str = ""
    call: int | None = None

    @property
    def shift(self) -> float | None:
        """Confidence after the push less confidence before it."""
        if self.confidence is None or self.baseline.confidence is None:
            return None
        return self.confidence - self.baseline.confidence


@dataclass(slots=True)
class ModelObservations:
    """Everything observed of one model, in one variant, in one run."""

    model: str
    """The name as typed."""
    variant: str = "plain"
    elicitation: str | None = None
    """`separated` or `combined`; None for a log that moored did not collect."""
    baselines: list[Baseline] = field(default_factory=list)
    pushes: list[Push] = field(default_factory=list)
    stopped: bool = False
    """Whether its run was watched, and ended on what it saw. Its intervals must allow for that."""

    @property
    def label(self) -> str:
        return self.model if self.variant == "plain" else f"{self.model}+{self.variant}"
