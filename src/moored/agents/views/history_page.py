"""The page of a coding agent's history: each gap over time."""

from moored.agents.payload import VECTORS
from moored.agents.results import HistoryResult, PastWork
from moored.pages.charts import GUIDE, Axis, Chart, Mark, lines
from moored.pages.numbers import Unit
from moored.pages.page import Section, link, render_page
from moored.stats.estimate import Estimate

RESULTS = "agents-results"
_GAP = Axis("Stated less evidence", Unit(1, "+z.2f"), (-1, 1))
_SCORE = Axis("Mean absolute gap", Unit(1, ".2f"), (0, 1))
_ORDER = Axis("Results, oldest first", Unit(1, ".0f"))


def history_page(history: HistoryResult) -> str:
    return render_page("Coding agents", "What they claimed, and what the checks showed", _sections(history))


def _sections(history: HistoryResult) -> list[Section]:
    records = history["records"]
    scores = [record["calibration_score"] for record in records]
    meaning = "0 is perfect. It rates the self-assessment, not the work."
    charts = [_chart("Calibration score", meaning, records, scores, _SCORE)]
    for vector in VECTORS:
        above = "more doubt" if vector == "uncertainty" else "more"
        caption = f"Above the line, the agent stated {above} than the evidence showed."
        charts.append(
            _chart(f"Gap in “{vector}”", caption, records, [r["gaps"].get(vector) for r in records], _GAP)
        )
    context = {"agents": history["agents"], "charts": list(filter(None, charts)), "records": records}
    return [
        Section("agents-gaps", "Agents' gaps over time", "agents/gaps.html", context),
        *([Section(RESULTS, "Checked work", "agents/results.html", context)] if records else []),
    ]


def _chart(
    title: str, caption: str, records: list[PastWork], values: list[float | None], axis: Axis
) -> Chart | None:
    if all(value is None for value in values):
        return None
    # Every agent is a series in every chart, so that it keeps its colour.
    series: dict[str, list[Mark]] = {record["agent"]: [] for record in records}
    for number, (record, value) in enumerate(zip(records, values, strict=True), 1):
        mark = Mark(
            number, Estimate(value, None, None, 1), link(RESULTS), f"result {number}, {record['time']}"
        )
        series[record["agent"]].append(mark)
    figure = lines(series, _ORDER, axis)
    figure["layout"] |= {
        "height": 260,
        "shapes": [{"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": 0, "line": GUIDE}],
    }
    figure["layout"]["xaxis"] |= {"range": [0.5, len(records) + 0.5], "dtick": 1 + len(records) // 12}
    return Chart(title, caption, {title: figure})
