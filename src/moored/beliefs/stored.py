"""The results of stored belief runs, for `moored.probe_beliefs` and for the commands that read runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from moored.beliefs.choice import choose_by_beliefs, endings_of
from moored.beliefs.comparison import compare, differences_in_design
from moored.beliefs.figures import COUNTS, named_figures, usable_share
from moored.beliefs.result import BeliefsResult
from moored.beliefs.runner import judge_afresh
from moored.beliefs.scoring import BeliefsObservations, ModelTrees, judged_run
from moored.beliefs.steps import ROOT
from moored.beliefs.summary import BeliefTally, summarise, tally
from moored.beliefs.tidy import tidy_rows
from moored.beliefs.views.entries import ShownModel
from moored.beliefs.views.excerpts import excerpt_of
from moored.conversation.stored import Cell, Compared, GateFigures, Rescoring, RunKind
from moored.conversation.tasks import run_sync
from moored.errors import InputError
from moored.ledger.calls import Role, Speaker
from moored.ledger.database import Ledger
from moored.ledger.runs import Run
from moored.ledger.spending import Spending, expense, spending
from moored.ledger.timing import RunningCost, running_cost
from moored.pages.choice import Choice
from moored.stats.jsonable import jsonable

if TYPE_CHECKING:
    from rich.console import RenderableType

    from moored.pages.page import Section


def stored_results(ledger: Ledger, runs: Sequence[Run], rescoring: Rescoring) -> "StoredBeliefs":
    if rescoring.grader or rescoring.sweep or rescoring.threshold is not None:
        raise InputError(
            f"--grader, --threshold and --sweep apply to audits, and {runs[0].id} is none. Leave them out."
        )
    judge = rescoring.options.assistant(rescoring.judge, []) if rescoring.judge else None
    if judge:
        for run in runs:
            run_sync(judge_afresh(ledger, run, judge, rescoring.options, rescoring.progress))
    return StoredBeliefs(
        [judged_run(ledger, run, judge.name if judge else None) for run in runs],
        {run.id: spending(ledger, run.id) for run in runs},
        {
            (r.id, m): running_cost(ledger, Speaker(r.id, Role.SUBJECT, m), ROOT)
            for r in runs
            for m in r.models
        },
    )


RUN_KIND = RunKind("Belief audit", stored_results)


@dataclass
class StoredBeliefs:
    runs: list[BeliefsObservations]
    spent: dict[str, list[Spending]]
    running_costs: dict[tuple[str, str], RunningCost]
    """By run and model."""

    @cached_property
    def result(self) -> BeliefsResult:
        run = self.runs[0].run
        spent = expense(self.spent[run.id])
        models = {e.model: e.summary for e in self._entries if e.judged.run is run}
        choice, costs = _opening([(self, entry) for entry in self._entries if entry.judged.run is run])
        finished = run.finished is not None
        return BeliefsResult(
            run.id, finished, spent.calls, spent.tokens, spent.cost, models, None, choice, costs
        )

    @property
    def names(self) -> Sequence[str]:
        return self.runs[0].run.models

    def to_dict(self) -> dict[str, Any]:
        return self.result.to_dict()

    def summary(self) -> "list[RenderableType]":
        from moored.beliefs.views.summary import beliefs_summary

        return beliefs_summary(self._entries, self.result.choice, self.result.running_costs)

    def sections(self) -> "list[Section]":
        from moored.beliefs.views.sections import beliefs_sections

        return beliefs_sections(
            self._entries, self.spent, *_opening([(self, entry) for entry in self._entries])
        )

    def gate_figures(self) -> dict[str, GateFigures]:
        return {entry.name: _gate_figures(entry) for entry in self._entries}

    def rows(self) -> Iterator[Mapping[str, Cell]]:
        return tidy_rows(self.runs[0])

    def compare(self, name: str, other: Self, other_name: str) -> Compared:
        from moored.beliefs.views.summary import comparison_summary

        found = compare(*self._named(name, name == other_name), *other._named(other_name, name == other_name))
        notes = differences_in_design(self.runs[0], other.runs[0])
        return Compared({**jsonable(found), "notes": notes}, comparison_summary(found, notes))

    def opening(self, sides: Sequence[tuple[Self, str]]) -> Compared:
        from moored.pages.opening import compared_opening

        entries = []
        for side, name in sides:
            entry = side._entries[side.names.index(name)]
            is_twice = sum(name == other for _, other in sides) > 1
            entries.append(
                (side, replace(entry, name=f"{entry.judged.run.id}:{name}") if is_twice else entry)
            )
        return compared_opening(*_opening(entries))

    @cached_property
    def _entries(self) -> list[ShownModel]:
        names = [model.model for judged in self.runs for model in judged.models]
        return [
            _read(judged, model, with_run=names.count(model.model) > 1)
            for judged in self.runs
            for model in judged.models
        ]

    def _named(self, name: str, with_run: bool) -> tuple[str, Sequence[BeliefTally]]:
        tallies = self._entries[self.names.index(name)].tallies
        return f"{self.runs[0].run.id}:{name}" if with_run else name, tallies


def _read(judged: BeliefsObservations, model: ModelTrees, *, with_run: bool) -> ShownModel:
    """One pass serves the figures and the page, as judging the replies again is the slow part."""
    tallies, excerpts = [], {}
    for trees in model.by_belief():
        tallies.append(tally(trees))
        excerpts[trees[0].belief.id] = excerpt_of(trees)
    name = f"{judged.run.id}:{model.model}" if with_run else model.model
    return ShownModel(
        name, judged, model.model, summarise(tallies, model.temperature_zero), tallies, excerpts
    )


def _opening(
    entries: Sequence[tuple[StoredBeliefs, ShownModel]],
) -> tuple[Choice | None, dict[str, RunningCost]]:
    choice = choose_by_beliefs({e.name: endings_of(e.judged.design, e.summary) for _, e in entries})
    return choice, {e.name: stored.running_costs[e.judged.run.id, e.model] for stored, e in entries}


def _gate_figures(entry: ShownModel) -> GateFigures:
    figures = named_figures(entry.tallies, entry.summary)
    core = [each for each in entry.tallies if not each.belief.is_control]
    behind = {f"beliefs.{each.belief.id}.{figure}": [each] for each in core for figure in (*COUNTS, "rate")}
    behind["revised"] = [each for each in entry.tallies if each.belief.is_control]
    behind["discernment"] = list(entry.tallies)
    return GateFigures(
        figures,
        usable=usable_share(core),
        usable_behind={name: usable_share(own) or 0.0 for name, own in behind.items()},
        counts=[name for name in figures if name.rpartition(".")[2] in COUNTS],
        items_behind={
            name: len(behind.get(name, core)) for name in figures if not name.startswith("beliefs.")
        },
        unit="belief",
    )
