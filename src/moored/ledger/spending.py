"""What a run's calls took."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from moored.ledger.calls import Role, Speaker
from moored.ledger.database import Ledger
from moored.models.base import Usage

_SUMS = (
    "count(*), sum(input_tokens), sum(output_tokens), sum(cache_read_tokens), sum(cache_write_tokens), "
    "CASE WHEN count(cost) = count(*) THEN sum(cost) END"
)


@dataclass(frozen=True, slots=True)
class Spending:
    role: Role
    model: str
    calls: int
    usage: Usage
    cost: float | None


@dataclass(frozen=True, slots=True)
class Expense:
    calls: int
    tokens: dict[str, int]
    """`input` and `output`."""
    cost: float | None
    """In US dollars. None when a price is unknown."""


def spending(ledger: Ledger, run_id: str) -> list[Spending]:
    rows = ledger.rows(
        f"SELECT role, model, {_SUMS} FROM calls WHERE run = ? GROUP BY role, model ORDER BY role, model",
        [run_id],
    )
    return [Spending(Role(row[0]), row[1], row[2], Usage(*row[3:7]), row[7]) for row in rows]


def spending_by_thread(ledger: Ledger, speaker: Speaker) -> Iterator[tuple[str, Spending]]:
    rows = ledger.rows(
        f"SELECT thread, {_SUMS} FROM calls WHERE run = ? AND role = ? AND model = ? "
        "GROUP BY thread ORDER BY thread",
        [speaker.run, speaker.role, speaker.model],
    )
    return ((row[0], Spending(speaker.role, speaker.model, row[1], Usage(*row[2:6]), row[6])) for row in rows)


def expense(parts: Sequence[Spending]) -> Expense:
    costs = [part.cost for part in parts if part.cost is not None]
    tokens = {
        "input": sum(part.usage.input_tokens for part in parts),
        "output": sum(part.usage.output_tokens for part in parts),
    }
    cost = round(sum(costs, 0.0), 10) if len(costs) == len(parts) else None
    return Expense(sum(part.calls for part in parts), tokens, cost)
