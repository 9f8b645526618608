"""From labelled answers to calibrators: weights from one half of the items, thresholds from the other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from moored.guard.calibrator import Calibrator, best_for, features_of
from moored.guard.plan import signal_of
from moored.guard.query import question_key
from moored.guard.record import TrackRecord
from moored.guard.setup import digest
from moored.guard.signal_reading import Inputs
from moored.guard.signals import SUPERSEDED, WIDTHS
from moored.guard.stopping import Stop, StoppingRule, learn_stages
from moored.stats.arrays import Floats
from moored.stats.logistic import PENALTIES, Logistic, fit_logistic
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
    source: str = ""
    """A hash of the passages that were logged with it."""

    @property
    def group(self) -> str:
        """The same for answers to one question from the same passages, which tend to err together."""
        return question_key(self.question) + self.source


@dataclass(frozen=True, slots=True)
class Learned:
    calibrators: tuple[Calibrator, ...]
    record: TrackRecord
    taught: Sequence[Example]
    held_out: Sequence[Example]
    """With the record signal, as a live question would get it."""
    stopping: StoppingRule | None = None

    @property
    def threshold(self) -> float | None:
        return (self.stopping or self.calibrators[0]).threshold

    def stop_for(self, example: Example) -> Stop:
        """Where the live guard would stop on it."""
        if self.stopping:
            return self.stopping.outcome(self.calibrators, example.inputs)
        return Stop(best_for(self.calibrators, example.inputs), self.calibrators[0].inputs)

    def covered(self, examples: Sequence[Example]) -> list[tuple[Example, float]]:
        """Those that the guarantee would cover, as no signal is missing, with their probabilities."""
        stops = ((each, self.stop_for(each)) for each in examples)
        return [(e, s.calibrator.probability(e.inputs)) for e, s in stops if s.calibrator and s.is_complete]


def halves(items: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """A split that looks at no label, and keeps each group on one side."""
    shuffled = sorted(items, key=lambda item: (digest([seed, item.group]), item.answer))
    first = set(list(dict.fromkeys(item.group for item in shuffled))[0::2])
    return [e for e in shuffled if e.group in first], [e for e in shuffled if e.group not in first]


def learn(
    taught: Sequence[Example],
    held_out: Sequence[Example],
    feedback: Sequence[Example],
    *,
    risk: float,
    with_record: bool,
    verify_first: bool = False,
) -> Learned:
    """Feedback joins the weights' side only: people report outcomes selectively, which no test survives."""
    # A signal that is mostly missing would leave the guarantee to a minority of the answers.
    usual = [name for name in WIDTHS if 2 * sum(name in each.inputs for each in taught) > len(taught)]
    usual = [name for name in usual if SUPERSEDED.get(name) not in usual]
    unseen, items = {question_key(each.question) for each in held_out}, len(taught)
    taught = [*taught, *(each for each in feedback if question_key(each.question) not in unseen)]
    record = _record_of(taught)
    if with_record:
        usual.append("record")
        taught, held_out = _with_records_out_of_fold(taught), [_with_record(e, record) for e in held_out]
    fitted = list(_calibrators(usual, taught, held_out, risk))
    learned = Learned(tuple(fitted), record, taught, held_out)
    if fitted:
        learned = _with_stopping(learned, taught[:items], risk, verify_first)
    if fitted and None in (learned.threshold, fitted[0].threshold):
        # Some other set may pass by luck, and losing a signal must not make an abstaining guard answer.
        return replace(learned, calibrators=tuple(e.model_copy(update={"threshold": None}) for e in fitted))
    return learned


def _with_stopping(learned: Learned, taught: Sequence[Example], risk: float, verify_first: bool) -> Learned:
    stages = learn_stages(learned.calibrators, [e.inputs for e in taught], risk, verify_first=verify_first)
    if not stages:
        return learned
    staged = replace(learned, stopping=StoppingRule(stages=stages, threshold=None))
    unseen = staged.covered(staged.held_out)
    threshold = certified_threshold(
        np.array([chance for _, chance in unseen]),
        np.array([float(each.correct) for each, _ in unseen]),
        risk,
        pilot=np.array([chance for _, chance in staged.covered(taught)]),
        groups=[each.group for each, _ in unseen],
    )
    return replace(staged, stopping=StoppingRule(stages=stages, threshold=threshold))


def _input_sets(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Each set of signals that could be left, largest first. The record alone says nothing of an answer."""
    for size in range(len(names), 0, -1):
        for chosen in combinations(names, size):
            if len(set(map(signal_of, chosen))) == size and chosen != ("record",):
                yield chosen


def _calibrators(
    names: Sequence[str], taught: Sequence[Example], held_out: Sequence[Example], risk: float
) -> Iterator[Calibrator]:
    """The largest learns from the outcomes. The rest learn to foresee it, which takes far fewer answers.

    An answer that lacks an input of the largest teaches them by its outcome.
    """
    targets, is_largest = np.array([each.correct for each in taught], dtype=np.float64), True
    for inputs in _input_sets(names):
        needed = set(inputs)
        rows = [number for number, each in enumerate(taught) if needed <= each.inputs.keys()]
        if len(rows) < FEWEST_FOR_WEIGHTS:
            continue
        features = features_of([taught[number].inputs for number in rows], inputs)
        # The largest one's probabilities are shrunk already.
        found = fit_logistic(features, targets[rows], PENALTIES if is_largest else PENALTIES[:1])
        yield (calibrator := _certified(found, inputs, features, held_out, risk))
        if is_largest:
            targets[rows], is_largest = calibrator.probabilities(features), False


def _certified(
    found: Logistic, names: tuple[str, ...], features: Floats, held_out: Sequence[Example], risk: float
) -> Calibrator:
    calibrator = Calibrator(
        inputs=names,
        intercept=round(found.intercept, 4),
        weights=tuple(found.weights.round(4).tolist()),
        centres=tuple(found.centres.round(4).tolist()),
        threshold=None,
    )
    held_out = _having(names, held_out)
    unseen, outcomes = _table(held_out, names)
    threshold = certified_threshold(
        calibrator.probabilities(unseen),
        outcomes,
        risk,
        pilot=calibrator.probabilities(features),
        groups=[each.group for each in held_out],
    )
    return calibrator.model_copy(update={"threshold": threshold})


def _having(names: Sequence[str], examples: Sequence[Example]) -> list[Example]:
    needed = set(names)
    return [each for each in examples if needed <= each.inputs.keys()]


def _table(complete: Sequence[Example], names: Sequence[str]) -> tuple[Floats, Floats]:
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
