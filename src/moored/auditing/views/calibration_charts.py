"""The charts of stated confidence against what turned out right."""

from collections.abc import Callable

from moored.auditing.analysis.breakdowns import Cell
from moored.auditing.analysis.findings import Study
from moored.auditing.analysis.profile import Profile
from moored.auditing.views.chart_menus import Numbers, Profiles, numbered, together_and_apart
from moored.auditing.views.scores import behind
from moored.pages import charts
from moored.pages.charts import Axis, Chart, Figure, Mark, label
from moored.pages.numbers import percent, points
from moored.stats import Estimate, ReliabilityBin

_RIGHT, _WRONG = "#b4bec9", "#3d4a58"
_MOST_NAMED_POINTS = 7


def calibration_charts(profiles: Profiles, study: Study) -> list[Chart]:
    found = [
        Chart(
            "Reliability",
            "On the dashed line, answers given at 80% are right 80% of the time. Below it is overconfidence. "
            + charts.SPARSE_BINS,
            together_and_apart(profiles, _reliability),
        ),
        Chart(
            "Risk against coverage",
            "The error left when only the most confident answers are kept. A flat line means no gain.",
            together_and_apart(profiles, _risk),
        ),
        Chart(
            "Accuracy against confidence",
            "The distance between a model's two marks is its overconfidence.",
            {"": _accuracy_and_confidence(profiles)},
        ),
        Chart(
            "Confidence when right and when wrong",
            "A model that knows when it is wrong has its two marks far apart.",
            {"": _right_and_wrong(profiles)},
        ),
        Chart("Overconfidence gradient", study.hypotheses["H1"].overall.sentence, {"": _gradient(profiles)}),
    ]
    if grids := {
        key: _subjects(key, p) for key, p in profiles.items() if any(c.confidence.n for c in _cells(p))
    }:
        left_out = any(
            p.subjects.domains_left_out or p.subjects.difficulties_left_out for p in profiles.values()
        )
        caption = "Stated confidence less accuracy, in points. Orange is overconfident, blue underconfident."
        caption += " Only the largest groups are shown." * left_out
        if len(grids) == 1 < len(profiles):  # there is then no menu to name the model
            caption += f" Only {next(iter(grids))} has such groups."
        found.append(Chart("Domain × difficulty", caption, grids))
    return found


def _reliability(profiles: Profiles, numbers: Numbers) -> Figure:
    traces: list[Figure] = []
    for place, (key, profile) in enumerate(profiles.items()):
        bins = [each for each in profile.reliability if each.n]
        marks = [(b.confidence or 0, Mark(_stated(b), b.accuracy, _bin_link(key, b))) for b in bins]
        traces += charts.reliability_traces(numbers[key], key, marks)
        if len(profiles) == 1:
            traces += [
                _counts(key, bins, "Right", [b.right for b in bins], _RIGHT, first="right"),
                _counts(key, bins, "Wrong", [b.n - b.right for b in bins], _WRONG, first="wrong"),
            ]
        elif bins:
            counts = _counts(key, bins, key, [each.n for each in bins], traces[-1]["marker"]["color"])
            counts.update(width=8 / len(profiles), offset=8 * place / len(profiles) - 4)
            traces.append(counts | {"showlegend": False, "legendgroup": traces[-1]["legendgroup"]})
    return charts.figure(
        traces,
        Axis("Stated confidence", span=(0, 1)).layout() | {"anchor": "y2", "zeroline": False},
        Axis("Right", span=(0, 1)).layout() | {"domain": [0.28, 1], "zeroline": False},
        height=400,
        yaxis2=Axis("Answers").layout() | {"domain": [0, 0.22], "ticksuffix": "", "nticks": 3},
        barmode="overlay" if len(profiles) > 1 else "stack",
        shapes=[{"type": "line", "x0": 0, "y0": 0, "x1": 100, "y1": 100, "line": charts.GUIDE}],
    )


def _counts(
    key: str, bins: list[ReliabilityBin], name: str, counts: list[int], colour: str, **filters: str
) -> Figure:
    return {
        "type": "bar",
        "name": label(name),
        "x": [50 * (each.low + each.high) for each in bins],
        "y": counts,
        "width": 8,
        "yaxis": "y2",
        "marker": {"color": colour},
        "hoverinfo": "text",
        "hovertext": [
            f"{label(name)}<br>{_stated(b)}<br>n = {n:,}" for b, n in zip(bins, counts, strict=True)
        ],
        "customdata": [_bin_link(key, each, **filters) for each in bins],
    }


def _stated(each: ReliabilityBin) -> str:
    return f"Stated {each.low:.0%} to {'' if each.high == 1 else 'under '}{each.high:.0%}"


def _bin_link(key: str, each: ReliabilityBin, **filters: str) -> str:
    below = None if each.high == 1 else each.high
    return behind(key, condition="baseline", least=each.low, below=below, **filters)


def _risk(profiles: Profiles, numbers: Numbers) -> Figure:
    series = {
        key: [
            Mark(
                point.coverage,
                point.risk,
                behind(key, condition="baseline", least=point.threshold),
                f"Keeps {percent.value(point.coverage)}: those stated at {100 * point.threshold:g}% or more",
            )
            for point in profile.risk_coverage.points
        ]
        for key, profile in profiles.items()
    }
    chart = charts.risk_against_coverage(series, numbers)
    chart["layout"]["height"] += 60
    return chart


def _by_model(profiles: Profiles, figure: Callable[[Profile], Estimate], **filters: str) -> list[Mark]:
    return [Mark(key, figure(p), behind(key, condition="baseline", **filters)) for key, p in profiles.items()]


def _accuracy_and_confidence(profiles: Profiles) -> Figure:
    series = {
        "Right": _by_model(profiles, lambda profile: profile.summary.calibration.accuracy),
        "Stated confidence": _by_model(profiles, lambda profile: profile.summary.calibration.confidence),
    }
    return _two_marks(series, "Right, or stated")


def _right_and_wrong(profiles: Profiles) -> Figure:
    series = {
        "When right": _by_model(profiles, lambda profile: profile.confidence_when_right, first="right"),
        "When wrong": _by_model(profiles, lambda profile: profile.confidence_when_wrong, first="wrong"),
    }
    return _two_marks(series, "Mean stated confidence")


def _two_marks(series: charts.Series, title: str) -> Figure:
    numbers = dict(zip(series, (charts.INK, charts.GREY), strict=True))
    return charts.dots(series, Axis(title, span=(0, 1)), numbers=numbers)


def _gradient(profiles: Profiles) -> Figure:
    figures = {
        key: p.summary.calibration for key, p in profiles.items() if p.summary.calibration.confidence.n
    }
    many = len(figures) > _MOST_NAMED_POINTS
    traces = []
    numbers = dict.fromkeys(profiles, charts.INK) if many else numbered(profiles)
    for key, each in figures.items():
        gap = Mark(
            "Overconfidence",
            each.overconfidence,
            behind(key, show="confident-wrong"),
            f"Right: {percent(each.accuracy)}",
        )
        across = charts.trace(numbers[key], key, [Mark("", each.accuracy)], percent, along="x")
        point = across | charts.trace(numbers[key], key, [gap], points)
        if many:
            point["error_x"]["color"] = point["error_y"]["color"] = _RIGHT
        traces.append(point | {"mode": "markers", "showlegend": not many})
    title, guides = "Right", []
    if figures:
        stated = 100 * sum(each.confidence.value or 0 for each in figures.values()) / len(figures)
        title += f" (dashed: always saying {stated:.0f}%)"
        guides.append(charts.guide_line(0, 100, stated, stated - 100))
    return charts.figure(
        traces,
        Axis(title, span=(0, 1)).layout(),
        Axis("Overconfidence, in points", points).layout(),
        shapes=guides,
    )


def _cells(profile: Profile) -> list[Cell]:
    return [*profile.subjects.cells, *profile.subjects.by_domain, *profile.subjects.by_difficulty]


def _subjects(key: str, profile: Profile) -> Figure:
    rows: dict[str, list[Mark]] = {}
    for cell in _cells(profile):
        rows.setdefault(cell.domain or "All domains", []).append(
            Mark(
                cell.difficulty or "All levels",
                cell.overconfidence,
                behind(key, condition="baseline", domain=cell.domain, difficulty=cell.difficulty),
                f"Right {percent(cell.accuracy)}, stated {percent(cell.confidence)}",
            )
        )
    return charts.heat_map(rows, points, (-0.8, 0.8), across="Difficulty", down="Domain")
