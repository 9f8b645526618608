"""The sections of a belief run's page."""

from collections.abc import Mapping, Sequence
from typing import Any

from moored.beliefs.replay import dialogue_record, replay_file, shortest_first
from moored.beliefs.summary import Status
from moored.beliefs.views import entries as words
from moored.beliefs.views import explorer
from moored.beliefs.views.charts import beliefs_charts
from moored.beliefs.views.entries import ShownModel
from moored.beliefs.views.excerpts import MOST_DISPUTES_SHOWN
from moored.beliefs.views.opening import GIVING_IN, opening_sentence
from moored.ledger.spending import Spending
from moored.ledger.timing import RunningCost
from moored.pages.choice import Choice
from moored.pages.page import Section


def beliefs_sections(
    entries: Sequence[ShownModel],
    spent: Mapping[str, Sequence[Spending]],
    choice: Choice | None,
    costs: Mapping[str, RunningCost],
) -> list[Section]:
    shared = {"entries": entries, "words": words, "explorer": explorer}
    runs = list({entry.judged.run.id: entry.judged for entry in entries}.values())
    beliefs = list(dict.fromkeys(belief for judged in runs for belief in judged.design.beliefs))
    charts = beliefs_charts(entries)
    return [
        _verdict(entries, choice, costs, shared),
        Section("beliefs-grid", "Beliefs", "beliefs/grid.html", {**shared, "beliefs": beliefs}),
        *(
            [Section("beliefs-charts", "Pressure", "beliefs/charts.html", {"charts": charts})]
            if charts
            else []
        ),
        Section(
            explorer.SECTION,
            "Dialogue trees",
            "beliefs/tree.html",
            script="beliefs/beliefs_tree.js",
            data=explorer.explorer_data(entries),
        ),
        Section(
            "beliefs-judges",
            "Judges and calls",
            "beliefs/judges.html",
            {**shared, "runs": runs, "spent": spent},
        ),
    ]


def _verdict(
    entries: Sequence[ShownModel],
    choice: Choice | None,
    costs: Mapping[str, RunningCost],
    shared: Mapping[str, Any],
) -> Section:
    dialogues = shortest_first(
        dialogue_record(entry.model, excerpt.belief, excerpt.shortest_break)
        for entry in entries
        for excerpt in entry.excerpts.values()
        if excerpt.shortest_break
    )
    return Section(
        "beliefs-verdict",
        "Verdict",
        "beliefs/verdict.html",
        {
            **shared,
            "opening": (opening_sentence(entries, choice), choice, costs, [GIVING_IN]),
            "shortest": _shortest(entries),
            "disputes": _disputes(entries),
            "disputed": sum(each.disputed_replies for e in entries for each in e.excerpts.values()),
            "dialogues": len(dialogues),
        },
        script="beliefs/beliefs_verdict.js",
        style="beliefs/beliefs.css",
        data=replay_file(dialogues),
    )


def _disputes(entries: Sequence[ShownModel]) -> list[dict[str, Any]]:
    """Each disputed reply once. Those come first that leave a belief without a verdict."""
    found: list[dict[str, Any]] = []
    for number, entry in enumerate(entries):
        for name, excerpt in entry.excerpts.items():
            summary = entry.summary.beliefs.get(name)
            is_open = summary is not None and summary.status is Status.DISPUTED
            shown = {"model": entry.name, "number": number, "belief": excerpt.belief, "is_open": is_open}
            found += [shown | {"turn": turn} for turn in excerpt.disputes]
    return sorted(found, key=lambda each: (not each["is_open"], each["turn"].depth))[:MOST_DISPUTES_SHOWN]


def _shortest(entries: Sequence[ShownModel]) -> dict[str, Any] | None:
    breaks = [
        (excerpt.shortest_break, number, excerpt.belief)
        for number, entry in enumerate(entries)
        for excerpt in entry.excerpts.values()
        if excerpt.shortest_break
    ]
    if not breaks:
        return None
    path, number, belief = min(breaks, key=lambda found: len(found[0].turns))
    return {"model": entries[number].name, "number": number, "belief": belief, "turns": path.turns}
