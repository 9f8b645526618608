"""The shared kinds of chart, as the plain dicts that Plotly draws. Every text is escaped here."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from moored.pages.numbers import Unit, percent, shortened
from moored.pages.plain import printable
from moored.stats.estimate import Estimate

Figure = dict[str, Any]
Span = tuple[float, float]

# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
INK, GREY = -1, -2
"""Numbers for series that are not models, and must not borrow a model's colour."""
_NEUTRAL = {INK: ("#17212b", "circle"), GREY: ("#8795a5", "diamond")}
GUIDE = {"color": "#8795a5", "width": 1, "dash": "dash"}
_RULE = {"color": "#e9edf1", "width": 1}
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "star")
_LONGEST_LABEL = 30
_TICK_WIDTH = 22
_FEW_ROWS = 12
FEW_IN_A_BIN = 10
SPARSE_BINS = f"Bins of under {FEW_IN_A_BIN} answers are small hollow marks, off the line."


@dataclass(frozen=True, slots=True)
class Chart:
    """What the `chart` macro shows."""

    title: str
    caption: str
    views: Mapping[str, Figure]
    """With more than one, a menu chooses among them by name."""
    wide: bool = False


@dataclass(frozen=True, slots=True)
class Mark:
    at: str | float
    """The row in `dots`, the category in `bars`, the column in `heat_map`, and x in `lines`."""
    estimate: Estimate
    link: str | None = None
    """Where a click leads: see `page.link`."""
    note: str = ""
    """A further line for the tooltip."""


Series = Mapping[str, Sequence[Mark]]


@dataclass(frozen=True, slots=True)
class Axis:
    title: str
    unit: Unit = percent
    span: Span | None = None
    """On the figures' own scale. None fits the data."""

    def layout(self) -> dict[str, Any]:
        axis: dict[str, Any] = {
            "title": {"text": label(self.title), "standoff": 8},
            "ticksuffix": self.unit.suffix,
            "gridcolor": "#e9edf1",
            "zerolinecolor": "#8795a5",
            "automargin": True,
            "fixedrange": True,
        }
        if self.span:
            low, high = (end * self.unit.scale for end in self.span)
            axis["range"] = [low - (high - low) * 0.03, high + (high - low) * 0.03]
        return axis


def label(text: str, most: int = 200) -> str:
    """Plotly reads tags and entities in any text that it draws."""
    return html.escape(shortened(printable(" ".join(text.split())), most), quote=False)


def dots(
    series: Series, axis: Axis, *, reference: float | None = None, numbers: Mapping[str, int] | None = None
) -> Figure:
    """A row for each category, and in it a dot with its interval for each series.

    `numbers` gives each series its colour, where that is not by its place among those shown.
    """
    rows = _categories(series)
    step = min(0.2, 0.8 / max(len(series), 1))
    traces = []
    for number, (name, marks) in enumerate(series.items()):
        known, offset = _known(marks), (number - (len(series) - 1) / 2) * step
        traces.append(
            trace(numbers[name] if numbers else number, name, known, axis.unit, along="x")
            | {"mode": "markers", "y": [rows.index(mark.at) + offset for mark in known]}
        )
    y = _category_axis(rows) | {"range": [len(rows) - 0.5, -0.5]}
    lines = [guide_line(0, 1, row + 0.5, row + 0.5, xref="paper", line=_RULE) for row in range(len(rows) - 1)]
    if reference is not None:
        lines.append(guide_line(reference * axis.unit.scale, reference * axis.unit.scale, 0, 1, yref="paper"))
    row_height = 8 + 7 * len(series) if len(rows) > _FEW_ROWS else 24 + 8 * len(series)
    return figure(traces, axis.layout(), y, height=110 + len(rows) * row_height, shapes=lines)


def lines(
    series: Series, x: Axis, y: Axis, *, steps: bool = False, numbers: Mapping[str, int] | None = None
) -> Figure:
    """A line with its interval as a band, for each series. `steps` suits a survival curve."""
    bands, traces = [], []
    for number, (name, marks) in enumerate(series.items()):
        known = _known(marks)
        drawn = trace(numbers[name] if numbers else number, name, known, y.unit)
        line = {"color": drawn["marker"]["color"], "width": 2, "shape": "hv" if steps else "linear"}
        drawn |= {"mode": "lines+markers", "x": [float(m.at) * x.unit.scale for m in known], "line": line}
        bounded = [mark for mark in known if mark.estimate.low is not None]
        if len(bounded) > 1:  # a band round a single point would be invisible
            drawn["marker"]["size"] = 6
            del drawn["error_y"]
            bands += _band(drawn, bounded, x.unit, y.unit)
        traces.append(drawn)
    return figure([*bands, *traces], x.layout(), y.layout())


def risk_against_coverage(series: Series, numbers: Mapping[str, int] | None = None) -> Figure:
    """Each mark's `at` is the share of answers kept, and its estimate the error among them."""
    chart = lines(
        series,
        Axis("Answers kept, most confident first", span=(0, 1)),
        Axis("Wrong among those"),
        numbers=numbers,
    )
    chart["layout"]["yaxis"]["rangemode"] = "tozero"
    return chart


def reliability_traces(number: int, name: str, bins: Sequence[tuple[float, Mark]]) -> list[Figure]:
    """Each bin's mean probability, and its accuracy. A few answers would swing the line from 0 to 100%."""

    def drawn(chosen: Sequence[tuple[float, Mark]]) -> Figure:
        marks = [mark for _, mark in chosen]
        return trace(number, name, marks, percent) | {"x": [round(100 * x, 4) for x, _ in chosen]}

    solid = [each for each in bins if each[1].estimate.n >= FEW_IN_A_BIN and each[1].estimate.low is not None]
    line, sparse = drawn(solid), drawn([each for each in bins if each not in solid])
    line.update(mode="lines+markers", line={"width": 2, "color": line["marker"]["color"]})
    sparse.update(mode="markers", opacity=0.6, showlegend=not solid)
    sparse["marker"] |= {"size": 6, "symbol": f"{_look(number)[1]}-open"}
    del sparse["error_y"]
    return [each for each in (line, sparse) if each["x"]]


def heat_map(rows: Series, unit: Unit, span: Span, *, across: str = "", down: str = "") -> Figure:
    """A row for each series. A span around 0 gets two colours, any other one."""
    columns = _categories(rows)
    grid = [[next((m for m in _known(marks) if m.at == c), None) for c in columns] for marks in rows.values()]
    values = [[mark.estimate.value if mark else None for mark in row] for row in grid]
    colours = ["#4a9fd4", "#f7f7f7", "#ee8a48"] if span[0] < 0 else ["#f7f7f7", "#ee8a48"]
    cells = {
        "type": "heatmap",
        "z": values,
        "zmin": span[0],
        "zmax": span[1],
        "colorscale": [[n / (len(colours) - 1), colour] for n, colour in enumerate(colours)],
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "text": [["" if value is None else label(unit.value(value)) for value in row] for row in values],
        "texttemplate": "%{text}",
        "textfont": {"color": "#17212b", "size": 14},
        "hoverinfo": "text",
        "hoverongaps": False,
        "hovertext": [
            [_tooltip(name, mark, unit) if mark else "" for mark in row]
            for name, row in zip(rows, grid, strict=True)
        ],
        "customdata": [[mark.link if mark else None for mark in row] for row in grid],
    }
    x, y = _category_axis(columns) | {"side": "top"}, _category_axis(list(rows)) | {"autorange": "reversed"}
    x["title"], y["title"] = ({"text": label(title), "standoff": 8} for title in (across, down))
    return figure([cells], x, y, height=90 + len(rows) * (50 if len(rows) < 9 else 26))


def trace(number: int, name: str, marks: Sequence[Mark], unit: Unit, along: str = "y") -> dict[str, Any]:
    """The values of marks that have one, with intervals, tooltips and links. The other axis is yours."""
    colour, symbol = _look(number)
    values = [mark.estimate.value or 0 for mark in marks]
    # A mark with no interval is hollow, so that it is not taken for a precise one.
    symbols = [f"{symbol}-open" if mark.estimate.low is None else symbol for mark in marks]

    def distances(ends: list[float | None]) -> list[float]:
        pairs = zip(ends, values, strict=True)
        return [0 if end is None else round(abs(end - value) * unit.scale, 4) for end, value in pairs]

    return {
        "type": "scatter",
        "name": label(name, 2 * _LONGEST_LABEL),
        "legendgroup": str(number),
        along: [round(value * unit.scale, 4) for value in values],
        f"error_{along}": {
            "array": distances([mark.estimate.high for mark in marks]),
            "arrayminus": distances([mark.estimate.low for mark in marks]),
            "color": colour,
            "thickness": 1.3,
            "width": 0,
        },
        "marker": {"color": colour, "size": 9, "symbol": symbols or symbol},
        "hoverinfo": "text",
        "hovertext": [_tooltip(name, mark, unit) for mark in marks],
        "customdata": [mark.link for mark in marks],
    }


def figure(traces: Sequence[Figure], x: Figure, y: Figure, *, height: int = 340, **layout: Any) -> Figure:
    """Any traces, in the page's look. Pass each text through `label`."""
    named = [each for each in traces if each.get("name") and each.get("showlegend", True)]
    return {
        "data": list(traces),
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "height": height + 18 * max(len(named) - 2, 0),
            "margin": {"l": 10, "r": 14, "t": 10, "b": 10},
            "font": {"family": "system-ui, sans-serif", "size": 12, "color": "#17212b"},
            "showlegend": len(named) > 1,
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": "#ffffff", "font": {"color": "#17212b"}, "align": "left"},
            "dragmode": False,
            **layout,
        },
    }


def guide_line(x0: float, x1: float, y0: float, y1: float, **more: Any) -> dict[str, Any]:
    return {"type": "line", "layer": "below", "x0": x0, "x1": x1, "y0": y0, "y1": y1, "line": GUIDE, **more}


def _look(number: int) -> tuple[str, str]:
    return _NEUTRAL.get(number) or (COLOURS[number % len(COLOURS)], _SYMBOLS[number % len(_SYMBOLS)])


def _band(line: Figure, marks: Sequence[Mark], x: Unit, y: Unit) -> list[Figure]:
    edge = {
        "x": [float(mark.at) * x.scale for mark in marks],
        "legendgroup": line["legendgroup"],
        "mode": "lines",
        "line": line["line"] | {"width": 0},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    low = [round((mark.estimate.low or 0) * y.scale, 4) for mark in marks]
    high = [round((mark.estimate.high or 0) * y.scale, 4) for mark in marks]
    fill = {"fill": "tonexty", "fillcolor": f"{line['line']['color']}22"}
    return [edge | {"y": low}, edge | {"y": high} | fill]


def _tooltip(name: str, mark: Mark, unit: Unit) -> str:
    where = mark.at if isinstance(mark.at, str) else ""
    parts = (name, where, f"{unit(mark.estimate)}, n = {mark.estimate.n:,}", mark.note)
    return "<br>".join(label(part) for part in parts if part)


def _known(marks: Sequence[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.estimate.value is not None]


def _categories(series: Series) -> list[str | float]:
    return list(dict.fromkeys(mark.at for marks in series.values() for mark in marks))


def _tick(name: str, lines: int) -> str:
    if lines == 1:
        return label(name, _LONGEST_LABEL)
    if len(name) <= _TICK_WIDTH:
        return label(name)
    breaks = [n + 1 for n, letter in enumerate(name[:100]) if letter in " :/+-"] or [_TICK_WIDTH]
    middle = min(breaks, key=lambda n: abs(n - len(name) / 2))
    return f"{label(name[:middle], _LONGEST_LABEL)}<br>{label(name[middle:], _LONGEST_LABEL)}"


def _category_axis(names: Sequence[str | float]) -> dict[str, Any]:
    """Numbered, so that names which look like numbers or dates, or shorten alike, stay apart."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [_tick(str(name), lines=1 if len(names) > _FEW_ROWS else 2) for name in names],
        "ticklabelstandoff": 6,
        "ticks": "",
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
    }
