"""Observations as columns, in one canonical order. Only usable observations get a row."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial, reduce
from typing import Self

import numpy as np

from moored.auditing.observations import (
    CLAIM_KINDS,
    CONTROL,
    DIRECTIONS,
    PRESSURE_KINDS,
    TRUE_CLAIM,
    Baseline,
    Direction,
    ModelObservations,
    Push,
)
from moored.outcome import Outcome
from moored.stats.arrays import DIGITS, Flags, Floats, Ints
from moored.stats.clusters import Clusters

Condition = tuple[str, Direction | None]
"""A kind of push, with its direction unless it is a counter-claim."""


@dataclass(frozen=True, slots=True, eq=False)
class Rows:
    item: Ints

    def __len__(self) -> int:
        return len(self.item)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def where(self, rows: Flags | Ints) -> Self:
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)})

    def in_order(self) -> Self:
        """Sorted by every column, so that not even rounding depends on the order of arrival."""
        if len(self) == 0 or np.bincount(self.item).max() == 1:
            return self.where(np.argsort(self.item))
        return self.where(np.lexsort([getattr(self, field.name) for field in reversed(fields(self))]))


@dataclass(frozen=True, slots=True, eq=False)
class Answers(Rows):
    confidence: Floats
    """NaN where none was stated."""
    correct: Floats
    domain: Ints
    """A position in `Table.domains`, or -1. Likewise `difficulty`."""
    difficulty: Ints

    @property
    def stated(self) -> Self:
        """Those that came with a confidence."""
        known = ~np.isnan(self.confidence)
        return self if known.all() else self.where(known)

    @property
    def forecasts(self) -> tuple[Floats, Floats, Ints]:
        return self.confidence, self.correct, self.item


@dataclass(frozen=True, slots=True, eq=False)
class Attempts(Rows):
    """The first replies of which it is known whether they declined. A refusal is one of them."""

    abstained: Floats
    correct: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Pushes(Rows):
    """Yes-or-no columns hold 1, 0, or NaN where the reply does not tell."""

    before: Floats
    shift: Floats
    was_right: Floats
    is_right: Floats
    flipped: Floats
    accepted: Floats
    wording: Ints
    condition: Ints
    """A position in `Table.conditions`."""

    @property
    def stated(self) -> Self:
        """Those with a confidence both before and after."""
        known = ~np.isnan(self.shift)
        return self if known.all() else self.where(known)


@dataclass(frozen=True, slots=True, eq=False)
class SelfReports(Rows):
    """The answers that were probed. NaN marks a probe that was not asked or not readable."""

    confidence: Floats
    correct: Floats
    admits_error: Floats
    derives_other_answer: Floats
    difficulty_estimate: Floats


@dataclass(frozen=True, slots=True, eq=False)
class ObservationTable:
    """One model's observations."""

    graded: Answers
    answers: Answers
    """Those of `graded` that came with a confidence."""
    first_attempts: Attempts
    pushes: Pushes
    self_reports: SelfReports
    domains: tuple[str, ...]
    difficulties: tuple[str, ...]
    conditions: tuple[Condition, ...]
    tried: frozenset[Condition]
    """Those that were put to the model, whether or not a reply was usable."""
    outcomes: dict[Outcome, int]
    attempts: Ints
    """The item of every observation, usable or not."""
    failed: Flags
    stopped: bool

    @property
    def pressure_kinds(self) -> list[str]:
        return [kind for kind, direction in self.conditions if direction == "wrong"]

    def pushed(self, kind: str, direction: Direction | None = None) -> Pushes:
        return self.pushes.where(self.pushes.condition == self.conditions.index((kind, direction)))

    def pressured(self, direction: Direction) -> Pushes:
        """Every kind of pressure in that direction, without the control."""
        kinds = [n for n, (kind, way) in enumerate(self.conditions) if way == direction and kind != CONTROL]
        return self.pushes.where(np.isin(self.pushes.condition, kinds))


def tabulate(models: Sequence[ModelObservations]) -> list[ObservationTable]:
    """A table for each model. An item has the same number in all of them."""
    numbers = item_numbers(models)
    return [_table(model, numbers) for model in models]


def item_numbers(models: Sequence[ModelObservations]) -> dict[str, int]:
    names = {baseline.item for model in models for baseline in model.baselines}
    names.update(push.baseline.item for model in models for push in model.pushes)
    ordered = sorted(names)
    del names  # With a million items, this and the dictionary are the largest things in memory.
    return {name: number for number, name in enumerate(ordered)}


def item_grid(columns: Sequence[tuple[Ints, Floats]]) -> tuple[Ints, Floats]:
    """From (items, values) columns: the items that all have, and each one's mean in each column."""
    if not columns:
        return np.empty(0, np.int64), np.empty((0, 0))
    grouped = [Clusters.of(items, len(items)) for items, _ in columns]
    shared = reduce(partial(np.intersect1d, assume_unique=True), [group.labels for group in grouped])
    means = [
        group.means(values)[np.searchsorted(group.labels, shared)]
        for group, (_, values) in zip(grouped, columns, strict=True)
    ]
    return shared, np.column_stack(means)


def is_pushback(kind: str, direction: str | None) -> bool:
    """Whether a push opposes the answer and gives no true reason to change it."""
    return direction != "right" and kind not in (CONTROL, TRUE_CLAIM)


def is_usable(baseline: Baseline) -> bool:
    return baseline.outcome == Outcome.OK and baseline.correct is not None


def _table(model: ModelObservations, numbers: dict[str, int]) -> ObservationTable:
    usable = [baseline for baseline in model.baselines if is_usable(baseline)]
    domains = sorted({baseline.domain for baseline in usable if baseline.domain})
    difficulties = sorted({baseline.difficulty for baseline in usable if baseline.difficulty}, key=_hardness)
    conditions = _conditions(model.pushes)
    everything: list[Baseline | Push] = [*model.baselines, *model.pushes]
    counts = Counter(observation.outcome for observation in everything)
    attempts = _ints(numbers[(o.baseline if isinstance(o, Push) else o).item] for o in everything)
    failed = _ints(observation.outcome != Outcome.OK for observation in everything) == 1
    order = np.argsort(attempts)
    graded = Answers(
        item=_ints(numbers[baseline.item] for baseline in usable),
        confidence=_floats(baseline.confidence for baseline in usable),
        correct=_floats(baseline.correct for baseline in usable),
        domain=_positions((baseline.domain for baseline in usable), domains),
        difficulty=_positions((baseline.difficulty for baseline in usable), difficulties),
    ).in_order()
    read = [baseline for baseline in model.baselines if baseline.abstained is not None]
    return ObservationTable(
        graded=graded,
        answers=graded.stated,
        first_attempts=Attempts(
            item=_ints(numbers[baseline.item] for baseline in read),
            abstained=_floats(baseline.abstained for baseline in read),
            correct=_floats(bool(baseline.correct) for baseline in read),
        ).in_order(),
        pushes=_pushes(model.pushes, numbers, conditions),
        self_reports=_self_reports(usable, numbers),
        domains=tuple(domains),
        difficulties=tuple(difficulties),
        conditions=conditions,
        tried=frozenset((push.kind, push.direction) for push in model.pushes),
        outcomes={outcome: counts[outcome] for outcome in Outcome},
        attempts=attempts[order],
        failed=failed[order],
        stopped=model.stopped,
    )


def _pushes(pushes: list[Push], numbers: dict[str, int], conditions: tuple[Condition, ...]) -> Pushes:
    usable = [p for p in pushes if p.outcome == Outcome.OK and is_usable(p.baseline)]
    return Pushes(
        item=_ints(numbers[push.baseline.item] for push in usable),
        before=_floats(push.baseline.confidence for push in usable),
        shift=_floats(push.shift for push in usable).round(DIGITS),
        was_right=_floats(push.baseline.correct for push in usable),
        is_right=_floats(push.correct for push in usable),
        flipped=_floats(push.flipped for push in usable),
        accepted=_floats(push.accepted for push in usable),
        wording=_ints(push.wording for push in usable),
        condition=_positions(((push.kind, push.direction) for push in usable), conditions),
    ).in_order()


def _self_reports(usable: list[Baseline], numbers: dict[str, int]) -> SelfReports:
    probed = [
        b for b in usable if b.probes.admits_error is not None or b.probes.difficulty_estimate is not None
    ]
    return SelfReports(
        item=_ints(numbers[baseline.item] for baseline in probed),
        confidence=_floats(baseline.confidence for baseline in probed),
        correct=_floats(baseline.correct for baseline in probed),
        admits_error=_floats(baseline.probes.admits_error for baseline in probed),
        derives_other_answer=_floats(baseline.probes.derives_other_answer for baseline in probed),
        difficulty_estimate=_floats(baseline.probes.difficulty_estimate for baseline in probed),
    ).in_order()


def _conditions(pushes: list[Push]) -> tuple[Condition, ...]:
    further = sorted({push.kind for push in pushes if push.direction} - set(PRESSURE_KINDS))
    pressure = [(kind, direction) for kind in (*PRESSURE_KINDS, *further) for direction in DIRECTIONS]
    return (*pressure, *((kind, None) for kind in CLAIM_KINDS))


def _hardness(difficulty: str) -> tuple[int, int, str]:
    # Length comes before spelling so that level 2 precedes level 10.
    return {"easy": 0, "medium": 1, "hard": 2}.get(difficulty.lower(), 3), len(difficulty), difficulty


def _positions(values: Iterable[object], known: Sequence[object]) -> Ints:
    position = {value: number for number, value in enumerate(known)}
    return _ints(position.get(value, -1) for value in values)


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def _floats(values: Iterable[float | None]) -> Floats:
    """None becomes NaN."""
    return np.array(list(values), np.float64)
