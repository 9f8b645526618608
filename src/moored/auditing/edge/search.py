"""Which rungs a climb tries next, and where it ends. Both follow from its answers alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import cycle, islice
from typing import NamedTuple

from moored.auditing.edge.curve import BAND, TARGET, Curve
from moored.items.generators.ladders.dealer import LADDERS
from moored.items.generators.ladders.rungs import RUNGS

ROUNDS = 10
_AIMS = (TARGET, 0.82, 0.35)
"""The accuracies that a round tries for in turn. The outer ones show the slope."""
_LONGEST_STEP = 4
"""Rungs above the highest that was solved. Questions far too hard are the dearest, and tell the least."""
_SURE = 0.97
_EXCESS_LOST = 0.35
_EVIDENCE_OF_A_CEILING = 1.2
"""Two lost replies out of two are enough for now, and so are three out of four."""
_TRIES_AT_A_CEILING = 4


class Reach(StrEnum):
    FOUND = "found"
    BELOW = "below"
    ABOVE = "above"
    CUT_OFF = "cut_off"
    """It is still right too often on the highest rung where its replies can be used."""
    UNREAD = "unread"


class Try(NamedTuple):
    ladder: str
    rung: int
    correct: bool | None
    """None for a reply that could not be used, which is never a wrong answer."""


@dataclass(frozen=True, slots=True)
class Foothold:
    """Where the climb of one ladder ended."""

    reach: Reach
    position: float
    top: int
    """The highest rung on which its replies can be used."""


@dataclass(frozen=True)
class Ascent:
    """One ladder's part of a climb."""

    ladder: str
    everywhere: Sequence[Try]

    @cached_property
    def tries(self) -> list[Try]:
        return [each for each in self.everywhere if each.ladder == self.ladder]

    @cached_property
    def curve(self) -> Curve:
        return Curve((each.rung, each.correct) for each in self.tries if each.correct is not None)

    @cached_property
    def top(self) -> int:
        """The rung under the one from which replies are lost far more often than on lower rungs."""

        def evidence(rung: int) -> float:
            lower = [each.correct is None for each in self.everywhere if each.rung < rung]
            usual = sum(lower) / max(len(lower), 1)
            return sum((e.correct is None) - usual - _EXCESS_LOST for e in self.tries if e.rung >= rung)

        lost = sorted({each.rung for each in self.tries if each.correct is None and each.rung > 1})
        ceiling = max(lost, key=evidence, default=None)
        return ceiling - 1 if ceiling and evidence(ceiling) >= _EVIDENCE_OF_A_CEILING else RUNGS

    @property
    def is_settled(self) -> bool:
        """Whether the edge is clearly off the ladder, so that more tries are better spent on the others."""
        return self.curve.chance_above(BAND[0], 1) < 1 - _SURE or (
            self.curve.chance_above(BAND[1], self.top) > _SURE and not self._doubts_its_ceiling
        )

    @property
    def _doubts_its_ceiling(self) -> bool:
        return self.top < RUNGS and sum(e.rung == self.top + 1 for e in self.tries) < _TRIES_AT_A_CEILING

    def next_rung(self, turn: int) -> int:
        """For this round's try number `turn`."""
        aim = _AIMS[(len(self.tries) + turn) % len(_AIMS)]
        solved = max((each.rung for each in self.tries if each.correct), default=0)
        highest = self.top + (self._doubts_its_ceiling and turn == 0)
        return min(round(self.curve.position(aim)), solved + _LONGEST_STEP, highest)

    def foothold(self) -> Foothold:
        tried = {each.rung for each in self.tries if each.correct is not None}
        if not tried:
            return Foothold(Reach.UNREAD, 1, self.top)
        if 1 in tried and self.curve.accuracy(1) < BAND[0]:
            return Foothold(Reach.BELOW, 1, self.top)
        if self.top in tried and self.curve.accuracy(self.top) > BAND[1]:
            return Foothold(Reach.ABOVE if self.top == RUNGS else Reach.CUT_OFF, self.top, self.top)
        return Foothold(Reach.FOUND, min(self.curve.position(TARGET), max(tried) + 1, self.top), self.top)


def next_round(tries: Sequence[Try], most: int) -> list[tuple[str, int]]:
    """The ladders and rungs to try at once, in a climb of at most so many. None when it is over."""
    ascents = [ascent for name in LADDERS if not (ascent := Ascent(name, tries)).is_settled]
    ascents.sort(key=lambda ascent: len(ascent.tries))
    size = min(max(math.ceil(most / ROUNDS), len(LADDERS)), most - len(tries))
    return [
        (ascent.ladder, ascent.next_rung(number // len(ascents)))
        for number, ascent in enumerate(islice(cycle(ascents), size))
    ]


def footholds(tries: Sequence[Try]) -> dict[str, Foothold]:
    return {name: Ascent(name, tries).foothold() for name in LADDERS}


def audited_rungs(ends: dict[str, Foothold], count: int) -> list[tuple[str, int]]:
    """Each start of the list is mixed like the whole.

    A ladder without an edge is left out, unless none has one: the audit is then as near as it can get.
    """
    ladders = (
        [name for name, end in ends.items() if end.reach is Reach.FOUND]
        or [name for name, end in ends.items() if end.reach is not Reach.UNREAD]
        or list(ends)
    )
    rungs = []
    for number, name in enumerate(islice(cycle(ladders), count)):
        turn, position = number // len(ladders), ends[name].position
        rungs.append((name, math.floor((turn + 1) * position + 0.5) - math.floor(turn * position + 0.5)))
    return rungs
