"""`moored fit` and `Guard.fit`: joins the guard to an audit's stored replies, and to its report."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from moored.conversation.forecast import Forecast, tokens_in
from moored.conversation.options import ModelName
from moored.conversation.progress import Progress
from moored.errors import InputError, MooredError
from moored.files.arguments import Records, check_target
from moored.files.tables import as_list
from moored.guard.choices import Choices
from moored.guard.evaluation import Abstention, Evaluation
from moored.guard.fitted import default_path, save_guard
from moored.guard.fitting import Fit, check_risk, distinct_answers, distinct_items, fit
from moored.guard.gathering import EarlierReplies, Gathered, Syllabus, gather, logged_query
from moored.guard.lessons import FeedbackChoice
from moored.guard.logs import LoggedAnswer, log_in, logged_answers
from moored.guard.plan import CLAIMS_ALONE, Plan
from moored.guard.published import publish
from moored.guard.query import Query
from moored.guard.sources import Sources
from moored.items.loading import read_items
from moored.ledger.calls import Role, Speaker, threads
from moored.ledger.database import Ledger
from moored.ledger.entailment import entailments_kept
from moored.ledger.guard_documents import store_fit
from moored.ledger.runs import list_runs, load_design
from moored.models.base import Reply
from moored.outcome import Outcome
from moored.project import report_path
from moored.reading.llm_grader import grading_prompt
from moored.stats.jsonable import jsonable

_TYPICAL_REPLY_TOKENS = 40
_VERDICT_TOKENS = 5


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
    supplied: bool
    """Whether it learned from logged answers."""

    def to_dict(self) -> dict[str, Any]:
        """The document that `moored fit --json` prints."""
        return dict(jsonable(self))


@dataclass(frozen=True, slots=True)
class HeldOutAnswer:
    question: str
    answer: str
    topic: str | None
    correct: bool
    p_correct: float


@dataclass(frozen=True, slots=True)
class FitRecord:
    """A fit as the ledger keeps it."""

    result: FitResult
    fitted: str
    answers: Sequence[HeldOutAnswer]
    """Most likely first."""


@dataclass(frozen=True, slots=True)
class FinishedFit:
    fit: Fit
    gathered: Gathered
    record: FitRecord


@dataclass(frozen=True, slots=True)
class FitRunner:
    sources: Sources
    syllabus: Syllabus
    risk: float
    path: Path

    def forecast(self) -> list[Forecast]:
        items, logged, judge = self.syllabus.items, self.syllabus.logged, self.syllabus.judge
        queries = [
            *(Query(item.text) for item in items),
            *(logged_query(row, self.sources) for row in logged),
        ]
        forecasts = self.sources.forecast(queries, self.syllabus.plan, supplied=bool(logged))
        if judge:
            forecasts.append(judging := Forecast(judge))
            for item in items:
                judging.ask(
                    _TYPICAL_REPLY_TOKENS, grading_prompt(item.text, item.answers, ""), _VERDICT_TOKENS
                )
            for row in (row for row in logged if row.correct is None):
                judging.ask(
                    tokens_in(row.response), grading_prompt(row.question, [row.gold], ""), _VERDICT_TOKENS
                )
        return forecasts

    async def run(
        self, progress: Progress, *, reuse: bool, feedback: FeedbackChoice, command: str | None = None
    ) -> FinishedFit:
        sources, syllabus = self.sources, self.syllabus
        with Ledger.open() as ledger, entailments_kept():
            feedback.check(ledger)
            earlier = _audit_replies(ledger, sources) if syllabus.items else {}
            gathered = await gather(
                ledger, sources, syllabus, progress, earlier=earlier, reuse=reuse, command=command
            )
            lessons = feedback.examples(ledger, sources.setup)
            found = fit(
                gathered, lessons, sources.setup, syllabus.plan, risk=self.risk, seed=sources.options.seed
            )
            try:
                save_guard(found.guard, self.path)
            except InputError as error:
                raise InputError(f"{error} With --reuse, nothing is paid for again.") from error
            publish(ledger, found.guard, self.path)
            record = _with_report(_record(found, gathered, self.path), progress)
            store_fit(ledger, gathered.run, jsonable(record))
        return FinishedFit(found, gathered, record)


def plan_fit(
    choices: Choices,
    items: Records,
    columns: Mapping[str, str] | None,
    progress: Progress,
    *,
    risk: float,
    out: Path | None,
    judge: ModelName | None = None,
) -> FitRunner:
    """Read and check every input. Nothing is called or stored."""
    check_risk(risk)
    sources, columns = choices.sources, columns or {}
    path = out or default_path(sources.model.name)
    check_target(path, *([Path(items)] if isinstance(items, str | PathLike) else []))
    items = items if isinstance(items, str | PathLike) else as_list(items)
    if table := log_in(items, columns):
        rows = _graded(logged_answers(table, columns, needs_context=False), table.name, progress)
        logged = distinct_answers(rows)
        syllabus, notes = Syllabus(_plan_for(logged, choices), logged=logged), table.notes
        repeats = len(rows) - len(logged)
    else:
        loaded = read_items(items, columns)
        syllabus, notes = Syllabus(choices.plan, distinct_items(loaded.items)), tuple(loaded.notes)
        repeats = len(loaded.items) - len(syllabus.items)
    for note in notes:
        progress.notice(note)
    if repeats:
        progress.notice(f"Left out, as they repeat an earlier question: {repeats} items.")
    if judge and syllabus.logged and all(row.correct is not None for row in syllabus.logged):
        progress.notice("Every row has a verdict, so --judge has nothing to grade.")
    elif judge:
        syllabus = replace(syllabus, judge=sources.options.assistant(judge, [sources.model]))
    return FitRunner(sources, syllabus, risk, path)


def _graded(rows: Sequence[LoggedAnswer], name: str, progress: Progress) -> list[LoggedAnswer]:
    kept = [row for row in rows if row.response.strip() and (row.correct is not None or row.gold)]
    if not kept:
        raise InputError(
            f"{name} has no response with a verdict. Add a column `correct` of true and false, "
            "or a column `gold` of right answers. To score answers without labels, use `moored check`."
        )
    if left_out := len(rows) - len(kept):
        progress.notice(
            f"Left out, with no response, or with neither verdict nor gold answer: {left_out} rows."
        )
    return kept


def _plan_for(logged: Sequence[LoggedAnswer], choices: Choices) -> Plan:
    """Where passages are at hand the claims are checked against them, and no call is made unasked."""
    sources, plan = choices.sources, choices.plan
    if not sources.documents and 2 * sum(bool(row.passages) for row in logged) <= len(logged):
        return replace(plan, signals=tuple(n for n in plan.signals if n != "logprobs"))
    if choices.is_default:
        return replace(CLAIMS_ALONE, signals=("second", "claims")) if sources.second else CLAIMS_ALONE
    signals = tuple(name for name in plan.signals if name != "logprobs")
    return replace(plan, signals=signals, resamples=plan.resamples if "agreement" in signals else 0)


def _record(found: Fit, gathered: Gathered, path: Path) -> FitRecord:
    result = FitResult(
        run=gathered.run,
        model=found.guard.setup.model,
        guard=path,
        report=report_path(gathered.run),
        items=len(gathered.examples),
        outcomes={outcome: gathered.outcomes[outcome] for outcome in Outcome},
        calls=gathered.calls,
        from_audit=gathered.from_audit,
        feedback=found.feedback_used,
        held_out=found.held_out,
        abstention=found.abstention,
        notes=found.notes,
        supplied=gathered.supplied,
    )
    ranked = sorted(found.predictions, key=lambda pair: (-pair[1], pair[0].question))
    answers = [HeldOutAnswer(e.question, e.answer, e.topic, e.correct, chance) for e, chance in ranked]
    return FitRecord(result, found.guard.fitted, answers)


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


def _with_report(record: FitRecord, progress: Progress) -> FitRecord:
    from moored.guard.views.fit_page import write_fit_report

    try:
        write_fit_report(report_path(record.result.run), record)
    except MooredError as error:
        progress.notice(f"The report was not written: {error}")
        return replace(record, result=replace(record.result, report=None))
    return record
