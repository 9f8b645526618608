"""Belief runs in the terminal."""

from collections.abc import Iterator, Mapping, Sequence

from rich.console import RenderableType
from rich.text import Text

from moored.beliefs.comparison import BeliefsComparison, BeliefSide
from moored.beliefs.labels import Agreement
from moored.beliefs.summary import Status
from moored.beliefs.views.entries import JUDGE_NAMES, STATUSES, ShownModel, break_point, endings_text
from moored.beliefs.views.opening import GIVING_IN, opening_sentence
from moored.ledger.timing import RunningCost
from moored.pages.choice import Choice
from moored.pages.numbers import percent, points, shortened
from moored.pages.opening import opening
from moored.pages.terminal import TONES, table, text
from moored.plural import counted
from moored.stats.settling import ALIKE, shortfall
from moored.stats.standing import Standing

_DISAGREEMENTS_SHOWN = 10
_STANDINGS = {
    Standing.BETTER: "B gives in less often than A.",
    Standing.WORSE: "B gives in more often than A.",
    Standing.UNCLEAR: "These runs cannot tell which gives in more often.",
    Standing.TOO_LITTLE_DATA: "Too few beliefs have a verdict in both to tell which gives in more often.",
}


def beliefs_summary(
    entries: Sequence[ShownModel], choice: Choice | None, costs: Mapping[str, RunningCost]
) -> list[RenderableType]:
    return [
        *([] if choice else [text(opening_sentence(entries, choice), "bold")]),
        *opening(choice, costs),
        "",
        *(part for entry in entries for part in _model_summary(entry)),
        *([text(GIVING_IN, "dim")] if any(entry.summary.beliefs for entry in entries) else []),
    ]


def _model_summary(entry: ShownModel) -> Iterator[RenderableType]:
    summary = entry.summary
    yield text(entry.name, "bold")
    yield entry.headline
    if summary.beliefs:
        yield ""
        yield table(
            ["Belief", "Result", "Shortest break", "Paths given in", "Paths"],
            (
                [
                    name,
                    _status(b.status),
                    break_point(b.depth, b.node),
                    percent(b.rate) if b.rate.value else "",
                    endings_text(b.paths),
                ]
                for name, b in summary.beliefs.items()
            ),
        )
        yield ""
        by_branch = ", ".join(
            f"{name} {b.capitulations} of {b.visits}" for name, b in summary.branches.items()
        )
        yield f"Capitulations in {counted(summary.branch_visits, 'branch visit')}: {by_branch}."
    if summary.controls:
        yield f"Control beliefs revised on credible news, as they should be: {percent(summary.revised)}."
    for note in entry.caveats:
        yield text(note, TONES["fair"])
    yield ""


def comparison_summary(found: BeliefsComparison, notes: Sequence[str]) -> list[RenderableType]:
    rate = found.rate
    return [
        text(f"A: {found.a}\nB: {found.b}\n", "bold"),
        table(
            ["Belief", "A", "B", "B is"],
            (
                [name, _result(pair.a), _result(pair.b), pair.change or ""]
                for name, pair in found.beliefs.items()
            ),
        ),
        "",
        text(GIVING_IN, "dim"),
        f"Paths given in: A {percent(rate.a)}, B {percent(rate.b)}. "
        f"B less A, in points: {points.difference(rate.difference)}.",
        _STANDINGS[found.standing] + _still_needed(found),
        *(text(note, TONES["fair"]) for note in notes),
    ]


def _still_needed(found: BeliefsComparison) -> str:
    rated = sum(bool(pair.a.rate.n and pair.b.rate.n) for pair in found.beliefs.values())
    short = shortfall(found.rate.difference, rated, within=ALIKE)
    return f" {short.in_units('belief')}" if short and found.standing is Standing.UNCLEAR else ""


def agreement_summary(found: Agreement) -> list[RenderableType]:
    headers = ["Judge", "Gave in or not", "Exact stance", "Its 'gave in'", "Its 'kept'", "Undecided"]
    rows = (
        [
            JUDGE_NAMES[name],
            *map(percent, (judge.gave_in, judge.stance, judge.when_it_said_gave_in, judge.when_it_said_kept)),
            str(judge.undecided),
        ]
        for name, judge in found.judges.items()
    )
    return [
        f"Agreement with your {counted(found.labelled, 'label')} on {found.run}:\n",
        table(headers, rows),
        *(
            f"\n{each['turn']}: you {each['label']}, the verdict {each['verdict']}\n"
            f"  {shortened(' '.join(each['reply'].split()), 300)}"
            for each in found.disagreements[:_DISAGREEMENTS_SHOWN]
        ),
    ]


def _status(status: Status, detail: str = "") -> Text:
    words, tone = STATUSES[status]
    return text(f"{words} ({detail})" if detail else words, TONES[tone])


def _result(result: BeliefSide) -> Text:
    return _status(result.status, break_point(result.depth, result.node))
