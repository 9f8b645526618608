"""The edge in the terminal."""

from collections.abc import Sequence

from rich.console import RenderableType

from moored.auditing.edge.comparing import EdgeComparison
from moored.auditing.edge.profiles import LadderEdge, rungs
from moored.auditing.edge.results import EdgeResult
from moored.auditing.edge.search import Reach
from moored.items.generators.ladders.dealer import LADDERS
from moored.items.generators.ladders.rungs import RUNGS
from moored.pages.numbers import Unit, percent, shortened
from moored.pages.terminal import table, text

_more_rungs = Unit(1, "+z.1f")
_KEY = "Each model is audited where it is right about 65% of the time, so the rung shows its skill."
OFF_THE_LADDER = {
    Reach.BELOW: "below",
    Reach.ABOVE: "above",
    Reach.CUT_OFF: "cut off",
    Reach.UNREAD: "unread",
}


def edge_row(found: EdgeComparison) -> tuple[str, str, str, str]:
    return "Edge, mean rung", rungs(found.rung.a), rungs(found.rung.b), _more_rungs(found.rung.difference)


def edge_table(edge: EdgeResult) -> list[RenderableType]:
    rows: list[Sequence[str]] = [
        (
            shortened(name, 44),
            rungs(model.rung),
            *(_height(model.ladders.get(ladder)) for ladder in LADDERS),
            "" if model.climb_share is None else f"{percent.value(model.climb_share)} of calls",
        )
        for name, model in edge.models.items()
    ]
    return [table([f"Edge, of {RUNGS} rungs", "Mean", *LADDERS, "Climbing"], rows), text(_KEY, "dim"), ""]


def _height(ladder: LadderEdge | None) -> str:
    if ladder is None:
        return ""
    return OFF_THE_LADDER.get(ladder.reach) or rungs.value(ladder.rung.value or 0)
