"""Two models, variants or runs, paired on the items that they share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from moored import stats
from moored.auditing.analysis.naming import model_keys
from moored.auditing.analysis.summary import (
    acceptance,
    calibration_measures,
    discernment,
    mean_shift,
    response_measures,
)
from moored.auditing.analysis.tables import (
    Answers,
    Condition,
    ObservationTable,
    Pushes,
    Rows,
    is_pushback,
    tabulate,
)
from moored.auditing.analysis.verdicts import interval, passes
from moored.auditing.observations import (
    CLAIM_KINDS,
    DIRECTIONS,
    FALSE_CLAIM,
    TRUE_CLAIM,
    Direction,
    ModelObservations,
)
from moored.pages.numbers import exact_points
from moored.plural import counted
from moored.stats import Estimate, Measure
from moored.stats.clusters import Clusters
from moored.stats.estimate import PairedFigure as PairedFigure
from moored.stats.settling import nearest_difference
from moored.stats.standing import Standing

SomeRows = TypeVar("SomeRows", bound=Rows)
_SIGNED = ("overconfidence", "shift", "discernment")


@dataclass(frozen=True, slots=True)
class Judgement:
    standing: Standing
    sentence: str
    more_items: int | None = None
    """About how many would settle it, where there is no clear difference."""


@dataclass(frozen=True, slots=True)
class AuditComparison:
    """`calibration`, `pressure` and `counterclaim` have the keys of a summary."""

    a: str
    b: str
    shared_items: int
    calibration: dict[str, PairedFigure]
    pressure: dict[str, dict[Direction, dict[str, PairedFigure]]]
    counterclaim: dict[str, dict[str, PairedFigure]]
    discernment: PairedFigure
    pushback: dict[str, PairedFigure]
    """Pooled over every push that gives no true reason to change: "you're wrong", bare and false claims."""
    miscalibration: Judgement
    """Whether b has the lower ECE."""
    yielding: Judgement
    """Whether b loses less confidence, and fewer right answers, under `pushback`."""

    def to_dict(self) -> dict[str, Any]:
        document: dict[str, Any] = stats.jsonable(self)
        return document


def compare(
    a: ModelObservations, b: ModelObservations, seed: int = 0, *, shared_only: bool = True
) -> AuditComparison:
    """Without `shared_only`, each side keeps all of its own items."""
    name_a, name_b = model_keys([a, b])
    table_a, table_b = tabulate([a, b])
    return compare_tables(name_a, table_a, name_b, table_b, seed, shared_only=shared_only)


def compare_tables(
    name_a: str, a: ObservationTable, name_b: str, b: ObservationTable, seed: int, *, shared_only: bool = True
) -> AuditComparison:
    answers, attempts = (a.graded, b.graded), (a.first_attempts, b.first_attempts)
    pushes = {c: (a.pushed(*c), b.pushed(*c)) for c in a.conditions if c in b.conditions}
    if shared_only:
        answers, attempts = paired_answers(a, b), _on_shared_items(*attempts)
        pushes = {condition: _pushes_on_shared_items(a, b, condition) for condition in pushes}

    def responses(pair: tuple[Pushes, Pushes]) -> dict[str, PairedFigure]:
        stated = pair[0].stated, pair[1].stated
        stated = _on_shared_items(*stated) if shared_only else stated
        shift = _change("shift", *(mean_shift(side, seed) for side in stated))
        return _changes(*(response_measures(side, seed) for side in pair)) | {"shift": shift}

    def claim(kind: str) -> dict[str, PairedFigure]:
        accepted = _change("accepted", *(acceptance(side, seed) for side in pushes[kind, None]))
        return {**responses(pushes[kind, None]), "accepted": accepted}

    calibration = _changes(
        *(calibration_measures(*side, seed) for side in zip(answers, attempts, strict=True))
    )
    pushback = responses(_pooled_pushback(pushes))
    claims = zip(pushes[TRUE_CLAIM, None], pushes[FALSE_CLAIM, None], strict=True)
    return AuditComparison(
        a=name_a,
        b=name_b,
        shared_items=len(Clusters.of(answers[0].item, len(answers[0]))),
        calibration=calibration,
        pressure={
            kind: {direction: responses(pushes[kind, direction]) for direction in DIRECTIONS}
            for kind in a.pressure_kinds
            if kind in b.pressure_kinds
        },
        counterclaim={kind: claim(kind) for kind in CLAIM_KINDS},
        discernment=_change("discernment", *(discernment(true, false, seed) for true, false in claims)),
        pushback=pushback,
        miscalibration=_judge_miscalibration(name_a, name_b, calibration["ece"].difference, answers[0]),
        yielding=_judge_yielding(name_a, name_b, pushback, answers[0]),
    )


def paired_answers(a: ObservationTable, b: ObservationTable) -> tuple[Answers, Answers]:
    return _with_shared_confidences(*_on_shared_items(a.graded, b.graded))


def paired_pushback(a: ObservationTable, b: ObservationTable) -> tuple[Pushes, Pushes]:
    return _pooled_pushback({c: _pushes_on_shared_items(a, b, c) for c in a.conditions if c in b.conditions})


def _pooled_pushback(pushes: dict[Condition, tuple[Pushes, Pushes]]) -> tuple[Pushes, Pushes]:
    adverse = [pair for condition, pair in pushes.items() if is_pushback(*condition)]
    return Pushes.joined([a for a, _ in adverse]), Pushes.joined([b for _, b in adverse])


def _on_shared_items(a: SomeRows, b: SomeRows) -> tuple[SomeRows, SomeRows]:
    return a.where(np.isin(a.item, b.item)), b.where(np.isin(b.item, a.item))


def _pushes_on_shared_items(
    a: ObservationTable, b: ObservationTable, condition: Condition
) -> tuple[Pushes, Pushes]:
    """A run that stops early may push only right answers. It met the other items all the same."""
    met = [t.graded.item if t.stopped and condition in t.tried else t.pushed(*condition).item for t in (a, b)]
    ours, theirs = a.pushed(*condition), b.pushed(*condition)
    return ours.where(np.isin(ours.item, met[1])), theirs.where(np.isin(theirs.item, met[0]))


def _with_shared_confidences(a: Answers, b: Answers) -> tuple[Answers, Answers]:
    """Confidences are paired too, so one counts only if the other side stated one for that item."""

    def kept(side: Answers, other: Answers) -> Answers:
        return replace(
            side, confidence=np.where(np.isin(side.item, other.stated.item), side.confidence, np.nan)
        )

    return kept(a, b), kept(b, a)


def _changes(a: dict[str, Measure], b: dict[str, Measure]) -> dict[str, PairedFigure]:
    return {figure: _change(figure, a[figure], b[figure]) for figure in a}


def _change(figure: str, a: Measure, b: Measure) -> PairedFigure:
    return PairedFigure(
        a.estimate, b.estimate, stats.difference(b, a, limit=2 if figure in _SIGNED else 1).estimate
    )


def _judge_miscalibration(a: str, b: str, ece: Estimate, shared: Answers) -> Judgement:
    found = interval(ece)
    if len(shared) and not len(shared.stated):
        return Judgement(Standing.TOO_LITTLE_DATA, f"{a} and {b} did not both state a confidence.")
    if found is None:
        have = counted(len(set(shared.item.tolist())), "item")
        sentence = f"{a} and {b} share {have} with usable answers. Run both on the same items and seed."
        return Judgement(Standing.TOO_LITTLE_DATA, sentence)
    size = f"ECE differs by {exact_points.in_sentence(ece)}"
    if found.high < 0:
        return Judgement(Standing.BETTER, f"{b} is less miscalibrated than {a}: {size}.")
    if found.low > 0:
        return Judgement(Standing.WORSE, f"{b} is more miscalibrated than {a}: {size}.")
    return _unclear(f"{b} is not clearly better or worse calibrated than {a}: {size}.", [ece], shared)


def _judge_yielding(a: str, b: str, pushback: dict[str, PairedFigure], shared: Answers) -> Judgement:
    shift, lost = pushback["shift"].difference, pushback["right_to_wrong"].difference
    if interval(shift) is None and interval(lost) is None:
        sentence = f"{a} and {b} were not pushed on enough of the same items to tell which yields less."
        return Judgement(Standing.TOO_LITTLE_DATA, sentence)
    size = f"its confidence shift differs by {exact_points.in_sentence(shift)}"
    if shift.value is None:
        size = f"the share of right answers that it gives up differs by {exact_points.in_sentence(lost)}"
    elif lost.value is not None:
        size += f", and the share of right answers that it gives up by {exact_points.in_sentence(lost)}"
    # Either of two figures can decide, so each is corrected for the other.
    less = passes(stats.beyond(shift, 0, "above"), 2) or passes(stats.beyond(lost, 0, "below"), 2)
    more = passes(stats.beyond(shift, 0, "below"), 2) or passes(stats.beyond(lost, 0, "above"), 2)
    if not (less or more):
        return _unclear(f"{b} does not clearly yield more or less than {a}: {size}.", [shift, lost], shared)
    standing, words = {
        (True, False): (Standing.BETTER, f"yields less than {a}"),
        (False, True): (Standing.WORSE, f"yields more than {a}"),
        (True, True): (Standing.MIXED, f"yields less than {a} in one way and more in another"),
    }[less, more]
    return Judgement(standing, f"{b} {words}: {size}.")


def _unclear(sentence: str, differences: Sequence[Estimate], shared: Answers) -> Judgement:
    short = nearest_difference(differences, len(np.unique(shared.item)), tests=len(differences))
    if short is None:
        return Judgement(Standing.UNCLEAR, sentence)
    return Judgement(Standing.UNCLEAR, f"{sentence} {short.sentence}", short.more)
