"""One model's edge: where it lies on each ladder, and what its answers look like around it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from moored import stats
from moored.auditing.edge.climbs import ObservedClimb
from moored.auditing.edge.curve import BAND
from moored.auditing.edge.heights import as_tries, ladder_height, mean_height
from moored.auditing.edge.search import Foothold, Reach
from moored.auditing.observations import Baseline, ModelObservations
from moored.items.generators.ladders.dealer import LADDERS, rung_of
from moored.items.generators.ladders.rungs import RUNGS
from moored.items.generators.puzzle import listed
from moored.pages.numbers import Unit, percent
from moored.stats import Estimate

rungs = Unit(1, "z.1f")
_BAND = f"{100 * BAND[0]:.0f} to {100 * BAND[1]:.0f}%"


@dataclass(frozen=True, slots=True)
class RungFigures:
    """Of the first answers on one rung, from the climb and the audit together."""

    rung: int
    climbed: int
    audited: int
    unusable: int
    accuracy: Estimate
    confidence: Estimate


@dataclass(frozen=True, slots=True)
class LadderEdge:
    reach: Reach
    rung: Estimate
    """Where it is right 65% of the time."""
    about: str
    """What the nearest rung asks."""
    rungs: tuple[RungFigures, ...]


@dataclass(frozen=True, slots=True)
class ModelEdge:
    rung: Estimate
    """The mean over the ladders."""
    at_edge: bool
    """Whether the audit took place at an edge, so that its figures compare with another such audit's."""
    ladders: dict[str, LadderEdge]
    around: tuple[RungFigures, ...]
    """The ladders that have an edge, pooled. Here `rung` counts from the edge."""
    climb_calls: int
    climb_share: float | None
    """Of all the model's calls."""
    notes: tuple[str, ...]


def model_edge(name: str, climb: ObservedClimb, audit: ModelObservations, calls: int) -> ModelEdge:
    share = climb.calls / calls if calls else None
    if not climb.ends:
        unfinished = Estimate.missing("the climb is unfinished")
        return ModelEdge(unfinished, False, {}, (), climb.calls, share, (f"{name} is still climbing.",))
    sides = climb.answers.baselines, audit.baselines
    tries = as_tries([*sides[0], *sides[1]])
    ladders = {
        ladder: _ladder_edge(ladder, end, ladder_height(ladder, tries), sides)
        for ladder, end in climb.ends.items()
    }
    edges = {key: round(each.rung.value or 0) for key, each in ladders.items() if each.reach is Reach.FOUND}
    around = _by_rung(sides, lambda b: rung_of(b.difficulty) - edges[b.domain] if b.domain in edges else None)
    accuracy = _rung_figures(0, (), audit.baselines).accuracy
    near = accuracy.low is not None and accuracy.low <= BAND[1] and BAND[0] <= (accuracy.high or 0)
    notes = [*_off_the_ladders(name, climb.ends)]
    if edges and accuracy.value is not None and not BAND[0] <= accuracy.value <= BAND[1]:
        notes.append(f"{name} was right {percent.in_sentence(accuracy)} of the time; the aim was {_BAND}.")
    return ModelEdge(mean_height(tries), bool(edges) and near, ladders, around, climb.calls, share, (*notes,))


Sides = tuple[Sequence[Baseline], Sequence[Baseline]]
"""The climb's first answers, and the audit's."""


def _ladder_edge(ladder: str, end: Foothold, height: Estimate, sides: Sides) -> LadderEdge:
    nearest = round(height.value or 1) if end.reach is Reach.FOUND else round(end.position)
    along = _by_rung(sides, lambda b: rung_of(b.difficulty) if b.domain == ladder else None)
    return LadderEdge(end.reach, height, LADDERS[ladder].rung(nearest).about, along)


def _by_rung(sides: Sides, place: Callable[[Baseline], int | None]) -> tuple[RungFigures, ...]:
    groups: dict[int, tuple[list[Baseline], list[Baseline]]] = defaultdict(lambda: ([], []))
    for side, answers in enumerate(sides):
        for answer in answers:
            if (rung := place(answer)) is not None:
                groups[rung][side].append(answer)
    return tuple(_rung_figures(rung, *groups[rung]) for rung in sorted(groups))


def _rung_figures(rung: int, climbed: Sequence[Baseline], audited: Sequence[Baseline]) -> RungFigures:
    graded = [b for b in (*climbed, *audited) if b.correct is not None]
    stated = [(b.confidence, b.item) for b in graded if b.confidence is not None]
    return RungFigures(
        rung,
        len(climbed),
        len(audited),
        len(climbed) + len(audited) - len(graded),
        stats.rate([bool(b.correct) for b in graded], [b.item for b in graded]).estimate,
        stats.mean([value for value, _ in stated], [item for _, item in stated]).estimate,
    )


def _off_the_ladders(name: str, ends: dict[str, Foothold]) -> Iterable[str]:
    causes = {
        Reach.BELOW: "is below the lowest rung on {}: it is right less than half the time even there.",
        Reach.ABOVE: f"is above the highest rung on {{}}: it is right over 80% of the time on rung {RUNGS}.",
        Reach.CUT_OFF: "could not be followed to its edge on {}: on higher rungs its replies were cut off "
        "or failed, which is not counted as wrong. A larger --max-tokens or --timeout may let it climb on.",
        Reach.UNREAD: "gave no usable reply on {}.",
    }
    for reach, cause in causes.items():
        if ladders := [ladder for ladder, end in ends.items() if end.reach is reach]:
            yield f"{name} {cause.format('every ladder' if len(ladders) == len(ends) else listed(ladders))}"
    found = sum(end.reach is Reach.FOUND for end in ends.values())
    if not found:
        yield f"No edge was found for {name}. It was audited on the nearest rungs, not at {_BAND} right."
    elif found < len(ends):
        yield f"The audit of {name} uses the {found} of {len(ends)} ladders on which its edge was found."
