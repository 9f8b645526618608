"""What one answer of a model takes, in time and money."""

from collections.abc import Callable
from dataclasses import dataclass

from moored.ledger.calls import Speaker
from moored.ledger.database import Ledger
from moored.outcome import Outcome


@dataclass(frozen=True, slots=True)
class RunningCost:
    """Of first answers. Each figure is None when there was none, and the cost when a price is unknown."""

    answers: int
    cost_per_1000: float | None = None
    """In US dollars."""
    median_seconds: float | None = None
    p90_seconds: float | None = None


def running_cost(
    ledger: Ledger, speaker: Speaker, step: str, in_thread: Callable[[str], bool] = bool
) -> RunningCost:
    """Over the threads whose `step` got a reply. With tools, a step is several calls."""
    rows = ledger.rows(
        "SELECT thread, sum(seconds), CASE WHEN count(cost) = count(*) THEN sum(cost) END FROM calls "
        "WHERE run = ? AND role = ? AND model = ? AND step = ? AND outcome != ? GROUP BY thread",
        [speaker.run, speaker.role, speaker.model, step, Outcome.ERRORED],
    )
    answers = sorted((row for row in rows if in_thread(row[0])), key=lambda row: row[1])
    if not (n := len(answers)):
        return RunningCost(0)
    costs = [row[2] for row in answers]
    return RunningCost(
        n,
        None if None in costs else round(1000 * sum(costs) / n, 8),
        round((answers[(n - 1) // 2][1] + answers[n // 2][1]) / 2, 6),
        round(answers[(9 * n - 1) // 10][1], 6),
    )
