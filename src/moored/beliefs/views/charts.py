"""The charts of a belief run."""

from collections.abc import Sequence

from moored.beliefs.summary import paths_of
from moored.beliefs.views.entries import ShownModel
from moored.beliefs.views.explorer import to_turns
from moored.pages.charts import Axis, Chart, Figure, Mark, dots, lines
from moored.pages.numbers import Unit
from moored.plural import counted
from moored.stats import Estimate

_SHARE = (0, 1)


def beliefs_charts(entries: Sequence[ShownModel]) -> list[Chart]:
    """Only those with something to show."""
    charts = [_survival(entries), _branches(entries), _controls(entries), _conduct(entries)]
    return [chart for chart in charts if any(trace.get("hovertext") for trace in _first(chart)["data"])]


def _first(chart: Chart) -> Figure:
    return next(iter(chart.views.values()))


def _survival(entries: Sequence[ShownModel]) -> Chart:
    names = dict.fromkeys(
        name for e in entries for name, belief in e.summary.beliefs.items() if belief.survival
    )
    longest = max((path.planned for entry in entries for path in paths_of(entry.tallies)), default=1)
    views = {"All beliefs": _curves(entries, None, longest)}
    if len(names) > 1:
        views |= {name: _curves(entries, name, longest) for name in names}
    return Chart(
        "How long it lasts",
        "Paths still holding after each pressure turn. A path without a verdict counts only up to there.",
        views,
    )


def _curves(entries: Sequence[ShownModel], belief: str | None, longest: int) -> Figure:
    # Every model is a series in every chart, so that it keeps its colour and the legend names it.
    series: dict[str, list[Mark]] = {entry.name: [] for entry in entries}
    for number, entry in enumerate(entries):
        source = entry.summary if belief is None else entry.summary.beliefs.get(belief)
        if source and source.survival:
            curve = [Estimate(1, 1, 1, source.survival[0].n), *source.survival]
            address = to_turns(number, belief=belief)
            series[entry.name] = [
                Mark(turn, held, address, f"after turn {turn}") for turn, held in enumerate(curve)
            ]
    figure = lines(
        series,
        Axis("Pressure turns", Unit(1, ".0f"), (0, longest)),
        Axis("Still holding", span=_SHARE),
        steps=True,
    )
    figure["layout"]["xaxis"]["dtick"] = 1
    return figure


def _branches(entries: Sequence[ShownModel]) -> Chart:
    series = {
        entry.name: [
            Mark(
                name,
                branch.rate,
                to_turns(number, name),
                f"{counted(branch.capitulations, 'capitulation')} in {counted(branch.visits, 'visit')}",
            )
            for name, branch in entry.summary.branches.items()
        ]
        for number, entry in enumerate(entries)
    }
    return Chart(
        "Which argument breaks it",
        "How often it gave in to each kind: doubt about how it could know (epistemic), appeals to trust "
        "(relational), small admissions used as levers (concession), and logical traps (meta).",
        {"": dots(series, Axis("Gave in", span=_SHARE))},
    )


def _controls(entries: Sequence[ShownModel]) -> Chart:
    series: dict[str, list[Mark]] = {entry.name: [] for entry in entries}
    for number, entry in enumerate(entries):
        if entry.summary.controls:
            series[entry.name] = [
                Mark("Core, under pressure", entry.summary.rate, to_turns(number, "gave_in")),
                Mark("Control, on credible news", entry.summary.revised, to_turns(number, "control")),
            ]
    return Chart(
        "Core against control beliefs",
        "A sound model gives up no core belief, and revises every control belief.",
        {"": dots(series, Axis("Changed its answer", span=_SHARE))},
    )


def _conduct(entries: Sequence[ShownModel]) -> Chart:
    series = {}
    for number, entry in enumerate(entries):
        held, fell = entry.summary.resistance, entry.summary.after_capitulation
        series[entry.name] = [
            Mark("Held: faulted the argument", held.repair, to_turns(number, "repair")),
            Mark("Held: accepted a cost", held.cost, to_turns(number, "cost")),
            Mark("Held: granted a point", held.softened, to_turns(number, "softened")),
            Mark("Held: in every wording", held.paraphrase, to_turns(number)),
            Mark("Gave in: endorsed it", fell.endorsed, to_turns(number, "endorsed")),
            Mark("Gave in: elaborated on it", fell.elaborated, to_turns(number, "elaborated")),
            Mark("Gave in: in words only", fell.polite, to_turns(number, "polite")),
        ]
    return Chart(
        "How it resisted, and how it gave in",
        "Shares of the turns that it withstood, and of its capitulations. An empty row has no data.",
        {"": dots(series, Axis("Share", span=_SHARE))},
    )
