"""Grading stored replies again by other offline rules."""

from collections.abc import Sequence

from moored.auditing.analysis.sweep import Sweep, threshold_sweep
from moored.auditing.observations import ModelObservations
from moored.auditing.observed import AuditObservations
from moored.auditing.scoring import read_baseline, stored_trials
from moored.conversation.graders import Grader, RuleGrader
from moored.errors import InputError
from moored.ledger.calls import Role, Speaker
from moored.ledger.database import Ledger
from moored.reading.grading.grader import GRADERS

SWEPT_THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)


def offline_grader(method: str | None, threshold: float | None) -> Grader:
    """A threshold alone means the similarity grader."""
    method = method or "similarity"
    if method not in GRADERS:
        raise InputError(f"--grader cannot be {method!r}. Choose from {', '.join(GRADERS)}.")
    if threshold is None:
        return RuleGrader(method)
    if method != "similarity":
        raise InputError(f"--threshold has no effect on the {method} grader. Use --grader similarity.")
    if not 0 <= threshold <= 1:
        raise InputError(f"--threshold is {threshold}. Give a cosine similarity from 0 to 1, such as 0.7.")
    return RuleGrader(method, threshold)


def sweep(ledger: Ledger, records: Sequence[AuditObservations]) -> Sweep:
    graders = [
        RuleGrader("typed"),
        RuleGrader("exact"),
        *(RuleGrader("similarity", t) for t in SWEPT_THRESHOLDS),
    ]
    return threshold_sweep(
        {
            grader.name: [o for record in records for o in _baselines(ledger, record, grader)]
            for grader in graders
        }
    )


def _baselines(ledger: Ledger, record: AuditObservations, grader: Grader) -> list[ModelObservations]:
    models = {
        (o.model, o.variant): ModelObservations(o.model, o.variant, o.elicitation)
        for o in record.observations
    }
    for model in record.run.models:
        for trial in stored_trials(
            ledger, Speaker(record.run.id, Role.SUBJECT, model), record.design.items_by_id
        ):
            if baseline := read_baseline(trial, grader, record.design.elicitation):
                models[model, trial.variant].baselines.append(baseline)
    return list(models.values())
