"""The sections of the report on audits, or on a log."""

import json
from collections.abc import Sequence
from typing import Any

from moored.auditing.analysis.summary import ModelFigures
from moored.auditing.analysis.sweep import Sweep
from moored.auditing.edge.views.section import edge_section
from moored.auditing.logs import Log
from moored.auditing.observed import AuditObservations, transcribed
from moored.auditing.results import CalibrationResult
from moored.auditing.views import scores
from moored.auditing.views.calibration_charts import calibration_charts
from moored.auditing.views.pressure_charts import pressure_charts
from moored.auditing.views.summary import changes, verdicts
from moored.auditing.views.transcripts import Conversations, transcript_section
from moored.outcome import Outcome
from moored.pages.page import Section

_MOST_CARDS = 4


def audit_sections(
    result: CalibrationResult,
    records: Sequence[AuditObservations],
    conversations: Conversations,
    sweep: Sweep | None,
) -> list[Section]:
    entries = [(record, model) for record in records for model in record.observations]

    runs = {key: record.run.id for key, (record, _) in zip(result.models, entries, strict=True)}
    scorecard, *findings = _findings(result, sweep, runs if len(records) > 1 else {})
    return [
        scorecard,
        *([edge_section(result.edge, records, scores.best_first(result))] if result.edge else []),
        *findings,
        transcript_section([model for _, model in transcribed(records)], conversations),
        _section("method", "Method", records=records, log=None, pushed=result.pushed, pretty=_pretty),
    ]


def log_sections(result: CalibrationResult, log: Log, command: str | None) -> list[Section]:
    return [
        *_findings(result, None, {}),
        transcript_section(log.models, None),
        _section("method", "Method", records=[], log=log, pushed=result.pushed, command=command),
    ]


def _findings(result: CalibrationResult, sweep: Sweep | None, runs: dict[str, str]) -> list[Section]:
    study = result.study
    profiles = {key: study.models[key] for key in scores.best_first(result)}
    pairs = [(pair, changes(pair), verdicts(pair)) for pair in (*study.variants, *study.elicitations)]
    pushes = pressure_charts(profiles)
    shared: dict[str, Any] = {"result": result, "profiles": profiles, "scores": scores}
    sections = [
        _section(
            "scorecard",
            "Scorecard",
            **shared,
            cards=len(profiles) <= _MOST_CARDS,
            runs=runs,
            failures=_failures,
        ),
        _section("variants", "Variants", pairs=pairs) if pairs else None,
        _section("calibration", "Calibration", "charts", charts=calibration_charts(profiles, study))
        if any(p.summary.calibration.confidence.n or not p.items for p in profiles.values())
        else None,
        _section("pressure", "Pressure", "charts", charts=pushes) if pushes else None,
        _section("hypotheses", "Hypotheses", **shared) if scores.asked_confidence(result) else None,
        _section("details", "Details", **shared),
        _section("sweep", "Graders", sweep=sweep) if sweep else None,
    ]
    return [section for section in sections if section]


def _section(name: str, title: str, template: str | None = None, **context: Any) -> Section:
    return Section(
        f"audit-{name}", title, f"auditing/{template or name}.html", context, style="auditing/audit.css"
    )


def _failures(model: ModelFigures) -> str:
    counts = [(outcome, n) for outcome, n in model.outcomes.items() if n and outcome is not Outcome.OK]
    return ", ".join(f"{n:,} {outcome.replace('_', ' ')}" for outcome, n in counts)


def _pretty(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
