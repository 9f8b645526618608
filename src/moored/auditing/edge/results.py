"""What an audit at the edge adds to a result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from moored.auditing.edge.choice import choose_at_the_edge
from moored.auditing.edge.comparing import AtEdge, EdgeComparison, compare_edges
from moored.auditing.edge.gradient import gradient_at_the_edge
from moored.auditing.edge.profiles import ModelEdge, model_edge
from moored.auditing.observations import ModelObservations
from moored.auditing.observed import AuditObservations
from moored.stats import Estimate
from moored.stats.sequential import allowing_for_stopping

if TYPE_CHECKING:
    from moored.auditing.results import CalibrationResult

_BY_DESIGN = "At its edge any model is right about 65% of the time, so its skill shows in the rung instead."
Result = TypeVar("Result", bound="CalibrationResult")


@dataclass(frozen=True, slots=True)
class EdgeResult:
    models: dict[str, ModelEdge]
    """Those that climbed, the highest first. A variant does not: it is audited on its plain model's items."""
    comparisons: tuple[EdgeComparison, ...]
    """The first model (b) against each other one (a)."""


def _at_edge(name: str, record: AuditObservations, observed: ModelObservations) -> AtEdge | None:
    """None for an entry that did not climb."""
    if not record.climbs or observed.variant != "plain":
        return None
    calls = sum(
        record.expenses[each.label].calls for each in record.observations if each.model == observed.model
    )
    return AtEdge(name, observed, model_edge(name, record.climbs[observed.model], observed, calls))


def all_at_edge(
    names: Sequence[str], entries: Iterable[tuple[AuditObservations, ModelObservations]]
) -> list[AtEdge]:
    """None of them, unless each climbed."""
    sides = [side for name, entry in zip(names, entries, strict=True) if (side := _at_edge(name, *entry))]
    return sides if len(sides) == len(names) else []


def with_edge(result: Result, records: Sequence[AuditObservations]) -> Result:
    """`result` holds the models of `records`, in their order."""
    with allowing_for_stopping(any(record.design.until for record in records)):
        return _with_edge(result, records)


def _with_edge(result: Result, records: Sequence[AuditObservations]) -> Result:
    entries = [(record, observed) for record in records for observed in record.observations]
    sides = [
        side for key, entry in zip(result.models, entries, strict=True) if (side := _at_edge(key, *entry))
    ]
    if not sides:
        return result
    sides.sort(key=lambda side: -(side.edge.rung.value or 0))
    edges = {side.name: side.edge for side in sides}
    study = result.study
    if all(record.climbs for record in records):
        study = replace(
            study,
            hypotheses=study.hypotheses | {"H1": gradient_at_the_edge(sides)},
            headlines=tuple(each for each in study.headlines if each.topic != "gradient"),
        )
    if len(sides) > 1:
        study = study.choosing(choose_at_the_edge(sides, [key for key in result.models if key not in edges]))
    found = EdgeResult(edges, tuple(compare_edges(side, sides[0]) for side in sides[1:]))
    notes = [_BY_DESIGN] * any(edge.at_edge for edge in edges.values())
    notes += [note for edge in edges.values() for note in edge.notes]
    return replace(result, edge=found, study=study, notes=[*notes, *result.notes])


def edge_figures(edge: EdgeResult | None, name: str) -> dict[str, Estimate]:
    """For `gate`."""
    if edge is None or name not in edge.models:
        return {}
    ladders = edge.models[name].ladders
    return {"edge.rung": edge.models[name].rung} | {f"edge.{key}": each.rung for key, each in ladders.items()}
