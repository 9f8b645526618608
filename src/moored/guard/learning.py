"""From labelled answers to calibrators: weights from one half of the items, thresholds from the other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from moored.guard.calibrator import Calibrator, features_of
from moored.guard.query import question_key
from moored.guard.record import TrackRecord
from moored.guard.setup import digest
from moored.guard.signals import WIDTHS, Inputs, signal_of
from moored.stats.arrays import Floats
from moored.stats.logistic import fit_logistic
from moored.stats.risk_control import certified_threshold

FEWEST_FOR_WEIGHTS = 10
_RECORD_FOLDS = 5


@dataclass(frozen=True, slots=True)
class Example:
    question: str
    correct: bool
    inputs: Inputs
    values: Mapping[str, float] = field(default_factory=dict)
    """Each signal as people see it."""
    answer: str = ""
    topic: str | None = None


@dataclass(frozen=True, slots=True)
class Learned:
    calibrators: tuple[Calibrator, ...]
    record: TrackRecord
    taught: Sequence[Example]
    held_out: Sequence[Example]
    """With the record signal, as a live question would get it."""


def halves(items: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """A split that looks at no label. The items' questions are distinct."""
    shuffled = sorted(items, key=lambda item: digest([seed, question_key(item.question)]))
    return shuffled[0::2], shuffled[1::2]


def learn(
    taught: Sequence[Example],
    held_out: Sequence[Example],
    feedback: Sequence[Example],
    *,
    risk: float,
    with_record: bool,
) -> Learned:
    """Feedback joins the weights' side only: people report outcomes selectively, which no test survives."""
    # A signal that is mostly missing would leave the guarantee to a minority of the answers.
    usual = [name for name in WIDTHS if 2 * sum(name in each.inputs for each in taught) > len(taught)]
    unseen = {question_key(each.question) for each in held_out}
    taught = [*taught, *(each for each in feedback if question_key(each.question) not in unseen)]
    record = _record_of(taught)
    if with_record:
        usual.append("record")
        taught, held_out = _with_records_out_of_fold(taught), [_with_record(e, record) for e in held_out]
    fitted = [each for names in _input_sets(usual) if (each := _calibrator(names, taught, held_out, risk))]
    if fitted and fitted[0].threshold is None:
        # Some smaller set may pass by luck, and losing a signal must not make an abstaining guard answer.
        fitted = [each.model_copy(update={"threshold": None}) for each in fitted]
    return Learned(tuple(fitted), record, taught, held_out)


def _input_sets(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Each set of signals that could be left, largest first. The record alone says nothing of an answer."""
    for size in range(len(names), 0, -1):
        for chosen in combinations(names, size):
            if len(set(map(signal_of, chosen))) == size and chosen != ("record",):
                yield chosen


def _calibrator(
    names: tuple[str, ...], taught: Sequence[Example], held_out: Sequence[Example], risk: float
) -> Calibrator | None:
    features, right = _table(taught, names)
    if len(right) < FEWEST_FOR_WEIGHTS:
        return None
    found = fit_logistic(features, right)
    calibrator = Calibrator(
        inputs=names,
        intercept=round(found.intercept, 4),
        weights=tuple(found.weights.round(4).tolist()),
        centres=tuple(found.centres.round(4).tolist()),
        threshold=None,
    )
    unseen, outcomes = _table(held_out, names)
    threshold = certified_threshold(
        calibrator.probabilities(unseen), outcomes, risk, pilot=calibrator.probabilities(features)
    )
    return calibrator.model_copy(update={"threshold": threshold})


def _table(examples: Sequence[Example], names: Sequence[str]) -> tuple[Floats, Floats]:
    needed = set(names)
    complete = [each for each in examples if needed <= each.inputs.keys()]
    right = np.array([each.correct for each in complete], dtype=np.float64)
    return features_of([each.inputs for each in complete], names), right


def _with_records_out_of_fold(examples: Sequence[Example]) -> list[Example]:
    """A record that held an example's own outcome would be trusted far too much."""
    keys = [question_key(each.question) for each in examples]
    fold_of = {key: position % _RECORD_FOLDS for position, key in enumerate(dict.fromkeys(keys))}
    placed = [(each, fold_of[key]) for each, key in zip(examples, keys, strict=True)]
    records = [_record_of([each for each, own in placed if own != fold]) for fold in range(_RECORD_FOLDS)]
    return [_with_record(each, records[fold]) for each, fold in placed]


def _record_of(examples: Sequence[Example]) -> TrackRecord:
    return TrackRecord.of([(each.question, each.correct) for each in examples])


def _with_record(example: Example, record: TrackRecord) -> Example:
    reading = record.reading(example.question)
    return replace(
        example,
        inputs={**example.inputs, **reading.inputs},
        values={**example.values, "record": reading.value or 0.0},
    )
