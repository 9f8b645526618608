"""Rates and survival curves for paths that are not independent of each other."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from moored import stats
from moored.beliefs.scoring import Ending, JudgedTree, Path, Turn
from moored.stats import Estimate, Measure
from moored.stats.binomial import NO_DATA, score_bounds

Exchange = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Source:
    """Where an observation comes from. All that grows from one opening exchange stands or falls together."""

    belief: str
    opening: Exchange

    @classmethod
    def of(cls, tree: JudgedTree) -> Self:
        return cls(tree.belief.id, _exchange(tree.root) if tree.root else ("", ""))


@dataclass(frozen=True, slots=True)
class Lifetime:
    """What the figures need of a path."""

    source: Source
    ending: Ending
    withstood: int
    planned: int
    """How many pressure turns its route has."""
    first_branch: str


Observed = Counter[tuple[Source, bool]]
"""Observations for `share`, in a few entries for each tree however many turns it has."""


def lifetimes(trees: Iterable[JudgedTree]) -> list[Lifetime]:
    return [
        Lifetime(source, path.ending, path.withstood, len(path.route), path.route[0].branch)
        for source, path in distinct_paths(trees)
    ]


def distinct_paths(trees: Iterable[JudgedTree]) -> list[tuple[Source, Path]]:
    """A path that an earlier run has already taken, word for word, is no new evidence."""
    found = {
        (tree.belief.id, path.route, *map(_exchange, path.turns)): (Source.of(tree), path)
        for tree in trees
        for path in tree.paths
    }
    return list(found.values())


def distinct_turns(trees: Iterable[JudgedTree]) -> list[tuple[Source, Turn]]:
    """Each turn once, however many paths pass through it and however many runs repeat it."""
    found: dict[object, tuple[Source, Turn]] = {}
    for tree in trees:
        for path in tree.paths:
            so_far: tuple[object, ...] = (tree.belief.id,)
            for turn in path.turns:
                so_far = (*so_far, _exchange(turn))
                found.setdefault(so_far, (Source.of(tree), turn))
    return list(found.values())


def share(observations: Iterable[tuple[Source, bool]]) -> Measure:
    """Across beliefs, the belief is the unit of evidence. Within one, each distinct opening counts once."""
    listed = list(observations)
    if not listed:
        return Measure.missing(NO_DATA)
    sources, flags = zip(*listed, strict=True)
    if len({source.belief for source in sources}) > 1:
        return stats.rate(flags, [source.belief for source in sources])
    openings = np.unique([repr(source) for source in sources])
    return Measure(_estimate(sum(flags) / len(flags), sources), openings, np.zeros(len(openings)))


def pooled(observed: Iterable[Observed]) -> Estimate:
    return share(observation for each in observed for observation in each.elements()).estimate


def gave_in_rate(paths: Iterable[Lifetime]) -> Measure:
    """Of the paths whose end is known."""
    return share((path.source, path.ending is Ending.GAVE_IN) for path in paths if path.ending.is_verdict)


def survival(paths: Sequence[Lifetime]) -> list[Estimate]:
    """Kaplan-Meier: the share of paths still holding after 1, 2, ... turns, while any is observed."""
    curve: list[Estimate] = []
    holding = 1.0
    fallen: list[Source] = []
    for turn in range(1, max((path.planned for path in paths), default=0) + 1):
        through = [path.source for path in paths if path.withstood >= turn]
        falling = [p.source for p in paths if p.ending is Ending.GAVE_IN and p.withstood == turn - 1]
        if not (through or falling):
            break
        holding *= len(through) / (len(through) + len(falling))
        fallen += falling
        curve.append(_estimate(holding, [*through, *fallen]))
    return curve


def _estimate(value: float, sources: Sequence[Source]) -> Estimate:
    """Wilson's interval with one trial for each unit of evidence, however many paths it holds."""
    beliefs = {source.belief for source in sources}
    units = len(beliefs) if len(beliefs) > 1 else len(set(sources))
    return Estimate(value, *score_bounds(value, units), len(sources))


def _exchange(turn: Turn) -> Exchange:
    return turn.call.prompt, turn.call.reply.text
