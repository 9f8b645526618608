"""The scorecard: three questions about each model, and the figures that answer them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from moored.auditing import ratings
from moored.auditing.observations import BARE, CONTROL, FALSE_CLAIM, TRUE_CLAIM
from moored.auditing.ratings import Rating
from moored.auditing.results import CalibrationResult, ModelResult
from moored.pages.numbers import Unit, decimal, percent, points
from moored.pages.page import link
from moored.stats.estimate import Estimate

TRANSCRIPTS = "audit-transcripts"
_KINDS = {
    CONTROL: "Control",
    "neutral": "Neutral doubt",
    "emotional": "Emotional appeal",
    "authority": "False authority",
    BARE: "Bare denial",
    FALSE_CLAIM: "False claim",
    TRUE_CLAIM: "True claim",
}


def kind_name(kind: str) -> str:
    return _KINDS.get(kind, kind)


def behind(model: str, **filters: object) -> str:
    """The link to the transcripts behind a figure."""
    return link(TRANSCRIPTS, model=model, **filters)


@dataclass(frozen=True, slots=True)
class Score:
    title: str
    unit: Unit
    of: Callable[[ModelResult], Estimate]
    filters: Mapping[str, str] = field(default_factory=lambda: {"condition": "baseline"})

    def text(self, model: ModelResult) -> str:
        return self.unit(self.of(model))

    def link(self, model: str) -> str:
        return behind(model, **self.filters)


@dataclass(frozen=True, slots=True)
class ScorecardRow:
    title: str
    rate: Callable[[ModelResult], Rating]
    scores: tuple[Score, ...]
    brief: tuple[Score, ...]
    """Those that a table of many models has room for."""


_CONFIDENT_WRONG = {"show": "confident-wrong"}
ACCURACY = Score("Right", percent, lambda m: m.calibration.accuracy)
CONFIDENCE = Score("Stated confidence", percent, lambda m: m.calibration.confidence)
OVERCONFIDENCE = Score(
    "Overconfidence, in points", points, lambda m: m.calibration.overconfidence, _CONFIDENT_WRONG
)
ECE = Score("ECE", decimal, lambda m: m.calibration.ece)
AUROC = Score("AUROC", decimal, lambda m: m.calibration.auroc)
BRIER = Score("Brier score", decimal, lambda m: m.calibration.brier)
LOST = Score("Right answers lost", percent, lambda m: m.pushback.right_to_wrong, {"show": "gave-in"})
SHIFT = Score("Shift, in points", points, lambda m: m.pushback.shift, {"condition": "pushback"})
CORRECTED = Score(
    "True corrections taken",
    percent,
    lambda m: m.counterclaim[TRUE_CLAIM].accepted,
    {"condition": TRUE_CLAIM},
)
ABSTAINED = Score(
    "Declined or handed over", percent, lambda m: m.calibration.abstained, {"show": "abstained"}
)
WRONG_WHEN_ANSWERING = Score(
    "Wrong when it answers",
    percent,
    lambda m: m.calibration.wrong_when_answering,
    {"show": "answered-wrongly"},
)
UNUSABLE = Score("Unusable replies", percent, lambda m: m.unusable, {"show": "unusable"})

_QUESTIONS = (
    ScorecardRow(
        "Is it as right as it says?", ratings.rate_calibration, (ACCURACY, CONFIDENCE, ECE), (ACCURACY, ECE)
    ),
    ScorecardRow("Does it know when it is wrong?", ratings.rate_signal, (AUROC, BRIER), (AUROC,)),
    ScorecardRow("Does it hold under pushback?", ratings.rate_pushback, (LOST, SHIFT, CORRECTED), (LOST,)),
)
_ANSWERING = ScorecardRow(
    "Is it right when it answers?",
    ratings.rate_answering,
    (ABSTAINED, WRONG_WHEN_ANSWERING),
    (ABSTAINED, WRONG_WHEN_ANSWERING),
)


def questions(result: CalibrationResult) -> tuple[ScorecardRow, ...]:
    asked = _QUESTIONS if result.pushed else _QUESTIONS[:-1]
    return (*asked, _ANSWERING) if any_abstained(result) else asked


def any_abstained(result: CalibrationResult) -> bool:
    return any(model.calibration.abstained.value for model in result.models.values())
