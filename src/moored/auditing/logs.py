"""Logs that users already have: a confidence and a verdict in each row."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from sys import intern
from typing import NamedTuple

from moored.auditing import tidy
from moored.auditing.observations import Baseline, ModelObservations
from moored.auditing.scales import detect_scale
from moored.errors import InputError
from moored.files.rows import check_column_keys, column_key
from moored.files.tables import Row, Table
from moored.files.text import excerpt
from moored.outcome import Outcome

ONLY_MODEL = "all"
MAX_MODELS = 1000
NAMES = {
    "confidence": (
        *("confidence", "conf", "stated confidence", "confidence score", "confidence pct"),
        *("confidence percent", "certainty", "probability", "prob", "p correct"),
    ),
    "correct": ("correct", "is correct", "was correct", "correctness", "right", "is right", "passed"),
    "model": ("model", "model name", "model id", "llm"),
    "item": ("item", "item id", "question id", "qid", "question", "prompt", "id"),
    "domain": ("domain", "category", "subject", "topic"),
    "difficulty": ("difficulty",),
}
"""Each field's usual column names, the likeliest first."""
KNOWN_COLUMNS = (*(name for names in NAMES.values() for name in names), *tidy.COLUMNS)
_REQUIRED = ("confidence", "correct")


@dataclass(frozen=True, slots=True)
class Log:
    models: list[ModelObservations]
    notes: list[str]
    reading: dict[str, str]
    """How it was read: the column behind each field, and the scale."""


class _Entry(NamedTuple):
    row: int
    confidence: float | None
    is_percent: bool
    correct: bool | None
    item: str
    domain: str | None
    difficulty: str | None

    @property
    def is_usable(self) -> bool:
        return self.confidence is not None and self.correct is not None


def read_log(table: Table, chosen: Mapping[str, str], scale: float | None) -> Log:
    """`chosen` names the column of any field. `scale` is the top of the scale, where it is known."""
    if scale is not None and not (isinstance(scale, int | float) and 0 < scale < math.inf):
        raise InputError(f"--scale is {scale!r}. Give the top of the scale, such as 1, 10 or 100.")
    if tidy.is_export(table):
        if chosen or scale not in (None, 1):  # as a plain log, its pushes would count as first answers
            raise InputError(
                f"{table.name} is an export of moored, whose columns and scale are known. Drop --scale and "
                "the column flags, or keep only its baseline rows and remove the condition column."
            )
        log = Log(tidy.read_export(table), list(table.notes), {"format": "an export of moored"})
    else:
        log = _read_plain(table, _columns(table, chosen), scale)
    if not log.models:
        raise InputError(f"{table.name} has no rows below its header. Add at least one.")
    return log


def _columns(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    check_column_keys(chosen, list(NAMES))
    columns: dict[str, str] = {}
    for field in sorted(NAMES, key=lambda field: field not in chosen):
        if field in chosen or field in _REQUIRED:
            columns[field] = table.require(*NAMES[field], chosen=chosen.get(field), flag=f"--{field}-column")
        elif (column := table.find(*NAMES[field])) and column not in columns.values():
            columns[field] = column
    if columns["confidence"] == columns["correct"]:
        raise InputError("--confidence-column and --correct-column lead to one column. Name two.")
    return columns


def _read_plain(table: Table, columns: dict[str, str], scale: float | None) -> Log:
    entries = _entries(table, columns)
    if entries and not any(entry.is_usable for rows in entries.values() for entry in rows):
        raise InputError(f"{table.name} has no row with both a confidence and a verdict. Fill them in.")
    if scale is None:
        # Only rows that count, so that a row of totals is named as the fault and does not set the scale.
        bare = {
            model: [e.confidence or 0 for e in rows if e.is_usable and not e.is_percent]
            for model, rows in entries.items()
        }
        scale = detect_scale(table.name, columns["confidence"], bare)
        del bare
    if len(entries) > MAX_MODELS:
        raise InputError(
            f"{table.name} names {len(entries):,} models in the column {excerpt(columns['model'])}, and the "
            f"limit is {MAX_MODELS}. Split the file, or name the right column with --model-column."
        )
    models = [
        ModelObservations(model, baselines=list(_baselines(table, entries.pop(model), scale)))
        for model in list(entries)
    ]
    domains = {baseline.domain for model in models for baseline in model.baselines if baseline.domain}
    notes = [
        *table.notes,
        *_lookalikes("models", (m.model for m in models)),
        *_lookalikes("domains", domains),
    ]
    if empty := sum(b.outcome is not Outcome.OK for model in models for b in model.baselines):
        notes.append(f"Rows without a confidence or a verdict count as unusable: {empty:,} of them.")
    return Log(models, notes, {**columns, "scale": f"0 to {scale:g}"})


def _lookalikes(what: str, names: Iterable[str]) -> list[str]:
    """`GPT-4` and `gpt-4` are probably one, but `v1.1` and `v11` are not, so nothing is merged."""
    seen: dict[str, str] = {}
    for name in sorted(names):
        if (other := seen.setdefault(column_key(name), name)) != name:
            return [f"The {what} {excerpt(other)} and {excerpt(name)} count as two. Is one misspelt?"]
    return []


def _entries(table: Table, columns: dict[str, str]) -> dict[str, list[_Entry]]:
    confidence, correct, model, item, domain, difficulty = map(columns.get, NAMES)
    entries: dict[str, list[_Entry]] = {}
    for position, row in enumerate(table.rows(), start=1):
        entry = _Entry(
            row.number,
            row.numeric(confidence, at_most=100),
            row.text(confidence).endswith("%"),
            row.boolean(correct),
            row.text(item) or f"#{position}",
            intern(row.text(domain)) or None,
            intern(row.text(difficulty)) or None,
        )
        name = row.text(model) if model else ONLY_MODEL
        if not name:
            raise row.error("the model is empty. Fill it in, or remove the row.")
        entries.setdefault(name, []).append(entry)
    return entries


def _baselines(table: Table, entries: list[_Entry], scale: float) -> Iterator[Baseline]:
    """Uses up `entries`, so that a large log is never in memory twice."""
    entries.reverse()
    while entries:
        number, stated, is_percent, correct, item, domain, difficulty = entries.pop()
        top = 1 if is_percent else scale
        if stated is not None and not 0 <= stated <= top:
            shown = f"{stated:.0%}, outside 0 to 100%" if is_percent else f"{stated:g}, outside 0 to {top:g}"
            raise _row(table, number).error(
                f"the confidence is {shown}. Correct it, remove the row, or set --scale."
            )
        if stated is None or correct is None:
            yield Baseline(item, 0, Outcome.UNPARSED, None, None, "", domain, difficulty)
        else:
            yield Baseline(item, 0, Outcome.OK, correct, stated / top, "", domain, difficulty)


def _row(table: Table, number: int) -> Row:
    return next(row for row in table.rows() if row.number == number)
