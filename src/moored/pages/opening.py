"""How a summary opens in the terminal: the choice, and each model's cost and latency."""

from collections.abc import Mapping

from rich.console import RenderableType

from moored.conversation.stored import Compared
from moored.ledger.timing import RunningCost
from moored.pages.choice import Choice
from moored.pages.numbers import dollars, duration, shortened
from moored.pages.terminal import TONES, table, text
from moored.stats.jsonable import jsonable

COST, LATENCY = "Cost of 1,000 answers", "Latency, median"


def choice_lines(choice: Choice) -> list[RenderableType]:
    return [text(choice.sentence, "bold"), *(text(note, TONES["fair"]) for note in choice.notes)]


def opening(choice: Choice | None, costs: Mapping[str, RunningCost]) -> list[RenderableType]:
    rows = [
        (shortened(name, 80), dollars(costs[name].cost_per_1000), duration(costs[name].median_seconds))
        for name in (choice.order if choice else costs)
        if name in costs
    ]
    return [
        *(choice_lines(choice) if choice else []),
        *([table(["Model", COST, LATENCY], rows)] if rows else []),
    ]


def compared_opening(choice: Choice | None, costs: Mapping[str, RunningCost]) -> Compared:
    return Compared(jsonable({"choice": choice, "running_costs": costs}), opening(choice, costs))
