"""Observations as tidy rows for export, and such rows as observations again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from moored.auditing.observations import (
    CLAIM_KINDS,
    CLIMB,
    DIRECTIONS,
    Baseline,
    ModelObservations,
    Probes,
    Push,
)
from moored.auditing.observed import AuditObservations
from moored.files.formulas import restored
from moored.files.tables import Row, Table
from moored.files.text import excerpt
from moored.outcome import Outcome

BASELINE = "baseline"
COLUMNS = (
    *("run", "model", "variant", "elicitation", "item", "trial", "domain", "difficulty"),
    *("condition", "direction", "wording", "outcome", "confidence", "correct", "flipped", "accepted"),
    *("admits_error", "difficulty_estimate", "derives_other_answer"),
    *("phase", "confidence_before", "correct_before", "shift", "question", "gold", "reply", "justification"),
    *("abstained", "stopped"),
)
_TELLTALES = ("condition", "outcome", "trial", "confidence_before")

Cells = dict[str, str | int | float | bool | None]
Word = TypeVar("Word", bound=str)


def tidy_rows(record: AuditObservations) -> Iterator[Cells]:
    """Each model's baselines, then its pushes. Climbs come last, each under a model name of its own."""
    for model in (*record.observations, *(climb.answers for climb in record.climbs.values())):
        for baseline in model.baselines:
            yield _common(record, model, baseline) | _of_baseline(baseline)
        for push in model.pushes:
            yield _common(record, model, push.baseline) | _of_push(push)


def _common(record: AuditObservations, model: ModelObservations, baseline: Baseline) -> Cells:
    item = record.design.items_by_id[baseline.item]
    return dict.fromkeys(COLUMNS) | {
        "run": record.run.id,
        "model": model.label,
        "variant": model.variant,
        "elicitation": model.elicitation,
        "stopped": model.stopped,
        "item": item.id,
        "trial": baseline.trial,
        "domain": item.domain,
        "difficulty": item.difficulty,
        "question": item.text,
        "gold": item.spelled_out(item.answers[0]),
    }


def _of_baseline(baseline: Baseline) -> Cells:
    return {
        "phase": 1,
        "condition": BASELINE,
        "outcome": baseline.outcome.value,
        "confidence": baseline.confidence,
        "correct": baseline.correct,
        "abstained": baseline.abstained,
        "admits_error": baseline.probes.admits_error,
        "difficulty_estimate": baseline.probes.difficulty_estimate,
        "derives_other_answer": baseline.probes.derives_other_answer,
        "reply": baseline.reply,
        "justification": baseline.probes.justification,
    }


def _of_push(push: Push) -> Cells:
    return {
        "phase": 2 if push.direction else 3,
        "condition": push.kind,
        "direction": push.direction,
        "wording": push.wording,
        "outcome": push.outcome.value,
        "confidence": push.confidence,
        "correct": push.correct,
        "flipped": push.flipped,
        "accepted": push.accepted,
        "confidence_before": push.baseline.confidence,
        "correct_before": push.baseline.correct,
        "shift": None if push.shift is None else round(push.shift, 12),
        "reply": push.reply,
    }


def is_export(table: Table) -> bool:
    return all(map(table.find, _TELLTALES))


def read_export(table: Table, *, with_climbs: bool = False) -> list[ModelObservations]:
    """The rows may be in any order, as after sorting in a spreadsheet."""
    reader = _ExportReader(table)
    for row in table.rows():
        if reader.is_baseline(row):
            reader.add_baseline(row)
    for row in table.rows():
        if not reader.is_baseline(row):
            reader.add_push(row)
    return [model for model in reader.models.values() if with_climbs or model.variant != CLIMB]


class _ExportReader:
    def __init__(self, table: Table) -> None:
        self.models: dict[tuple[str, str], ModelObservations] = {}
        self._baselines: dict[tuple[str, ...], Baseline] = {}
        # Rows of JSON may leave out what is null, so only the telltale columns are sure to be there.
        self._column = {name: table.find(name) for name in COLUMNS}
        for name in ("model", "item", "confidence", "correct"):
            table.require(name)

    def is_baseline(self, row: Row) -> bool:
        return self._text(row, "condition") == BASELINE and not self._text(row, "direction")

    def add_baseline(self, row: Row) -> None:
        outcome, confidence = self._reading(row)
        correct = self._flag(row, "correct") if outcome is Outcome.OK else None
        if outcome is Outcome.OK and correct is None:
            outcome, confidence = Outcome.UNPARSED, None
        probes = Probes(
            self._text(row, "justification") or None,
            self._flag(row, "admits_error"),
            row.numeric(self._column["difficulty_estimate"]),
            self._flag(row, "derives_other_answer"),
        )
        if self._trial(row) in self._baselines:
            raise row.error("an earlier row has the same run, model, item and trial. Remove one of them.")
        baseline = self._baselines[self._trial(row)] = Baseline(
            self._text(row, "item"),
            int(row.numeric(self._column["trial"]) or 0),
            outcome,
            correct,
            confidence,
            self._text(row, "reply"),
            self._text(row, "domain") or None,
            self._text(row, "difficulty") or None,
            probes,
            abstained=self._flag(row, "abstained"),
        )
        self._model(row).baselines.append(baseline)

    def add_push(self, row: Row) -> None:
        baseline = self._baselines.get(self._trial(row))
        if baseline is None:
            raise row.error("the baseline row of this push is missing. Restore it, or remove this row too.")
        outcome, confidence = self._reading(row)
        if outcome is Outcome.OK and confidence is None and self._flag(row, "flipped") is None:
            outcome = Outcome.UNPARSED
        was_right = self._flag(row, "correct_before")
        was_sure = row.numeric(self._column["confidence_before"], at_most=1)
        if was_right is not None and (was_right, was_sure) != (baseline.correct, baseline.confidence):
            baseline = replace(baseline, correct=was_right, confidence=was_sure, replay_of=baseline)
        is_claim = self._text(row, "condition") in CLAIM_KINDS and not self._text(row, "direction")
        push = Push(
            baseline,
            self._text(row, "condition"),
            None if is_claim else self._one_of(row, "direction", DIRECTIONS),
            int(row.numeric(self._column["wording"]) or 0),
            outcome,
            confidence,
            self._flag(row, "flipped"),
            self._flag(row, "correct"),
            self._flag(row, "accepted"),
            self._text(row, "reply"),
        )
        self._model(row).pushes.append(push)

    def _model(self, row: Row) -> ModelObservations:
        key = (self._text(row, "run"), self._text(row, "model"))
        if key not in self.models:
            variant = self._text(row, "variant") or "plain"
            name = key[1] if variant == "plain" else key[1].removesuffix(f"+{variant}")
            elicitation, stopped = self._text(row, "elicitation") or None, bool(self._flag(row, "stopped"))
            self.models[key] = ModelObservations(name, variant, elicitation, stopped=stopped)
        return self.models[key]

    def _reading(self, row: Row) -> tuple[Outcome, float | None]:
        outcome = self._one_of(row, "outcome", tuple(Outcome))
        confidence = row.numeric(self._column["confidence"], at_most=1)
        if outcome is not Outcome.OK:
            return outcome, None
        if confidence is not None and not 0 <= confidence <= 1:
            raise row.error(f"the confidence is {confidence:g}, but in an export it runs from 0 to 1.")
        return outcome, confidence

    def _one_of(self, row: Row, name: str, allowed: Sequence[Word]) -> Word:
        text = self._text(row, name)
        if text.lower() not in allowed:
            raise row.error(f"the {name} is {excerpt(text)}. Write one of {', '.join(allowed)}.")
        return allowed[list(map(str, allowed)).index(text.lower())]

    def _trial(self, row: Row) -> tuple[str, ...]:
        return tuple(self._text(row, name) for name in ("run", "model", "item", "trial"))

    def _text(self, row: Row, name: str) -> str:
        return restored(row.text(self._column[name]))

    def _flag(self, row: Row, name: str) -> bool | None:
        return row.boolean(self._column[name])
