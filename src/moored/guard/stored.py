"""Stored fits, for `report`, `compare`, `gate` and `export`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Self

from pydantic import TypeAdapter

from moored.conversation.stored import Cell, Compared, GateFigures, Rescoring, RunKind
from moored.errors import InputError
from moored.guard.comparison import choose_fit, compare_fits
from moored.guard.fit import FitRecord
from moored.ledger.database import Ledger
from moored.ledger.guard_documents import find_fit
from moored.ledger.runs import Run
from moored.outcome import Outcome
from moored.stats import Estimate
from moored.stats.jsonable import jsonable

if TYPE_CHECKING:
    from rich.console import RenderableType

    from moored.pages.page import Section


def stored_fit(ledger: Ledger, runs: Sequence[Run], rescoring: Rescoring) -> "StoredFit":
    run, *others = runs
    if rescoring.grader or rescoring.judge or rescoring.sweep or rescoring.threshold is not None:
        raise InputError(
            f"{run.id} is a fit, which is graded once. Run `moored fit --reuse` with the new grader."
        )
    if others:
        raise InputError("A report shows one fit. Name one run.")
    document = find_fit(ledger, run.id)
    if document is None:
        raise InputError(
            f"{run.id} has no stored figures. Repeat its `moored fit` with --reuse, which keeps its replies."
        )
    return StoredFit(TypeAdapter(FitRecord).validate_python(document))


RUN_KIND = RunKind("Fitted guard", stored_fit)


@dataclass(frozen=True, slots=True)
class StoredFit:
    record: FitRecord

    @property
    def names(self) -> Sequence[str]:
        return [self.record.result.model]

    def to_dict(self) -> dict[str, Any]:
        return self.record.result.to_dict()

    def summary(self) -> "list[RenderableType]":
        from moored.guard.views.terminal import fit_summary

        return list(fit_summary(self.record.result))

    def sections(self) -> "list[Section]":
        from moored.guard.views.fit_page import fit_sections

        return fit_sections(self.record)

    def gate_figures(self) -> dict[str, GateFigures]:
        result = self.record.result
        held_out, calls = result.held_out, result.held_out.mean_calls
        figures = {
            "accuracy": held_out.accuracy,
            "auroc": held_out.guard.auroc,
            "ece": held_out.guard.ece,
            "brier": held_out.guard.brier,
            "gain": held_out.gain,
            "coverage": result.abstention.coverage,
            "error": result.abstention.error,
            "calls": Estimate(calls, None, None, held_out.accuracy.n),
        }
        usable = min(held_out.guard.brier.n, result.outcomes[Outcome.OK]) / sum(result.outcomes.values())
        asked = dict.fromkeys(figures, sum(result.outcomes.values()))
        return {result.model: GateFigures(figures, usable, counts=["calls"], items_behind=asked)}

    def rows(self) -> Iterator[Mapping[str, Cell]]:
        result = self.record.result
        return ({"run": result.run, "model": result.model, **asdict(each)} for each in self.record.answers)

    def compare(self, name: str, other: Self, other_name: str) -> Compared:
        from moored.guard.views.terminal import fit_comparison_summary

        (name_a, a), (name_b, b) = (self._named(name == other_name), other._named(name == other_name))
        found = compare_fits(name_a, a, name_b, b)
        return Compared(jsonable(found), fit_comparison_summary(found, a.result, b.result))

    def opening(self, sides: Sequence[tuple[Self, str]]) -> Compared:
        from moored.pages.opening import compared_opening

        alike = len({name for _, name in sides}) < len(sides)
        return compared_opening(choose_fit(dict(side._named(alike) for side, _ in sides)), {})

    def _named(self, with_run: bool) -> tuple[str, FitRecord]:
        result = self.record.result
        return f"{result.run}:{result.model}" if with_run else result.model, self.record
