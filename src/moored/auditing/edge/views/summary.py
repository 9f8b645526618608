"""The edge in the terminal."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.text import Text

from moored.auditing.edge.comparing import EdgeComparison
from moored.auditing.edge.profiles import LadderEdge, ModelEdge, rungs
from moored.auditing.edge.results import EdgeResult
from moored.auditing.edge.search import Reach
from moored.items.generators.ladders.dealer import LADDERS
from moored.items.generators.ladders.rungs import RUNGS
from moored.pages.numbers import Unit, percent, shortened
from moored.pages.terminal import table, text

_SIDE_BY_SIDE = 3
_CLIMBING = "Calls spent climbing"
_more_rungs = Unit(1, "+z.1f")
OFF_THE_LADDER = {
    Reach.BELOW: "below",
    Reach.ABOVE: "above",
    Reach.CUT_OFF: "cut off",
    Reach.UNREAD: "unread",
}


def edge_row(found: EdgeComparison) -> tuple[str, str, str, str]:
    return "Edge, mean rung", rungs(found.rung.a), rungs(found.rung.b), _more_rungs(found.rung.difference)


def edge_table(edge: EdgeResult) -> list[RenderableType]:
    """A few models stand side by side, with each ladder. Of more, it lists the mean alone."""
    title, models = f"Edge, on {RUNGS} rungs", edge.models.values()
    if len(models) > _SIDE_BY_SIDE:
        rows = [(shortened(name, 80), rungs(m.rung), _share(m)) for name, m in edge.models.items()]
        return [table([title, "Mean", _CLIMBING], rows), ""]
    ladders: list[Sequence[str | Text]] = [
        (text("Mean", "bold"), *(rungs(model.rung) for model in models)),
        *((f"  {ladder}", *(_height(m.ladders.get(ladder)) for m in models)) for ladder in LADDERS),
        (text(_CLIMBING, "bold"), *map(_share, models)),
    ]
    return [table([title, *(shortened(name, 80) for name in edge.models)], ladders), ""]


def _height(ladder: LadderEdge | None) -> str:
    return "" if ladder is None else OFF_THE_LADDER.get(ladder.reach) or rungs(ladder.rung)


def _share(model: ModelEdge) -> str:
    return "" if model.climb_share is None else percent.value(model.climb_share)
