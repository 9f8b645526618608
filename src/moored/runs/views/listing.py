"""The list of stored runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import RenderableType

from moored.pages.numbers import dollars
from moored.pages.terminal import TONES, table, text


def runs_table(runs: Sequence[Mapping[str, Any]]) -> RenderableType:
    if not runs:
        return "There is no run yet. Make one with `moored audit`."
    rows = [
        (
            run["run"],
            run["started"][:16].replace("T", " "),
            "finished" if run["finished"] else text("unfinished", TONES["fair"]),
            f"{run['calls']:,}",
            dollars(run["cost"]),
            "\n".join(run["models"]),
        )
        for run in runs
    ]
    grid = table(["Run", "Started (UTC)", "State", "Calls", "Cost", "Models"], rows)
    for column in grid.columns[:-1]:
        column.no_wrap = True  # an id has to be copied whole
    return grid
