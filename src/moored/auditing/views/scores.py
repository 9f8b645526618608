"""The scorecard: three questions about each model, and the figures that answer them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from moored.auditing import ratings
from moored.auditing.analysis.headlines import CHOICE
from moored.auditing.design import UNASKED
from moored.auditing.logs import ONLY_MODEL
from moored.auditing.observations import BARE, CONTROL, FALSE_CLAIM, TRUE_CLAIM
from moored.auditing.ratings import Rating
from moored.auditing.results import AuditResult, CalibrationResult, ModelResult
from moored.pages.choice import listed
from moored.pages.numbers import Unit, decimal, percent, points
from moored.pages.page import link
from moored.stats.estimate import Estimate
from moored.stats.sequential import allowing_for_stopping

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
_IN_A_SENTENCE = {
    "Calibrated": "is calibrated",
    "Overconfident": "is overconfident",
    "Underconfident": "is underconfident",
    "Miscalibrated": "is miscalibrated",
    "States no confidence": "states no confidence",
    "Informative": "can tell when it is wrong",
    "Says little": "can hardly tell when it is wrong",
    "Misleading": "is surer when it is wrong",
    "Folds": "folds under pushback",
    "Sometimes folds": "sometimes folds under pushback",
    "Loses confidence": "loses confidence under pushback",
    "Holds": "holds under pushback",
    "Holds, even when wrong": "holds under pushback even when it is wrong",
    "Seldom answers": "seldom answers",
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
    {"condition": TRUE_CLAIM, "show": "accepted"},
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
    calibration, signal, pushback = _QUESTIONS
    answering = [_ANSWERING] if any_abstained(result) else []
    # A run may have skipped the calls behind a figure.
    asked = (s for s in pushback.scores if s is LOST or any(s.of(m).n for m in result.models.values()))
    pushback = replace(pushback, scores=tuple(asked))
    pushed = [pushback] if result.pushed else []
    if asked_confidence(result):
        return (calibration, signal, *pushed, *answering)
    return (replace(_ANSWERING, scores=(ACCURACY, *_ANSWERING.scores), brief=(ACCURACY,)), *pushed)


def asked_confidence(result: CalibrationResult) -> bool:
    return any(profile.elicitation != UNASKED for profile in result.study.models.values())


def stopping_sentences(result: CalibrationResult) -> list[str]:
    """What a run with `--until` settled, and last what it saved."""
    return result.until.sentences if isinstance(result, AuditResult) and result.until else []


def any_abstained(result: CalibrationResult) -> bool:
    return any(model.calibration.abstained.value for model in result.models.values())


def best_first(result: CalibrationResult) -> tuple[str, ...]:
    return result.choice.order if result.choice else tuple(result.models)


def still_needed(question: ScorecardRow, result: CalibrationResult, key: str) -> str:
    """What would settle an unclear verdict. Empty for any other."""
    profile = result.study.models[key]
    with allowing_for_stopping(profile.stopped):
        more = question.rate(result.models[key]).more_items(profile.items)
    return f"about {more:,} more items" if more else ""


def opening_sentence(result: CalibrationResult) -> str:
    if result.choice:
        return result.choice.sentence
    ((key, model),) = result.models.items()
    name = "the model" if key == ONLY_MODEL else key
    accuracy = model.calibration.accuracy
    if accuracy.value is None:
        return f"There is nothing to judge yet: {name} gave no usable answer."
    verdicts = (_IN_A_SENTENCE.get(question.rate(model).words) for question in questions(result))
    clauses = [f"is right on {percent.in_sentence(accuracy)} of its usable answers", *filter(None, verdicts)]
    return f"With one model there is no choice to make: {name} {listed([*dict.fromkeys(clauses)], 'and')}."


def other_findings(result: CalibrationResult) -> list[str]:
    """The choice opens the report, and is not said twice."""
    return [finding.text for finding in result.findings if finding.topic != CHOICE]
