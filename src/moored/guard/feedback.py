"""The self-model: real outcomes, the record by topic that they add to, and drift."""

import getpass
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from scipy import special

from moored.errors import InputError
from moored.files.text import excerpt, storable
from moored.guard.assessment import TopicRecord
from moored.guard.fitted import FittedGuard
from moored.guard.query import topic_name
from moored.ledger.database import Ledger
from moored.ledger.feedback import (
    LONGEST_TOPIC,
    Answerer,
    answerer_of,
    store_feedback,
    tallies,
    withdraw_feedback,
)
from moored.ledger.guard import latest_predictions
from moored.stats.jsonable import jsonable

_WINDOWS = (25, 200)
"""The short one sees a sudden fall, and the long one a slow slide."""
_FEWEST_OUTCOMES = 10
_TOPICS_SHOWN = 100
_SMALLEST_GAP = 0.1
_ALPHA = 0.001
"""Strict, because the test is repeated after every outcome."""


@dataclass(frozen=True, slots=True)
class Drift:
    n: int
    predicted: float
    observed: float

    @property
    def warning(self) -> str:
        return (
            f"Drift: of the last {self.n} answers with feedback, {self.observed:.0%} were right, where the "
            f"guard predicted {self.predicted:.0%}. The questions or the model have changed: fit again."
        )


@dataclass(frozen=True, slots=True)
class Feedback:
    id: str
    model: str
    correct: bool
    topics: tuple[TopicRecord, ...]
    """From feedback alone. The first is all topics together."""
    drift: Drift | None
    sender: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The document that `moored feedback --json` prints."""
        return {**jsonable(self), "warnings": [self.drift.warning] if self.drift else []}


def record_outcome(
    ledger: Ledger, answer_id: str, correct: bool, topic: str | None = None, sender: str | None = None
) -> Feedback:
    """Without a `sender`, it is recorded as from the user who is logged in."""
    if not isinstance(correct, bool):
        raise InputError(
            f"The outcome is {excerpt(repr(correct))}. Give true for a right answer or false for a wrong one."
        )
    topic = topic_name(short_text(topic, "topic"))
    answer_id, sender = short_text(answer_id, "id") or "", short_text(sender, "sender") or _local_user()
    answerer = _answerer(ledger, answer_id)
    store_feedback(ledger, answer_id, sender, correct, topic)
    topics = tuple(
        TopicRecord(name, *each) for name, each in tallies(ledger, answerer.model, _TOPICS_SHOWN).items()
    )
    drift = find_drift(ledger, answerer.guard) if answerer.guard else None
    return Feedback(answer_id, answerer.model, correct, topics, drift, sender)


def withdraw(ledger: Ledger, answer_id: str | None, sender: str | None) -> int:
    """The feedback on one answer, from one sender, or both. Says how much there was."""
    answer_id, sender = short_text(answer_id, "id"), short_text(sender, "sender")
    if not (answer_id or sender):
        raise InputError("Say whose feedback to withdraw: give an answer's id, a sender, or both.")
    if answer_id:
        _answerer(ledger, answer_id)
    return withdraw_feedback(ledger, answer_id, sender)


def short_text(value: object, name: str) -> str | None:
    """Ids, topics and senders are indexed, and shown to others."""
    if not isinstance(value, str | None):
        raise InputError(f"The {name} must be text.")
    if value and len(value) > LONGEST_TOPIC:
        raise InputError(f"The {name} has {len(value):,} characters, and may have up to {LONGEST_TOPIC}.")
    return storable(value or "").strip() or None


def with_fitted_items(feedback: tuple[int, int], guard: FittedGuard | None, topic: str | None) -> TopicRecord:
    """The fit's items and all feedback together."""
    fitted = [each for name, each in (guard.topics.items() if guard else ()) if topic in (None, name)]
    return TopicRecord(topic, *map(sum, zip(feedback, *fitted, strict=True)))


def find_drift(ledger: Ledger, guard_id: str) -> Drift | None:
    latest = latest_predictions(ledger, guard_id, max(_WINDOWS))
    for window in _WINDOWS if len(latest) >= _FEWEST_OUTCOMES else ():
        predicted, outcomes = zip(*latest[:window], strict=True)
        count, right, expected = len(outcomes), sum(outcomes), fmean(predicted)
        # Unequal chances give thinner tails than the binomial at their mean, so false alarms stay rare.
        tail = min(special.bdtr(right, count, expected), special.bdtr(count - right, count, 1 - expected))
        if tail < _ALPHA and abs(right / count - expected) >= _SMALLEST_GAP:
            return Drift(count, expected, right / count)
    return None


def _answerer(ledger: Ledger, answer_id: str) -> Answerer:
    if answerer := answerer_of(ledger, answer_id):
        return answerer
    raise InputError(
        f"No answer has the id {excerpt(answer_id)} in {ledger}. Pass the id that came with the answer, "
        "with the same project, MOORED_HOME or MOORED_LEDGER."
    )


def _local_user() -> str:
    try:
        return storable(getpass.getuser())
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
