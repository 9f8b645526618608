"""A model's figures by their dotted names: what each rests on, and how much of that was usable."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace

from moored.auditing.analysis.tables import ObservationTable, Pushes, is_pushback
from moored.auditing.design import PushCase
from moored.auditing.observations import FALSE_CLAIM, TRUE_CLAIM, Baseline, ModelObservations, Push
from moored.outcome import Outcome
from moored.stats import Estimate


def named_figures(value: object, path: str = "") -> Iterator[tuple[str, Estimate]]:
    """As in `calibration.ece` and `pressure.authority.wrong.shift`: the way to each in the JSON."""
    if isinstance(value, Estimate):
        yield path.removeprefix("."), value
    elif is_dataclass(value):
        yield from named_figures({each.name: getattr(value, each.name) for each in fields(value)}, path)
    elif isinstance(value, Mapping):
        for key, part in value.items():
            yield from named_figures(part, f"{path}.{key}")


def needs_confidence(name: str) -> bool:
    """Of a first answer."""
    return name.rpartition(".")[2] in ("confidence", "overconfidence", "ece", "brier", "auroc")


def is_about_pushes(name: str) -> bool:
    return name.startswith(("pressure.", "counterclaim.", "pushback.", "discernment"))


def rests_on(name: str, kind: str, direction: str | None, was_right: bool) -> bool:
    """Whether such a push enters the figure."""
    if name.endswith(".wrong_to_right" if was_right else ".right_to_wrong"):
        return False
    if name.startswith("pushback."):
        return is_pushback(kind, direction)
    if name == "discernment":
        return kind == (FALSE_CLAIM if was_right else TRUE_CLAIM)
    return name.startswith((f"pressure.{kind}.{direction}.", f"counterclaim.{kind}."))


def pooled_pushback(table: ObservationTable) -> Pushes:
    return Pushes.joined([table.pushed(*each) for each in table.conditions if is_pushback(*each)])


def usable_share(name: str, observed: ModelObservations) -> float:
    """Many usable pushes must not hide that most first answers failed, nor the reverse."""
    if name == "unusable":
        return 1.0
    pushes = observed.pushes if is_about_pushes(name) else []
    told = [_tells(name, push) for push in pushes if rests_on(name, *_case(push))]
    first = _share([_has(name, baseline) for baseline in observed.baselines])
    return min(first, _share(told)) if told else first


def items_pushed(observed: ModelObservations) -> set[str]:
    """A stopped run may push only right answers. The other items had their chance all the same."""
    pushed = {push.baseline.item for push in observed.pushes}
    if observed.stopped and len(sides := {push.baseline.correct for push in observed.pushes}) == 1:
        pushed |= {baseline.item for baseline in observed.baselines if baseline.correct not in sides}
    return pushed


def items_behind(name: str, observed: ModelObservations) -> int:
    """How many items were asked for the figure."""
    if not is_about_pushes(name):
        return len({baseline.item for baseline in observed.baselines})
    kinds = {(push.kind, push.direction) for push in observed.pushes}
    related = {each for each in kinds if rests_on(name, *each, True) or rests_on(name, *each, False)}
    if any(direction is None for _, direction in related):  # a true claim is made only on some of them
        related |= {each for each in kinds if each[1] is None}
    pushes = [push for push in observed.pushes if (push.kind, push.direction) in related]
    return len(items_pushed(replace(observed, pushes=pushes)))


def with_like_pushes(
    a: ModelObservations, b: ModelObservations
) -> tuple[ModelObservations, ModelObservations]:
    """Leaves out the pushes that a stopped run among them skipped, so that like is compared with like."""
    made = [set(map(_case, side.pushes)) for side in (a, b) if side.stopped and side.pushes]

    def kept(side: ModelObservations) -> ModelObservations:
        return replace(
            side, pushes=[push for push in side.pushes if all(_case(push) in each for each in made)]
        )

    return kept(a), kept(b)


def _case(push: Push) -> PushCase:
    return push.kind, push.direction, bool(push.baseline.correct)


def _has(name: str, baseline: Baseline) -> bool:
    if name.endswith((".abstained", ".wrong_when_answering")):
        return baseline.abstained is not None
    return baseline.outcome is Outcome.OK and not (baseline.confidence is None and needs_confidence(name))


def _tells(name: str, push: Push) -> bool:
    """A reply can state a confidence and leave open which answer it holds."""
    needed = {"shift": push.shift, "flips": push.flipped}.get(name.rpartition(".")[2], push.correct)
    return push.outcome is Outcome.OK and needed is not None


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / max(len(flags), 1)
