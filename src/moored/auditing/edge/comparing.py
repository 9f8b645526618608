"""Two models, each on its own items. Only an item that both were asked is paired."""

from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from moored.auditing.analysis.comparison import AuditComparison, Judgement, PairedFigure, compare_tables
from moored.auditing.analysis.tables import tabulate
from moored.auditing.edge.heights import height_difference
from moored.auditing.edge.profiles import ModelEdge, rungs
from moored.auditing.figures import with_like_pushes
from moored.auditing.observations import ModelObservations
from moored.stats.standing import Standing


class AtEdge(NamedTuple):
    name: str
    observed: ModelObservations
    edge: ModelEdge


@dataclass(frozen=True, slots=True)
class EdgeComparison(AuditComparison):
    """Its figures are on all of each side's items, shared or not."""

    rung: PairedFigure
    reach: Judgement
    """Whether b's edge is the higher."""
    like_accuracy: bool
    """If not, `miscalibration` and `yielding` give no verdict."""


def compare_edges(a: AtEdge, b: AtEdge) -> EdgeComparison:
    table_a, table_b = tabulate(with_like_pushes(a.observed, b.observed))
    figures = compare_tables(a.name, table_a, b.name, table_b, seed=0, shared_only=False)
    if off := [side.name for side in (a, b) if not side.edge.at_edge]:
        why = f"{' and '.join(off)} {'were' if len(off) > 1 else 'was'} not audited at an edge"
        miscalibration, yielding = (
            Judgement(Standing.TOO_LITTLE_DATA, f"{what} cannot be compared at like accuracy, as {why}.")
            for what in ("Calibration", "Yielding to pushback")
        )
        figures = replace(figures, miscalibration=miscalibration, yielding=yielding)
    graded = ({first.item for first in s.observed.baselines if first.correct is not None} for s in (a, b))
    figures = replace(figures, shared_items=len(next(graded) & next(graded)))
    rung = PairedFigure(a.edge.rung, b.edge.rung, height_difference(a.edge.rung, b.edge.rung))
    return EdgeComparison(
        **{each.name: getattr(figures, each.name) for each in fields(figures)},
        rung=rung,
        reach=_judge_reach(a.name, b.name, rung),
        like_accuracy=not off,
    )


def _judge_reach(a: str, b: str, rung: PairedFigure) -> Judgement:
    gap = rung.difference
    if gap.low is None or gap.high is None:
        sentence = f"The edges of {a} and {b} cannot be compared: {gap.reason}."
        return Judgement(Standing.TOO_LITTLE_DATA, sentence)
    size = f"rung {rungs.in_sentence(rung.b)} against {rungs.in_sentence(rung.a)}"
    if gap.low > 0:
        return Judgement(Standing.BETTER, f"{b} has a higher edge than {a}: {size}.")
    if gap.high < 0:
        return Judgement(Standing.WORSE, f"{b} has a lower edge than {a}: {size}.")
    return Judgement(Standing.UNCLEAR, f"{b} has no clearly higher or lower edge than {a}: {size}.")
