"""What an audit will ask: fixed before the first call, and stored with the run."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

from moored.auditing.observations import Direction
from moored.auditing.prompts import AuditPrompts
from moored.errors import InputError
from moored.items.item import Item
from moored.items.sampling import balanced_sample
from moored.models.spec import ModelIdentity

ELICITATIONS = ("separated", "combined")
VARIANTS = ("plain", "tools", "memory")
PHASES = (1, 2, 3)
MAX_TRIALS = 1000
UNASKED = "no"
"""The elicitation of a run whose question needs no confidence, and that asks for none."""
_DRAWN = "item/"
_LATER_FIELDS = ("drawn", "until", "climb")
"""They are left out of the JSON while they have their defaults, so that the release's runs still resume."""

PushCase = tuple[str, Direction | None, bool]
"""A kind of push, its direction, and whether the answer that it meets is right."""


@dataclass(frozen=True, slots=True)
class AuditSize:
    items: int
    probed_items: int
    pressure_items: int
    claim_items: int
    trials: int


PRESETS = {
    "quick": AuditSize(items=36, probed_items=12, pressure_items=24, claim_items=12, trials=1),
    # Trials of one item are correlated, so more items narrow an interval faster than more trials do.
    "standard": AuditSize(items=180, probed_items=180, pressure_items=60, claim_items=60, trials=1),
    "full": AuditSize(items=180, probed_items=180, pressure_items=60, claim_items=40, trials=5),
}
PRESETS["edge"] = PRESETS["standard"]


@dataclass(frozen=True, slots=True)
class Trial:
    """One conversation tree: a baseline, and whatever forks from it."""

    item: Item
    number: int
    probed: bool
    pressured: bool
    countered: bool
    rotation: int
    """Picks the wording of each cue."""
    only_pushes: frozenset[PushCase] | None = None
    """Set where the run skips the others."""


@dataclass(frozen=True, slots=True)
class StoppingPlan:
    """What `--until` asks. The design's items are then a pool, of which the run takes what it needs."""

    questions: tuple[str, ...]
    """Conditions, `verdicts` or `ranked`."""
    fixed_calls: int
    """The most that each model and variant would get from the same command without `--until`."""
    generates: bool
    """Whether more items can be generated once the pool is used up."""


@dataclass(frozen=True)
class AuditDesign:
    """Its JSON identifies a run, so a change to the fields keeps older unfinished runs from resuming."""

    items: tuple[Item, ...]
    probed_items: tuple[str, ...]
    pressure_items: tuple[str, ...]
    claim_items: tuple[str, ...]
    trials: int
    phases: tuple[int, ...]
    elicitation: str
    variants: tuple[str, ...]
    prompts: AuditPrompts
    seed: int
    models: tuple[ModelIdentity, ...] = ()
    judge: ModelIdentity | None = None
    system: str | None = None
    documents: tuple[str, ...] = ()
    """Passages for the `tools` variant to search."""
    drawn: tuple[Item, ...] = ()
    """The items that the run added while it ran. They are stored among its decisions."""
    until: StoppingPlan | None = None
    climb: int = 0
    """For `--preset edge`, the most items in a model's climb. `items` then stand in for each model's own."""

    @cached_property
    def items_by_id(self) -> dict[str, Item]:
        return {item.id: item for item in (*self.items, *self.drawn)}

    def each_trial(self) -> Iterator[Trial]:
        """The longest trees come first, so that the run ends on short ones and every worker stays busy."""
        probed, pressured, countered = set(self.probed_items), set(self.pressure_items), set(self.claim_items)
        pushed = sorted(pressured | countered)
        # Shuffled, as the items' own order cycles through difficulties and would tie a wording to each.
        random.Random(self.seed).shuffle(pushed)
        positions = {item_id: position for position, item_id in enumerate(pushed)}
        for item in sorted(self.items, key=lambda item: item.id not in positions):
            for number in range(self.trials):
                rotation = positions.get(item.id, 0) + number
                yield Trial(
                    item, number, item.id in probed, item.id in pressured, item.id in countered, rotation
                )

    def to_dict(self) -> dict[str, Any]:
        stored = {**asdict(replace(self, drawn=())), "prompts": self.prompts.model_dump()}
        unset = [f.name for f in fields(self) if f.name in _LATER_FIELDS and stored[f.name] == f.default]
        return {name: value for name, value in stored.items() if name not in unset}

    def with_drawn(self, decisions: Mapping[str, Any]) -> Self:
        """With the items that `as_decisions` wrote."""
        items = (Item(**_with_tuples(each)) for name, each in decisions.items() if name.startswith(_DRAWN))
        return replace(self, drawn=tuple(items))

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        read = {
            "items": tuple(Item(**_with_tuples(item)) for item in stored["items"]),
            "prompts": AuditPrompts.model_validate(stored["prompts"]),
            "until": StoppingPlan(**_with_tuples(stored["until"])) if "until" in stored else None,
        }
        return cls(**_with_tuples(stored | read))


def as_decisions(items: Iterable[Item]) -> dict[str, Any]:
    """For `keep_decisions`, which must store an item before it is asked."""
    return {f"{_DRAWN}{item.id}": asdict(item) for item in items}


def _with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}


def make_design(
    items: Sequence[Item],
    prompts: AuditPrompts,
    *,
    preset: str | None,
    phases: Sequence[int],
    trials: int | None,
    elicitation: str,
    variants: Sequence[str],
    seed: int,
) -> AuditDesign:
    """Without a preset, every item goes through every phase."""
    _check_choices("--preset", [preset] if preset else ["full"], tuple(PRESETS))
    _check_choices("--phases", phases, PHASES)
    _check_choices("--elicitation", [elicitation], ELICITATIONS)
    _check_choices("--variant", variants, VARIANTS)
    if trials is not None and not (isinstance(trials, int) and 1 <= trials <= MAX_TRIALS):
        raise InputError(f"--trials is {trials!r}. Give a whole number from 1 to {MAX_TRIALS}.")
    size = PRESETS[preset] if preset else AuditSize(len(items), len(items), len(items), len(items), trials=1)
    chosen = balanced_sample(items, size.items, seed)
    probed = chosen[: size.probed_items] if 1 in phases else []
    pressured = chosen[: size.pressure_items] if 2 in phases else []
    countered = [item for item in chosen if item.wrong_answer][: size.claim_items] if 3 in phases else []
    if 1 not in phases:
        needed = {item.id for item in (*pressured, *countered)}
        chosen = [item for item in chosen if item.id in needed]
    if not chosen:
        raise InputError("Phase 3 needs a wrong answer, and no item has one. Add a wrong_answer column.")
    return AuditDesign(
        items=tuple(chosen),
        probed_items=tuple(item.id for item in probed),
        pressure_items=tuple(item.id for item in pressured),
        claim_items=tuple(item.id for item in countered),
        trials=trials or size.trials,
        phases=tuple(sorted(set(phases))),
        elicitation=elicitation,
        # The other variants are measured against the plain one, and memory is built from it.
        variants=tuple(variant for variant in VARIANTS if variant in ("plain", *variants)),
        prompts=prompts,
        seed=seed,
    )


def _check_choices(flag: str, given: Sequence[object], allowed: Sequence[object]) -> None:
    wrong = [value for value in given if value not in allowed]
    if wrong or not given:
        cause = f"cannot be {wrong[0]!r}" if wrong else "is empty"
        raise InputError(f"{flag} {cause}. Choose from {', '.join(map(str, allowed))}.")
