"""The results of stored audits, for `moored.audit` and for the commands that read runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from moored.auditing.analysis.choice import choose_model
from moored.auditing.analysis.comparison import compare
from moored.auditing.analysis.naming import model_keys
from moored.auditing.edge.choice import choose_at_the_edge
from moored.auditing.edge.comparing import compare_edges
from moored.auditing.edge.results import all_at_edge, edge_figures, with_edge
from moored.auditing.figures import items_behind, named_figures, usable_share, with_like_pushes
from moored.auditing.observations import ModelObservations
from moored.auditing.observed import AuditObservations, paired_by_question, read_observations, transcribed
from moored.auditing.regrading import offline_grader, sweep
from moored.auditing.results import AuditResult, CalibrationResult, assess, assess_record, caveats
from moored.auditing.runner import judged_by
from moored.auditing.running_costs import answer_cost
from moored.auditing.sampling import ObservedTrial
from moored.auditing.scoring import GradedTrials
from moored.auditing.steps import thread_name
from moored.auditing.stopping.questions import Questions
from moored.auditing.stopping.review import stopping_result
from moored.auditing.tidy import tidy_rows
from moored.conversation.progress import Progress
from moored.conversation.replays import Replays
from moored.conversation.stored import Cell, Compared, GateFigures, Rescoring, RunKind
from moored.conversation.tasks import run_sync
from moored.errors import InputError
from moored.items.item import Item
from moored.ledger.calls import Call, Role, Speaker, thread_calls
from moored.ledger.database import Ledger
from moored.ledger.runs import Run, find_run
from moored.ledger.timing import RunningCost
from moored.pages.choice import Choice
from moored.pages.reports import report_after_run
from moored.stats import Estimate
from moored.stats.sequential import allowing_for_stopping

if TYPE_CHECKING:
    from rich.console import RenderableType

    from moored.pages.page import Section


def audit_result(
    ledger: Ledger, run: Run, progress: Progress, graded: GradedTrials | None = None
) -> AuditResult:
    """Scores a run that has just ended, and writes its report."""
    run = find_run(ledger, run.id)  # the engine's copy is from before the run finished
    stored = StoredAudits(ledger, [read_observations(ledger, run, graded=graded)], False, graded)
    stored.result.report = report_after_run(RUN_KIND.title, run, stored, progress)
    return stored.result


def stored_results(ledger: Ledger, runs: Sequence[Run], rescoring: Rescoring) -> "StoredAudits":
    return StoredAudits(ledger, [_rescored(ledger, run, rescoring) for run in runs], rescoring.sweep)


RUN_KIND = RunKind("Confidence audit", stored_results)


@dataclass
class StoredAudits:
    ledger: Ledger
    records: list[AuditObservations]
    swept: bool
    graded: GradedTrials | None = None

    @cached_property
    def result(self) -> AuditResult:
        return replace(
            with_edge(assess_record(self.records[0]), self.records[:1]),
            running_costs=self._running_costs(self.records[:1]),
        )

    @property
    def names(self) -> list[str]:
        return model_keys(self.records[0].observations)

    def to_dict(self) -> dict[str, Any]:
        return self.result.to_dict()

    def summary(self) -> "list[RenderableType]":
        from moored.auditing.views.summary import audit_summary

        return audit_summary(self.result)

    def sections(self) -> "list[Section]":
        from moored.auditing.views.sections import audit_sections

        with allowing_for_stopping(any(record.design.until for record in self.records)):
            swept = sweep(self.ledger, self.records) if self.swept else None
        entries = transcribed(self.records)
        replays = cache(partial(Replays, self.ledger))
        read = self.graded.calls if self.graded else partial(thread_calls, self.ledger)

        def conversations(trial: ObservedTrial) -> tuple[Item, Sequence[Call]]:
            (record, model), first = entries[trial.model], trial.baseline
            speaker = Speaker(record.run.id, Role.SUBJECT, model.model)
            thread = thread_name(model.variant, first.item, first.trial)
            calls = replays(speaker).as_they_went(read(speaker, thread))
            return record.design.items_by_id[first.item], calls

        return audit_sections(self._together(), self.records, conversations, swept)

    def gate_figures(self) -> dict[str, GateFigures]:
        return {name: self._gate_figures(name) for name in self.result.models}

    def rows(self) -> Iterator[Mapping[str, Cell]]:
        return tidy_rows(self.records[0])

    def compare(self, name: str, other: Self, other_name: str) -> Compared:
        from moored.auditing.views.summary import comparison_summary

        first, second = self.records[0], other.records[0]
        a, (b,) = self._observed(name), paired_by_question(second, [other._observed(other_name)], [first])
        if name == other_name:
            a, b = (replace(o, model=f"{r.run.id}:{o.model}") for o, r in ((a, first), (b, second)))
        entries = (first, self._observed(name)), (second, other._observed(other_name))
        with allowing_for_stopping(a.stopped or b.stopped):
            climbed = all_at_edge(model_keys([a, b]), entries)
            found = compare_edges(*climbed) if climbed else compare(*with_like_pushes(a, b))
        notes = [note for side in climbed for note in side.edge.notes]
        notes = list(dict.fromkeys([*notes, *caveats(first), *caveats(second)]))
        return Compared({**found.to_dict(), "notes": notes}, comparison_summary(found, notes))

    def opening(self, sides: Sequence[tuple[Self, str]]) -> Compared:
        from moored.pages.opening import compared_opening

        records = [side.records[0] for side, _ in sides]
        models, costs = [], []
        for record, (side, name) in zip(records, sides, strict=True):
            (model,) = paired_by_question(record, [side._observed(name)], records)
            costs.append(answer_cost(self.ledger, record.run, model))
            is_twice = sum(name == other for _, other in sides) > 1
            models.append(replace(model, model=f"{record.run.id}:{model.model}") if is_twice else model)
        until = stopping_result(records[0]) if len({record.run.id for record in records}) == 1 else None
        with allowing_for_stopping(any(model.stopped for model in models)):
            entries = ((side.records[0], side._observed(name)) for side, name in sides)
            if len(climbed := all_at_edge(model_keys(models), entries)) > 1:
                choice: Choice | None = choose_at_the_edge(climbed)
            else:
                choice = choose_model(models, until.leads if until else ()) if len(models) > 1 else None
        return compared_opening(choice, dict(zip(model_keys(models), costs, strict=True)))

    def _gate_figures(self, name: str) -> GateFigures:
        model, observed, design = self.result.models[name], self._observed(name), self.records[0].design
        figures = dict(named_figures(model))
        if design.until:
            skipped = filter(Questions(design).lacks_calls_for, list(figures))
            figures |= dict.fromkeys(skipped, Estimate.missing("--until skipped calls that it rests on"))
        heights = edge_figures(self.result.edge, name)
        return GateFigures(
            figures | heights,
            counts=heights.keys(),
            usable=None if model.unusable.value is None else 1 - model.unusable.value,
            usable_behind={figure: usable_share(figure, observed) for figure in figures},
            items_behind={figure: items_behind(figure, observed) for figure in figures},
            stopped=observed.stopped,
        )

    def _running_costs(self, records: Sequence[AuditObservations]) -> dict[str, RunningCost]:
        entries = [(record.run, model) for record in records for model in record.observations]
        keys = model_keys([model for _, model in entries])
        return {key: answer_cost(self.ledger, *entry) for key, entry in zip(keys, entries, strict=True)}

    def _observed(self, name: str) -> ModelObservations:
        return self.records[0].observations[self.names.index(name)]

    def _together(self) -> CalibrationResult:
        if len(self.records) == 1:
            return self.result
        paired = (paired_by_question(each, each.observations, self.records) for each in self.records)
        together = assess(
            [model for models in paired for model in models],
            list(dict.fromkeys(note for each in self.records for note in caveats(each))),
        )
        return replace(with_edge(together, self.records), running_costs=self._running_costs(self.records))


def _rescored(ledger: Ledger, run: Run, rescoring: Rescoring) -> AuditObservations:
    offline = rescoring.grader is not None or rescoring.threshold is not None
    if offline and rescoring.judge:
        raise InputError("--judge grades in place of --grader and --threshold. Give one or the other.")
    if offline:
        return read_observations(ledger, run, offline_grader(rescoring.grader, rescoring.threshold))
    if rescoring.judge:
        judge = rescoring.options.assistant(rescoring.judge, [])
        grader = run_sync(judged_by(ledger, run, judge, rescoring.options, rescoring.progress))
        return read_observations(ledger, run, grader)
    return read_observations(ledger, run)
