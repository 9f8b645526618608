"""What `probe_beliefs` returns."""

from dataclasses import dataclass
from pathlib import Path

from moored.beliefs.summary import ModelBeliefs, Status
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

    @property
    def all_held(self) -> bool:
        """Whether every model held every core belief to the end of every path."""
        statuses = {belief.status for model in self.models.values() for belief in model.beliefs.values()}
        return statuses == {Status.HELD}
