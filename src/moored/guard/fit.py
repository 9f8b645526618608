"""`moored fit` and `Guard.fit`: joins the guard to an audit's stored replies, and to its report."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from moored.conversation.forecast import Forecast
from moored.conversation.progress import Progress
from moored.errors import InputError, MooredError
from moored.files.arguments import Records, check_target
from moored.guard.choices import Choices
from moored.guard.evaluation import Abstention, Evaluation
from moored.guard.fitted import default_path, save_guard
from moored.guard.fitting import Fit, check_risk, distinct_items, fit, stored_feedback
from moored.guard.gathering import EarlierReplies, Gathered, gather
from moored.guard.sources import Sources
from moored.items.item import Item
from moored.items.loading import read_items
from moored.ledger.calls import Role, Speaker, threads
from moored.ledger.database import Ledger
from moored.ledger.runs import list_runs, load_design
from moored.models.base import Reply
from moored.outcome import Outcome
from moored.project import report_path
from moored.stats.jsonable import jsonable


@dataclass(frozen=True, slots=True)
class FitResult:
    run: str
    model: str
    guard: Path
    report: Path | None
    items: int
    outcomes: dict[Outcome, int]
    """Of the first answers."""
    calls: int
    from_audit: int
    """Resamples that were an audit's stored replies."""
    feedback: int
    held_out: Evaluation
    abstention: Abstention
    notes: Sequence[str]

    def to_dict(self) -> dict[str, Any]:
        """The document that `moored fit --json` prints."""
        return dict(jsonable(self))


@dataclass(frozen=True, slots=True)
class FinishedFit:
    fit: Fit
    gathered: Gathered
    path: Path
    report: Path | None

    @property
    def result(self) -> FitResult:
        return FitResult(
            run=self.gathered.run,
            model=self.fit.guard.setup.model,
            guard=self.path,
            report=self.report,
            items=len(self.gathered.examples),
            outcomes={outcome: self.gathered.outcomes[outcome] for outcome in Outcome},
            calls=self.gathered.calls,
            from_audit=self.gathered.from_audit,
            feedback=self.fit.feedback_used,
            held_out=self.fit.held_out,
            abstention=self.fit.abstention,
            notes=self.fit.notes,
        )


@dataclass(frozen=True, slots=True)
class FitRunner:
    choices: Choices
    items: Sequence[Item]
    risk: float
    path: Path

    def forecast(self) -> list[Forecast]:
        return self.choices.sources.forecast([item.text for item in self.items], self.choices.plan)

    async def run(self, progress: Progress, *, reuse: bool, command: str | None = None) -> FinishedFit:
        sources, plan = self.choices.sources, self.choices.plan
        with Ledger.open() as ledger:
            earlier = _audit_replies(ledger, sources)
            gathered = await gather(
                ledger, sources, plan, self.items, progress, earlier=earlier, reuse=reuse, command=command
            )
            feedback = stored_feedback(ledger, sources.setup)
        found = fit(gathered, feedback, sources.setup, plan, risk=self.risk, seed=sources.options.seed)
        try:
            save_guard(found.guard, self.path)
        except InputError as error:
            raise InputError(f"{error} With --reuse, nothing is paid for again.") from error
        return FinishedFit(found, gathered, self.path, _report(report_path(gathered.run), found, progress))


def plan_fit(
    choices: Choices,
    items: Records,
    columns: Mapping[str, str] | None,
    progress: Progress,
    *,
    risk: float,
    out: Path | None,
) -> FitRunner:
    """Read and check every input. Nothing is called or stored."""
    check_risk(risk)
    path = out or default_path(choices.sources.model.name)
    check_target(path, *([Path(items)] if isinstance(items, str | PathLike) else []))
    loaded = read_items(items, columns)
    distinct = distinct_items(loaded.items)
    for note in loaded.notes:
        progress.notice(note)
    if repeats := len(loaded.items) - len(distinct):
        progress.notice(f"Left out, as they repeat an earlier question: {repeats} items.")
    return FitRunner(choices, distinct, risk, path)


def _audit_replies(ledger: Ledger, sources: Sources) -> EarlierReplies:
    """The first answers in the latest audit of this model under the same settings and system prompt."""
    identity = json.loads(json.dumps(sources.model.identity()))
    system = [sources.options.system] if sources.options.system else []
    for run in list_runs(ledger):
        design = load_design(ledger, run.id) if run.kind == "audit" else None
        if design and identity in design["models"] and design["system"] == sources.options.system:
            replies: defaultdict[str, list[Reply]] = defaultdict(list)
            for first, *_ in threads(ledger, Speaker(run.id, Role.SUBJECT, sources.model.name)):
                # The audit's other variants add to the system prompt.
                is_plain = [message["content"] for message in first.messages[:-1]] == system
                if is_plain and first.reply.outcome is not Outcome.ERRORED:
                    replies[first.prompt].append(first.reply)
            return replies
    return {}


def _report(path: Path, found: Fit, progress: Progress) -> Path | None:
    from moored.guard.views.fit_page import write_fit_report

    try:
        write_fit_report(path, found)
    except MooredError as error:
        progress.notice(f"The report was not written: {error}")
        return None
    return path
