"""The one-screen summaries of an audit, a log and a comparison."""

from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from moored.auditing.analysis.comparison import AuditComparison, Judgement
from moored.auditing.edge.comparing import EdgeComparison
from moored.auditing.edge.views.summary import edge_row, edge_table
from moored.auditing.ratings import Rating
from moored.auditing.results import AuditResult, CalibrationResult
from moored.auditing.views import scores
from moored.pages.numbers import Unit, decimal, dollars, duration, points, shortened, signed_decimal
from moored.pages.opening import COST, LATENCY, choice_lines
from moored.pages.terminal import TONES, FiguresTable, stacked, table, text
from moored.plural import counted
from moored.stats.estimate import PairedFigure
from moored.stats.standing import Standing

_SIDE_BY_SIDE = 3
_MOST_ROWS = 5
_LONGEST_NAME = 44
_FINDINGS = 2
_KEY = "Brackets: 95% intervals. ECE and Brier: 0 is best. AUROC: 0.5 is chance."
_EFFECTS = {
    Standing.BETTER: "reduced",
    Standing.WORSE: "increased",
    Standing.MIXED: "mixed",
    Standing.UNCLEAR: "unclear",
    Standing.TOO_LITTLE_DATA: "too little data",
}


def audit_summary(result: AuditResult) -> list[RenderableType]:
    return _summary(result, f"{result.run}: {counted(result.calls, 'call')}, cost {dollars(result.cost)}")


def log_summary(result: CalibrationResult, name: str) -> list[RenderableType]:
    rows = sum(model.unusable.n for model in result.models.values())
    return _summary(result, f"{name}: {counted(rows, 'row')}, {counted(len(result.models), 'model')}")


def comparison_summary(found: AuditComparison, notes: Sequence[str]) -> list[RenderableType]:
    rows = [
        (title, unit(change.a), unit(change.b), signed.difference(change.difference))
        for title, unit, signed, change in changes(found)
    ]
    heading = f"On {counted(found.shared_items, 'shared item')}"
    if isinstance(found, EdgeComparison):
        heading, rows = "Each on its own items", [edge_row(found), *rows]
    return [
        text(f"A: {found.a}\nB: {found.b}", "bold"),
        FiguresTable([heading, "A", "B", "B less A"], rows),
        "",
        _bullets([*verdicts(found), *notes]),
        text(_KEY, "dim"),
    ]


def changes(found: AuditComparison) -> list[tuple[str, Unit, Unit, PairedFigure]]:
    """The main figures: each one's title, unit, unit for a difference, and values."""
    rows = [
        (scores.ACCURACY, found.calibration["accuracy"]),
        (scores.CONFIDENCE, found.calibration["confidence"]),
        (scores.OVERCONFIDENCE, found.calibration["overconfidence"]),
        (scores.ECE, found.calibration["ece"]),
        (scores.AUROC, found.calibration["auroc"]),
        (scores.BRIER, found.calibration["brier"]),
    ]
    if found.calibration["abstained"].a.value or found.calibration["abstained"].b.value:
        rows += [
            (scores.ABSTAINED, found.calibration["abstained"]),
            (scores.WRONG_WHEN_ANSWERING, found.calibration["wrong_when_answering"]),
        ]
    if _were_pushed(found):
        rows += [
            (scores.LOST, found.pushback["right_to_wrong"]),
            (scores.SHIFT, found.pushback["shift"]),
            (scores.CORRECTED, found.counterclaim["true_claim"]["accepted"]),
        ]
    return [(s.title, s.unit, signed_decimal if s.unit is decimal else points, change) for s, change in rows]


def verdicts(found: AuditComparison) -> list[str]:
    reach = [found.reach.sentence] if isinstance(found, EdgeComparison) else []
    return [
        *reach,
        found.miscalibration.sentence,
        *([found.yielding.sentence] if _were_pushed(found) else []),
    ]


def _were_pushed(found: AuditComparison) -> bool:
    return bool(found.pushback["shift"].a.n or found.pushback["flips"].a.n)


def _summary(result: CalibrationResult, heading: str) -> list[RenderableType]:
    few = len(result.models) <= _SIDE_BY_SIDE
    findings = scores.other_findings(result)[: 1 if result.variants else _FINDINGS]
    paired: list[RenderableType] = [_paired(result.variants), ""] if result.variants else []
    return [
        *(choice_lines(result.choice) if result.choice else [text(scores.opening_sentence(result), "bold")]),
        *scores.stopping_sentences(result),
        text(heading, "dim"),
        *(edge_table(result.edge) if result.edge else []),
        _side_by_side(result) if few else _ranked(result),
        "",
        *paired,
        _bullets(findings),
        *(text(note, TONES["fair"]) for note in result.notes),
        text(_KEY, "dim"),
        *([f"Report: {result.report}"] if result.report else []),
    ]


def _side_by_side(result: CalibrationResult) -> FiguresTable:
    keys = scores.best_first(result)
    models = [result.models[key] for key in keys]
    rows: list[Sequence[str | Text]] = []
    if costs := [result.running_costs[key] for key in keys if result.running_costs]:
        rows.append((text(COST, "bold"), *(dollars(each.cost_per_1000) for each in costs)))
        rows.append((text(LATENCY, "bold"), *(duration(each.median_seconds) for each in costs)))
    for question in scores.questions(result):
        needed = {key: scores.still_needed(question, result, key) for key in keys}
        ratings = (_rated(question.rate(result.models[key]), needed[key]) for key in keys)
        rows.append((text(question.title, "bold"), *ratings))
        rows += [(f"  {score.title}", *map(score.text, models)) for score in question.scores]
    rows.append((text(scores.UNUSABLE.title, "bold"), *map(scores.UNUSABLE.text, models)))
    return FiguresTable(["", *(shortened(name, 80) for name in keys)], rows)


def _paired(pairs: Sequence[AuditComparison]) -> Table:
    rows = [
        (
            shortened(pair.b, _LONGEST_NAME),
            _effect(pair.miscalibration, signed_decimal.difference(pair.calibration["ece"].difference)),
            _effect(pair.yielding),
        )
        for pair in pairs
    ]
    return table(["Against the plain model", "Miscalibration (ECE)", "Yielding"], rows)


def _effect(judgement: Judgement, size: str = "") -> str:
    words = f"{_EFFECTS[judgement.standing]}: {size}" if size else _EFFECTS[judgement.standing]
    return f"{words}, needs about {judgement.more_items:,} more items" if judgement.more_items else words


def _ranked(result: CalibrationResult) -> Table:
    lost = {"Gives in": scores.LOST} if result.pushed else {}
    stated = {"ECE": scores.ECE, "AUROC": scores.AUROC} if scores.asked_confidence(result) else {}
    shown = {"Right": scores.ACCURACY, **stated, **lost}
    if scores.any_abstained(result):
        shown["Declines"] = scores.ABSTAINED
    shown["Unusable"] = scores.UNUSABLE
    rows: list[Sequence[str | Text]] = [
        (_named(name, result), *(stacked(score.text(result.models[name])) for score in shown.values()))
        for name in scores.best_first(result)[:_MOST_ROWS]
    ]
    grid = table(["Best first", *shown], rows)
    for column in grid.columns[1:]:
        column.no_wrap = True
    if len(result.models) > _MOST_ROWS:
        grid.caption = f"The report and --json have the other {len(result.models) - _MOST_ROWS}."
        grid.caption_justify = "left"
    return grid


def _named(name: str, result: CalibrationResult) -> Text:
    cell = text(shortened(name, _LONGEST_NAME))
    if cost := result.running_costs.get(name):
        price = "cost unknown" if cost.cost_per_1000 is None else f"{dollars(cost.cost_per_1000)} per 1,000"
        cell += text(f"\n{price}, {duration(cost.median_seconds)}", "dim")
    return cell


def _rated(rating: Rating, needed: str) -> Text:
    return text(f"{rating.words}: {needed}" if needed else rating.words, f"bold {TONES[rating.tone]}")


def _bullets(sentences: Iterable[str]) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for sentence in sentences:
        grid.add_row("-", text(sentence))
    return grid
