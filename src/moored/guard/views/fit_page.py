"""The report of a fit."""

from pathlib import Path
from typing import TYPE_CHECKING

from moored.guard.views.terminal import abstention_sentence, calls_sentence, compared, gain_sentence
from moored.pages import charts
from moored.pages.charts import Axis, Chart, Mark
from moored.pages.numbers import decimal
from moored.pages.page import Section, write_page

if TYPE_CHECKING:
    from moored.guard.fit import FitRecord, FitResult

_CURVES = {"guard": "Guard", "stated_confidence": "Stated confidence"}
_MOST_ANSWERS = 1000


def write_fit_report(path: Path, record: "FitRecord") -> None:
    fitted = record.fitted[:16].replace("T", " ")
    write_page(path, "Fitted guard", f"{record.result.model}, fitted {fitted} UTC", fit_sections(record))


def fit_sections(record: "FitRecord") -> list[Section]:
    fit = record.result
    summary = {
        "fit": fit,
        "sentence": gain_sentence(fit.held_out),
        "findings": (abstention_sentence(fit.abstention), calls_sentence(fit.held_out)),
        "rows": compared(fit.held_out),
        "charts": [_risk_chart(fit), _reliability_chart(fit), _ranking_chart(fit)],
    }
    answers = {"ranked": record.answers[:_MOST_ANSWERS], "total": len(record.answers)}
    return [
        Section("guard-fit", "Held-out figures", "guard/fit.html", summary),
        Section("guard-answers", "Answers", "guard/answers.html", answers),
    ]


def _risk_chart(fit: "FitResult") -> Chart:
    series = {
        _CURVES[name]: [
            Mark(point.coverage, point.risk, note=f"{point.coverage:.0%} kept, from {point.threshold:.2f} up")
            for point in curve.points
        ]
        for name, curve in fit.held_out.risk_coverage.items()
        if curve.points
    }
    figure = charts.risk_against_coverage(series)
    risk = fit.abstention.risk * 100
    figure["layout"]["shapes"] = [charts.guide_line(0, 100, risk, risk)]
    caption = (
        "The error among the answers kept, as less likely ones are let in. The dashed line is your risk."
    )
    return Chart("Risk against coverage", caption, {fit.model: figure})


def _reliability_chart(fit: "FitResult") -> Chart:
    traces = []
    for number, (name, bins) in enumerate(fit.held_out.reliability.items()):
        given = [(each.confidence, each.accuracy) for each in bins if each.confidence is not None]
        marks = [(chance, Mark(f"Given {chance:.0%}", accuracy)) for chance, accuracy in given]
        traces += charts.reliability_traces(number, _CURVES[name], marks)
    x, y = (Axis(title, span=(0, 1)).layout() for title in ("Probability given", "Right"))
    figure = charts.figure(traces, x, y, shapes=[charts.guide_line(0, 100, 0, 100)])
    caption = f"A calibrated probability follows the dashed line. {charts.SPARSE_BINS}"
    return Chart("Reliability", caption, {fit.model: figure})


def _ranking_chart(fit: "FitResult") -> Chart:
    marks = [Mark(name, figures.auroc) for name, figures in compared(fit.held_out).items()]
    figure = charts.dots({"AUROC": marks}, Axis("AUROC", decimal), reference=0.5)
    caption = "The whole guard, and each of its signals alone. The dashed line is a coin toss."
    return Chart("What tells right from wrong", caption, {fit.model: figure}, wide=True)
