"""What one question or one request has spent, with its retries, whether or not it ends well."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from moored.conversation.budget import StandingBudget


@dataclass(slots=True)
class Meter:
    calls: int = 0
    dollars: float = 0.0
    has_price: bool = False

    def cost(self, *, priced: bool) -> float | None:
        """`priced` says whether every model in use has a known price."""
        return round(self.dollars, 8) if not self.calls or (priced and self.has_price) else None


_running: ContextVar[tuple[Meter, ...]] = ContextVar("meters", default=())


@contextmanager
def metered() -> Iterator[Meter]:
    """Counts the calls of this task and of those that it starts. Meters nest."""
    meter = Meter()
    token = _running.set((*_running.get(), meter))
    try:
        yield meter
    finally:
        _running.reset(token)


class MeteredBudget(StandingBudget):
    def settle(self, cost: float | None) -> None:
        super().settle(cost)
        for meter in _running.get():
            meter.calls += 1
            meter.dollars += cost or 0.0
            meter.has_price |= cost is not None
