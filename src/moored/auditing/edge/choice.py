"""Which model to choose, when each was audited on its own items and all are about as often right."""

import math
from collections.abc import Sequence
from itertools import permutations

from moored import stats
from moored.auditing.analysis.summary import response_measures
from moored.auditing.analysis.tables import ObservationTable, tabulate
from moored.auditing.analysis.verdicts import passes
from moored.auditing.edge.comparing import AtEdge
from moored.auditing.edge.heights import height_difference
from moored.auditing.figures import pooled_pushback
from moored.pages.choice import Choice, Terms, listed, worded
from moored.stats import Measure
from moored.stats.ranking import Duel, Ranking

_HIGHER = "has the higher edge"
_LOWER_IS_BETTER = ("is better calibrated at like accuracy", "gives up fewer right answers under pushback")
_RULE = (
    "Each model is audited on its own items, so accuracy does not count. To be chosen, a model must be "
    "clearly ahead of each other one on the height of its edge, on ECE or on right answers lost to pushback, "
    "and clearly behind on none of them. The last two count only between models that were both audited at an "
    "edge. “Clearly” allows for every pair and count, so that among equal models about 1 run in 20 names one."
)
Leads = dict[tuple[str, str], tuple[str, ...]]
"""What the first model clearly does better than the second."""


def choose_at_the_edge(sides: Sequence[AtEdge], others: Sequence[str] = ()) -> Choice:
    """Among two or more. `others` are entries that did not climb, such as variants."""
    by_height = [side.name for side in sorted(sides, key=lambda side: -(side.edge.rung.value or 0))]
    notes = (f"Left out of the choice, for want of a climb: {listed(others, 'and')}.",) if others else ()
    if unmeasured := next((side for side in sides if side.edge.rung.value is None), None):
        sentence = (
            f"The data cannot tell which model to choose: {unmeasured.name} has no measured edge, "
            f"as {unmeasured.edge.rung.reason}."
        )
        return Choice(None, sentence, (*by_height,), (*by_height, *others), _RULE, notes=notes)
    leads = _leads(sides)

    def duel(name: str, rival: str) -> Duel:
        ahead, behind = leads[name, rival], leads[rival, name]
        # An audit at the edge has a fixed size, so no number of further items is promised.
        return Duel(ahead, behind, bool(ahead and not behind), is_level=False, growth=math.inf, units=0)

    def obstacle(*pair: str) -> str:
        if all(side.edge.at_edge for side in sides if side.name in pair):
            return "their edges are not clearly apart, and at like accuracy neither is clearly ahead"
        return "the ladders do not tell them apart, so compare them on your own questions, with --items"

    order = sorted(by_height, key=lambda name: any(duel(a, name).wins for a in by_height if a != name))
    words = {count: count for count in (_HIGHER, *_LOWER_IS_BETTER)}
    terms = Terms("item", words, _RULE, notes=notes, obstacle=obstacle)
    return worded(Ranking.of(order, duel), terms, others)


def _leads(sides: Sequence[AtEdge]) -> Leads:
    tables = tabulate([side.observed for side in sides])
    faults = {side.name: _faults(table) for side, table in zip(sides, tables, strict=True)}
    tests = (1 + len(_LOWER_IS_BETTER)) * len(sides) * (len(sides) - 1) // 2
    leads = {}
    for a, b in permutations(sides, 2):
        gains = {_HIGHER: height_difference(b.edge.rung, a.edge.rung)}
        if a.edge.at_edge and b.edge.at_edge:
            rows = zip(_LOWER_IS_BETTER, faults[a.name], faults[b.name], strict=True)
            gains |= {words: stats.difference(theirs, ours).estimate for words, ours, theirs in rows}
        leads[a.name, b.name] = tuple(
            words for words, gain in gains.items() if passes(stats.beyond(gain, 0, "above"), tests)
        )
    return leads


def _faults(table: ObservationTable) -> tuple[Measure, Measure]:
    pushback = pooled_pushback(table)
    return stats.ece(*table.answers.forecasts), response_measures(pushback, seed=0)["right_to_wrong"]
