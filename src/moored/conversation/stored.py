"""What each kind of run offers once it is stored, to `report`, `compare`, `gate` and `export`."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, Self

from moored.conversation.options import ModelName, ModelOptions
from moored.conversation.progress import Progress
from moored.ledger.database import Ledger
from moored.ledger.runs import Run

if TYPE_CHECKING:
    from rich.console import RenderableType

    from moored.pages.page import Section
    from moored.stats.estimate import Estimate

Cell = str | int | float | bool | None


@dataclass(frozen=True, slots=True)
class Rescoring:
    """How to read the stored replies. The default is as the run did."""

    grader: str | None = None
    threshold: float | None = None
    judge: ModelName | None = None
    sweep: bool = False
    """Whether the report also shows the figures under every grader."""
    options: ModelOptions = field(default_factory=ModelOptions)
    """For the judge, as is `progress`."""
    progress: Progress | None = None


@dataclass(frozen=True, slots=True)
class GateFigures:
    """What `gate` can test of one model."""

    figures: "Mapping[str, Estimate]"
    """By the name used in conditions. Dots nest names: a unique ending, such as `ece`, is enough."""
    usable: float | None
    """The share of replies that were usable. None when there were none at all."""
    usable_behind: Mapping[str, float] = field(default_factory=dict)
    """That share among the replies that a figure rests on, where it differs."""
    counts: Collection[str] = ()
    """The figures that can exceed 1, such as a depth. For the others a limit above 1 is refused."""
    items_behind: Mapping[str, int] = field(default_factory=dict)
    """How many items were asked for each figure, where more of them would narrow its interval."""
    unit: str = "item"
    """What those are called."""
    stopped: bool = False
    """Whether its intervals allow for stopping early."""


@dataclass(frozen=True, slots=True)
class Compared:
    document: dict[str, Any]
    summary: "Sequence[RenderableType]"


class StoredRuns(Protocol):
    @property
    def names(self) -> Sequence[str]:
        """The keys of `models` in the JSON."""

    def to_dict(self) -> dict[str, Any]:
        """What the run's own command prints with `--json`."""

    def summary(self) -> "Sequence[RenderableType]":
        """One screen, for `pages.terminal.show`."""

    def sections(self) -> "Sequence[Section]": ...

    def gate_figures(self) -> Mapping[str, GateFigures]:
        """By model."""

    def rows(self) -> Iterator[Mapping[str, Cell]]:
        """For `export`: one for each observation, all with the same keys."""

    def compare(self, name: str, other: Self, other_name: str) -> Compared:
        """The model `other_name` of `other` (b) against this one's `name` (a). `other` may be `self`."""

    def opening(self, sides: Sequence[tuple[Self, str]]) -> Compared:
        """Which to choose of all the models that `compare` pairs, each given by its run and its name."""


@dataclass(frozen=True, slots=True)
class RunKind:
    title: str
    """Of its report."""
    read: Callable[[Ledger, Sequence[Run], Rescoring], StoredRuns]
    """Only `report` passes several runs, and it then asks only for `sections`.

    The ledger stays open while the result is used. A rescoring option that means nothing to the kind
    should raise `InputError`.
    """
