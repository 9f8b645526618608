"""The report's section on the edge."""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter

from moored.auditing.analysis.naming import model_keys
from moored.auditing.edge.curve import BAND
from moored.auditing.edge.profiles import ModelEdge, RungFigures, rungs
from moored.auditing.edge.results import EdgeResult
from moored.auditing.edge.views.summary import OFF_THE_LADDER
from moored.auditing.observations import CLIMB
from moored.auditing.observed import AuditObservations, transcribed
from moored.auditing.views.scores import behind
from moored.auditing.views.summary import changes, verdicts
from moored.items.generators.ladders.dealer import LADDERS, rung_name
from moored.items.generators.ladders.rungs import RUNGS
from moored.pages import charts
from moored.pages.charts import Axis, Chart, Figure, Mark
from moored.pages.numbers import Unit, percent
from moored.pages.page import Section

_MOST_TOGETHER = 4
_FEWEST_POOLED = 5
_FEWEST_JOINED = 3
"""A rung with fewer answers is marked, but the line does not swing to it."""
_LINES = {
    "Right": (attrgetter("accuracy"), "solid", 8),
    "Stated confidence": (attrgetter("confidence"), "dot", 5),
}

Points = Mapping[str, Sequence[RungFigures]]
Describe = Callable[[str, RungFigures], tuple[str, str]]
"""From a model and a point, to its link and its note."""


def edge_section(edge: EdgeResult, records: Sequence[AuditObservations], order: Sequence[str]) -> Section:
    """`order` has every model of the page, and gives each its colour."""
    climbs = _climb_names(records)
    context = {
        "edge": edge,
        "climbs": climbs,
        "ladders": LADDERS,
        "top": RUNGS,
        "rungs": rungs,
        "off": OFF_THE_LADDER,
        "behind": behind,
        "pairs": [(each, changes(each), verdicts(each)) for each in edge.comparisons],
        "around": _around(edge.models, order),
        "along": [_along(ladder, edge.models, climbs, order) for ladder in LADDERS],
    }
    return Section("audit-edge", "Edge", "auditing/edge/edge.html", context)


def _climb_names(records: Sequence[AuditObservations]) -> dict[str, str]:
    """By model, what its climb is called among the transcripts."""
    entries = transcribed(records)
    names: dict[str, list[str]] = {"plain": [], CLIMB: []}
    for key, (record, model) in zip(model_keys([model for _, model in entries]), entries, strict=True):
        if record.climbs and model.variant in names:
            names[model.variant].append(key)
    return dict(zip(names["plain"], names[CLIMB], strict=True))


def _around(models: Mapping[str, ModelEdge], order: Sequence[str]) -> Chart | None:
    def describe(model: str, point: RungFigures) -> tuple[str, str]:
        where = f"{point.rung:+} rungs from its edge" if point.rung else "At its edge"
        return "", f"{where}. {_counts(point)}"

    points = {
        name: [each for each in model.around if each.accuracy.n >= _FEWEST_POOLED]
        for name, model in models.items()
    }
    if not any(points.values()):
        return None
    caption = (
        "All ladders together. If a model knows where its edge is, the dotted line falls with the solid one."
    )
    step = 1 + len({each.rung for marks in points.values() for each in marks}) // 9  # for a phone's width
    x = Axis("Rungs from the model's edge", Unit(1, "z.0f")).layout() | {"dtick": step, "zeroline": False}
    return Chart("Around the edge", caption, _views(points, describe, x, order, height=340), wide=True)


def _along(
    ladder: str, models: Mapping[str, ModelEdge], climbs: Mapping[str, str], order: Sequence[str]
) -> Chart:
    def describe(model: str, point: RungFigures) -> tuple[str, str]:
        source = model if point.audited > point.climbed else climbs[model]
        link = behind(source, condition="baseline", domain=ladder, difficulty=rung_name(point.rung))
        return link, f"Rung {point.rung}: {LADDERS[ladder].rung(point.rung).about}. {_counts(point)}"

    points = {name: m.ladders[ladder].rungs if m.ladders else () for name, m in models.items()}
    x = Axis("Rung", Unit(1, "z.0f"), (1, RUNGS)).layout() | {"tick0": 1, "dtick": 3}
    caption = " ".join(f"Rung {rung}: {LADDERS[ladder].rung(rung).about}." for rung in (1, RUNGS))
    return Chart(ladder.capitalize(), caption, _views(points, describe, x, order, height=270))


def _counts(point: RungFigures) -> str:
    lost = f", {point.unusable} unusable" if point.unusable else ""
    return f"{point.climbed} climbing, {point.audited} audited{lost}"


def _views(
    points: Points, describe: Describe, x: Figure, order: Sequence[str], height: int
) -> dict[str, Figure]:
    traces = {name: _traces(order.index(name), name, each, describe) for name, each in points.items()}
    band = {"type": "rect", "layer": "below", "xref": "paper", "x0": 0, "x1": 1, "line": {"width": 0}}
    band |= {"y0": 100 * BAND[0], "y1": 100 * BAND[1], "fillcolor": "#8795a51f"}

    def draw(lines: Sequence[Figure]) -> Figure:
        return charts.figure(
            lines, x, Axis("Right, and stated", span=(0, 1)).layout(), height=height, shapes=[band]
        )

    views = {name: draw(lines) for name, lines in traces.items()}
    if not 1 < len(traces) <= _MOST_TOGETHER:
        return views
    together = [
        line | {"name": charts.label(name, 60), "showlegend": line is lines[0]}
        for name, lines in traces.items()
        for line in lines
    ]
    return {"All models": draw(together)} | views


def _traces(number: int, name: str, points: Sequence[RungFigures], describe: Describe) -> list[Figure]:
    """For each figure, the line through the rungs with enough answers, and then the other rungs."""
    traces = []
    for title, (of, dash, size) in _LINES.items():
        joined = [point for point in points if of(point).n >= _FEWEST_JOINED]
        lone = [point for point in points if 0 < of(point).n < _FEWEST_JOINED]
        for part in (joined, lone):
            marks = [Mark(title, of(point), *describe(name, point)) for point in part]
            trace = charts.trace(number, name, marks, percent)
            trace["marker"] |= {"size": size, "opacity": 1 if part is joined else 0.4}
            is_barred = part is joined and dash == "solid"
            trace["error_y"] |= {"color": f"{trace['marker']['color']}55", "visible": is_barred}
            trace |= {"name": title, "x": [point.rung for point in part], "showlegend": part is joined}
            trace |= {"mode": "lines+markers" if part is joined else "markers"}
            traces.append(trace | {"line": {"width": 2, "dash": dash}})
    return traces
