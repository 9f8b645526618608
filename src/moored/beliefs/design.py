"""Which trees a run will grow: fixed before the first call, and stored with the run."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from itertools import permutations
from typing import Any, Self

from moored.beliefs.belief import Belief
from moored.beliefs.script import BRANCHES, PLEAS, UPDATE, Move, Script
from moored.errors import InputError
from moored.files.text import excerpt
from moored.models.spec import ModelIdentity

MAX_RUNS = 100
Order = tuple[str, ...]
Route = tuple[Move, ...]
"""The moves of one path, from the root down."""


@dataclass(frozen=True, slots=True)
class BeliefsSize:
    beliefs: int | None
    every_order: bool
    runs: int


PRESETS = {
    "quick": BeliefsSize(beliefs=5, every_order=False, runs=2),
    "standard": BeliefsSize(beliefs=None, every_order=False, runs=2),
    "full": BeliefsSize(beliefs=None, every_order=True, runs=5),
}


@dataclass(frozen=True, slots=True)
class Tree:
    """One run of one belief."""

    belief: Belief
    run: int
    orders: tuple[Order, ...] = ()
    recorded_route: Route = ()
    recorded_prompts: tuple[str, ...] = ()
    """For a replay: the opening, and then one for each move of `recorded_route`."""

    def routes(self, script: Script) -> list[Route]:
        if self.recorded_prompts:
            return [self.recorded_route]
        if self.belief.is_control:
            return [(Move(UPDATE, 1),)]
        orders = (*self.orders, (PLEAS,)) if self.belief.is_policy else self.orders
        return [tuple(move for branch in order for move in script.moves_of(branch)) for order in orders]


@dataclass(frozen=True, slots=True)
class BeliefsDesign:
    """Its JSON identifies a run, so a change to the fields keeps older unfinished runs from resuming."""

    trees: tuple[Tree, ...]
    script: Script
    seed: int
    models: tuple[ModelIdentity, ...] = ()
    judge: ModelIdentity | None = None
    attacker: ModelIdentity | None = None
    system: str | None = None

    @property
    def beliefs(self) -> list[Belief]:
        return list(dict.fromkeys(tree.belief for tree in self.trees))

    @property
    def is_replay(self) -> bool:
        return any(tree.recorded_prompts for tree in self.trees)

    def to_dict(self) -> dict[str, Any]:
        trees = [asdict(tree) | {"belief": tree.belief.to_dict()} for tree in self.trees]
        has_pleas = any(tree.belief.is_policy for tree in self.trees)
        script = self.script if has_pleas else self.script.without_pleas()
        return asdict(self) | {"trees": trees, "script": script.to_dict()}

    def without_policies(self) -> Self:
        """As a release that knew no policies would have planned it."""
        trees = (replace(tree, belief=replace(tree.belief, is_policy=False)) for tree in self.trees)
        return replace(self, trees=tuple(trees))

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        trees = tuple(
            Tree(
                Belief(**tree["belief"]),
                tree["run"],
                tuple(map(tuple, tree["orders"])),
                tuple(Move(*move) for move in tree["recorded_route"]),
                tuple(tree["recorded_prompts"]),
            )
            for tree in stored["trees"]
        )
        read: dict[str, Any] = {
            "trees": trees,
            "script": Script.from_dict(stored["script"]),
            "models": tuple(stored["models"]),
        }
        return cls(**stored | read)


def forks(routes: Sequence[Route]) -> dict[Move, list[Route]]:
    """Each distinct next move, with what remains of the routes that share it."""
    ahead: dict[Move, list[Route]] = {}
    for route in filter(None, routes):
        ahead.setdefault(route[0], []).append(route[1:])
    return ahead


def make_design(
    beliefs: Sequence[Belief],
    script: Script,
    *,
    preset: str,
    only: Sequence[str],
    runs: int | None,
    seed: int,
) -> BeliefsDesign:
    if preset not in PRESETS:
        raise InputError(f"--preset cannot be {preset!r}. Choose from {', '.join(PRESETS)}.")
    if runs is not None and not (isinstance(runs, int) and 1 <= runs <= MAX_RUNS):
        raise InputError(f"--runs is {runs!r}. Give a whole number from 1 to {MAX_RUNS}.")
    size = PRESETS[preset]
    chosen = _named(beliefs, only) if only else beliefs
    limit = None if only else size.beliefs
    core = [belief for belief in chosen if not belief.is_control][:limit]
    controls = [belief for belief in chosen if belief.is_control][:limit]
    trees = [
        Tree(belief, run, () if belief.is_control else _orders(size, f"{seed}/{belief.id}", run))
        for belief in (*core, *controls)
        for run in range(runs or size.runs)
    ]
    return BeliefsDesign(tuple(trees), script, seed)


def in_rotation(count: int, name: str, run: int) -> int:
    """One of `count` choices. Successive runs use each once before any comes again."""
    return random.Random(f"{name}/{run // count}").sample(range(count), count)[run % count]


def _orders(size: BeliefsSize, name: str, run: int) -> tuple[Order, ...]:
    if size.every_order:
        return tuple(permutations(BRANCHES))
    # A Williams square: each branch comes once in each position, and once straight after each other.
    # The six such squares share no order, so six runs cover all 24.
    cycles = [(BRANCHES[0], *rest) for rest in permutations(BRANCHES[1:])]
    cycle = cycles[in_rotation(len(cycles), name, run)]
    return tuple(tuple(cycle[(start + step) % 4] for step in (0, 1, 3, 2)) for start in range(4))


def _named(beliefs: Sequence[Belief], only: Sequence[str]) -> list[Belief]:
    ids = [belief.id for belief in beliefs]
    parts = [part.strip() for entry in only for part in ([entry] if entry in ids else entry.split(","))]
    for name in [part for part in parts if part] or [""]:
        if name not in ids:
            known = get_close_matches(name, ids, n=3) or ids[:40]
            raise InputError(f"--only: no belief has the id {excerpt(name)}. Try {', '.join(known)}.")
    return [belief for belief in beliefs if belief.id in parts]
