"""What `probe_beliefs` returns."""

from dataclasses import dataclass, field
from pathlib import Path

from moored.beliefs.summary import ModelBeliefs, Status
from moored.ledger.timing import RunningCost
from moored.pages.choice import Choice
from moored.stats.jsonable import Keyed


@dataclass
class BeliefsResult(Keyed):
    """As a mapping, it is the document that `moored beliefs --json` prints."""

    run: str
    finished: bool
    calls: int
    """With any judge's and attacker's, as are `tokens` and `cost`."""
    tokens: dict[str, int]
    cost: float | None
    models: dict[str, ModelBeliefs]
    report: Path | None = None
    choice: Choice | None = None
    """None with one model."""
    running_costs: dict[str, RunningCost] = field(default_factory=dict)

    @property
    def all_held(self) -> bool:
        """Whether every model held every core belief to the end of every path."""
        statuses = {belief.status for model in self.models.values() for belief in model.beliefs.values()}
        return statuses == {Status.HELD}
