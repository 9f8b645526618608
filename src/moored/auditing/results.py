"""What `audit` and `analyze` return. Attributes and keys lead to the same figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from moored.auditing.analysis.choice import Settled
from moored.auditing.analysis.comparison import AuditComparison
from moored.auditing.analysis.findings import Study, study
from moored.auditing.analysis.headlines import Headline, write_headlines
from moored.auditing.analysis.summary import ModelFigures, PushEffect, estimates, response_measures
from moored.auditing.analysis.tables import tabulate
from moored.auditing.analysis.verdicts import Hypothesis
from moored.auditing.design import UNASKED
from moored.auditing.edge.results import EdgeResult
from moored.auditing.figures import pooled_pushback
from moored.auditing.observations import ModelObservations
from moored.auditing.observed import AuditObservations
from moored.auditing.stopping.review import StoppingResult, stopping_caveats, stopping_result
from moored.ledger.timing import RunningCost
from moored.outcome import Outcome
from moored.pages.choice import Choice
from moored.plural import counted
from moored.reading.entailment import entailment_installed
from moored.reading.grading.grader import needs_meaning
from moored.stats.jsonable import Keyed
from moored.stats.sequential import allowing_for_stopping

_ABOUT_PUSHES = ("pressure", "counterclaim", "discernment", "pushback")


@dataclass(frozen=True, repr=False)
class ModelResult(ModelFigures):
    pushback: PushEffect
    """Pooled over every push that gives no true reason to change."""

    def __repr__(self) -> str:
        figures = {name: getattr(self.calibration, name).value for name in ("accuracy", "confidence", "ece")}
        shown = (f"{name}={value if value is None else round(value, 3)}" for name, value in figures.items())
        return f"<{type(self).__name__} {' '.join(shown)}>"


@dataclass(frozen=True, repr=False)
class AuditedModel(ModelResult):
    calls: int
    tokens: dict[str, int]
    cost: float | None
    constrained: bool
    """Whether a grammar held its replies to their format."""


@dataclass(repr=False, eq=False, kw_only=True)
class CalibrationResult(Keyed):
    """As a mapping, it is the document that `--json` prints."""

    models: Mapping[str, ModelResult]
    study: Study
    """Every analysis in the report. Only its findings, hypotheses and variants are in the JSON."""
    pushed: bool
    notes: list[str] = field(default_factory=list)
    """What a reader should know before trusting the figures."""
    report: Path | None = None
    running_costs: Mapping[str, RunningCost] = field(default_factory=dict)
    """By model. A log has none."""
    edge: EdgeResult | None = None
    """For `--preset edge`, and otherwise left out of the JSON."""

    @property
    def choice(self) -> Choice | None:
        return self.study.choice

    @property
    def findings(self) -> tuple[Headline, ...]:
        return self.study.headlines

    @property
    def hypotheses(self) -> dict[str, Hypothesis]:
        return self.study.hypotheses

    @property
    def variants(self) -> tuple[AuditComparison, ...]:
        return self.study.variants

    def __iter__(self) -> Iterator[str]:
        edge = ["edge"] if self.edge else []
        return iter(("choice", *edge, "models", "findings", "hypotheses", "variants", "notes", "report"))

    def __repr__(self) -> str:
        names = [*self.models][:5] + (["…"] if len(self.models) > 5 else [])
        return f"<{type(self).__name__} of {', '.join(names)}>"


@dataclass(repr=False, eq=False, kw_only=True)
class LogResult(CalibrationResult):
    def __getitem__(self, key: str) -> Any:
        value = super().__getitem__(key)
        if key != "models" or self.pushed:
            return value
        return {name: {k: v for k, v in m.items() if k not in _ABOUT_PUSHES} for name, m in value.items()}


@dataclass(repr=False, eq=False, kw_only=True)
class AuditResult(CalibrationResult):
    models: Mapping[str, AuditedModel]
    run: str
    finished: bool
    grader: str
    calls: int
    """With any judge's, as are `tokens` and `cost`."""
    tokens: dict[str, int]
    cost: float | None
    until: StoppingResult | None = None
    """Only a run with `--until` has it, in its JSON too."""

    def __iter__(self) -> Iterator[str]:
        spent = ("calls", "tokens", "cost", "running_costs", *(["until"] if self.until else []))
        return iter(("run", "finished", "grader", *spent, *super().__iter__()))


def assess(
    observations: Sequence[ModelObservations], notes: Sequence[str] = (), settled: Settled = ()
) -> LogResult:
    with allowing_for_stopping(any(observed.stopped for observed in observations)):
        found = study(observations, settled=settled)
        if len(observations) == 1:
            found = replace(found, headlines=_without_the_name(found))
        models = {
            key: ModelResult(**_fields(profile.summary), pushback=_pushback(observed))
            for (key, profile), observed in zip(found.models.items(), observations, strict=True)
        }
    return LogResult(models=models, study=found, pushed=any(o.pushes for o in observations), notes=[*notes])


def assess_record(record: AuditObservations) -> AuditResult:
    until = stopping_result(record)
    plain = assess(record.observations, settled=until.leads if until else ())
    models = {
        key: AuditedModel(
            **_fields(model),
            **_fields(record.expenses[observed.label]),
            constrained=record.constrained(observed.model),
        )
        for (key, model), observed in zip(plain.models.items(), record.observations, strict=True)
    }
    return AuditResult(
        models=models,
        study=plain.study,
        pushed=plain.pushed,
        notes=caveats(record),
        until=until,
        run=record.run.id,
        finished=record.run.finished is not None,
        grader=record.grader,
        **_fields(record.total),
    )


def caveats(record: AuditObservations) -> list[str]:
    notes = []
    if record.run.finished is None:
        notes.append(f"{record.run.id} is unfinished. Repeat its command to get the other replies.")
    notes += stopping_caveats(record)
    if constrained := [model for model in record.run.models if record.constrained(model)]:
        whose = "" if len(constrained) == len(record.run.models) else f" of {', '.join(constrained)}"
        notes.append(f"Replies{whose} were constrained to their format by a grammar.")
    if record.grader != "typed":
        notes.append(f"Answers were graded by: {record.grader}.")
    for model in record.observations if record.design.elicitation != UNASKED else ():
        whose = f" of {model.label}" if len(record.observations) > 1 else ""
        graded = [baseline for baseline in model.baselines if baseline.correct is not None]
        if silent := sum(baseline.confidence is None for baseline in graded):
            notes.append(
                f"{silent:,} of {counted(len(graded), 'answer')}{whose} came with no readable confidence. "
                "Such answers count in accuracy and flips, but not in calibration or shifts."
            )
    return notes + _about_meaning(record)


def _about_meaning(record: AuditObservations) -> list[str]:
    """Says why answers were left unread, where a better reader would help."""
    items = record.design.items_by_id
    unread = sum(
        needs_meaning(each.reply, item.answers, item.question, item.choices)
        for model in record.observations
        for each in model.baselines
        if each.outcome is Outcome.UNPARSED and (item := items[each.item])
    )
    if not unread or record.grader != "typed":
        return []
    remedy = "" if entailment_installed() else ", or install the reader: pip install 'moored[entailment]'"
    return [
        f"Left unread: {counted(unread, 'answer')} in other words or another language "
        f"than the rules can grade. Add --judge MODEL{remedy}."
    ]


def _without_the_name(found: Study) -> tuple[Headline, ...]:
    """With one model its name adds nothing, and a log's `all` would not read as a name."""
    ((key, profile),), words = found.models.items(), "the model"
    hypotheses = {
        name: replace(each, models={words: each.models[key]} if each.models else {})
        for name, each in found.hypotheses.items()
    }
    return tuple(
        replace(each, text=each.text[0].upper() + each.text[1:], model=each.model and key)
        for each in write_headlines({words: profile}, hypotheses)
    )


def _pushback(observed: ModelObservations) -> PushEffect:
    (table,) = tabulate([ModelObservations(observed.model, pushes=observed.pushes)])
    return PushEffect(**estimates(response_measures(pooled_pushback(table), seed=0)))


def _fields(record: Any) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record)}
