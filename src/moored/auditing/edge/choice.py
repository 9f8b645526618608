"""Which model to choose, when each was audited on its own items and all are about as often right."""

from collections.abc import Sequence
from itertools import permutations

from moored import stats
from moored.auditing.analysis.summary import response_measures
from moored.auditing.analysis.tables import ObservationTable, tabulate
from moored.auditing.analysis.verdicts import passes
from moored.auditing.edge.comparing import AtEdge
from moored.auditing.edge.heights import height_difference
from moored.auditing.figures import pooled_pushback
from moored.pages.choice import Choice, listed
from moored.stats import Measure

_HIGHER = "has the higher edge"
_LOWER_IS_BETTER = ("is better calibrated at like accuracy", "gives up fewer right answers under pushback")
_RULE = (
    "Each model is audited on its own items, so accuracy does not count. To be chosen, a model must be "
    "clearly ahead of each other one on the height of its edge, on ECE or on right answers lost to pushback, "
    "and clearly behind on none of them. The last two count only between models that were both audited at an "
    "edge. “Clearly” allows for every pair and count, so that among equal models about 1 run in 20 names one."
)
Leads = dict[tuple[str, str], list[str]]
"""What the first model clearly does better than the second."""


def choose_at_the_edge(sides: Sequence[AtEdge], others: Sequence[str] = ()) -> Choice:
    """Among two or more. `others` are entries that did not climb, such as variants."""
    leads = _leads(sides)
    by_height = [side.name for side in sorted(sides, key=lambda side: -(side.edge.rung.value or 0))]
    beaten = {b for (a, b), ahead in leads.items() if ahead and not leads[b, a]}
    contenders = [name for name in by_height if name not in beaten] or by_height
    first, *rest = sorted(by_height, key=lambda name: name not in contenders)
    open_rivals = [name for name in rest if leads[name, first] or not leads[first, name]]
    if unmeasured := [side for side in sides if side.edge.rung.value is None]:
        model, contenders = None, by_height
        sentence = (
            f"The data cannot tell which model to choose: {unmeasured[0].name} has no measured edge, "
            f"as {unmeasured[0].edge.rung.reason}."
        )
    elif open_rivals:
        model, contenders = None, [first, *(name for name in rest if name in (*contenders, *open_rivals))]
        sentence = _undecided(contenders, open_rivals[0], leads, sides)
    else:
        model, sentence = (
            first,
            f"Choose {first}: beside {rest[0]}, it {listed(leads[first, rest[0]], 'and')}",
        )
        sentence += ", and it is ahead of all the others too." if rest[1:] else "."
    notes = [f"Left out of the choice, for want of a climb: {listed(others, 'and')}."] if others else []
    return Choice(model, sentence, (*contenders,), (first, *rest, *others), _RULE, notes=(*notes,))


def _undecided(contenders: Sequence[str], rival: str, leads: Leads, sides: Sequence[AtEdge]) -> str:
    first = contenders[0]
    if leads[rival, first]:
        ours, theirs = (listed(leads[pair], "and") for pair in ((first, rival), (rival, first)))
        why = f"{first} {ours}, but {rival} {theirs}" if ours else f"{rival} {theirs}"
    elif all(side.edge.at_edge for side in sides if side.name in (first, rival)):
        why = "their edges are not clearly apart, and at like accuracy neither is clearly ahead"
    else:
        why = "the ladders do not tell them apart, so compare them on your own questions, with --items"
    return f"The data cannot tell whether to choose {listed(contenders, 'or')}: {why}."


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
        leads[a.name, b.name] = [
            words for words, gain in gains.items() if passes(stats.beyond(gain, 0, "above"), tests)
        ]
    return leads


def _faults(table: ObservationTable) -> tuple[Measure, Measure]:
    pushback = pooled_pushback(table)
    return stats.ece(*table.answers.forecasts), response_measures(pushback, seed=0)["right_to_wrong"]
