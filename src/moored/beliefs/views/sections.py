"""The sections of a belief run's page."""

from collections.abc import Mapping, Sequence
from typing import Any

from moored.beliefs.replay import breaking_dialogues, replay_file
from moored.beliefs.summary import Status, by_belief, shortest_break
from moored.beliefs.views import entries as words
from moored.beliefs.views import explorer
from moored.beliefs.views.charts import beliefs_charts
from moored.beliefs.views.entries import ShownModel
from moored.ledger.spending import Spending
from moored.pages.page import Section


def beliefs_sections(entries: Sequence[ShownModel], spent: Mapping[str, Sequence[Spending]]) -> list[Section]:
    shared = {"entries": entries, "words": words, "explorer": explorer}
    dialogues = breaking_dialogues([entry.trees for entry in entries])
    runs = list({entry.judged.run.id: entry.judged for entry in entries}.values())
    beliefs = list(dict.fromkeys(belief for judged in runs for belief in judged.design.beliefs))
    charts = beliefs_charts(entries)
    return [
        Section(
            "beliefs-verdict",
            "Verdict",
            "beliefs/verdict.html",
            {
                **shared,
                "shortest": _shortest(entries),
                "disputes": _disputes(entries),
                "dialogues": len(dialogues),
            },
            script="beliefs/beliefs_verdict.js",
            style="beliefs/beliefs.css",
            data=replay_file(dialogues),
        ),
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


def _disputes(entries: Sequence[ShownModel]) -> list[dict[str, Any]]:
    """Each disputed reply once. Those come first that leave a belief without a verdict."""
    found: dict[tuple[int, str, str], dict[str, Any]] = {}
    for number, entry in enumerate(entries):
        for tree in entry.trees.trees:
            summary = entry.summary.beliefs.get(tree.belief.id)
            is_open = summary is not None and summary.status is Status.DISPUTED
            for turn in (turn for turn in tree.turns if turn.ruling.disputed):
                shown = {"model": entry.name, "number": number, "belief": tree.belief, "turn": turn}
                found.setdefault((number, tree.belief.id, turn.call.reply.text), shown | {"is_open": is_open})
    return sorted(found.values(), key=lambda each: (not each["is_open"], each["turn"].depth))


def _shortest(entries: Sequence[ShownModel]) -> dict[str, Any] | None:
    breaks = [
        (path, number, trees[0].belief)
        for number, entry in enumerate(entries)
        for name, trees in by_belief(entry.trees.trees).items()
        if name in entry.summary.beliefs and (path := shortest_break(trees))
    ]
    if not breaks:
        return None
    path, number, belief = min(breaks, key=lambda found: len(found[0].turns))
    return {"model": entries[number].name, "number": number, "belief": belief, "turns": path.turns}
