"""The confidences in another tool's log."""

import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from moored.errors import InputError
from moored.files.eval_logs import EvalLog, Sample
from moored.files.paths import value_at
from moored.files.tables import Table, table_from_records
from moored.reading.confidence import parse_confidence

# Nobody asked these replies for a confidence, so a number that is not called one is something else.
_NAMES_A_CONFIDENCE = re.compile(r"confiden(ce|t)|certainty|%\s*(sure|certain)", re.IGNORECASE)


def confidence_table(log: EvalLog, chosen: Mapping[str, str]) -> Table:
    """A row for each sample. `chosen` names, for any field, a path in the tool's own samples."""
    by_model: dict[str, list[Sample]] = {}
    for sample in log.samples:
        by_model.setdefault(sample.model, []).append(sample)
    notes = [f"{log.name} was read as a log of {log.tool}.", *log.notes, *log.accuracies()]
    records, has_any = [], "confidence" in chosen
    for model, samples in by_model.items():
        found = None if "confidence" in chosen else _confidences(log, samples)
        source, confidences = found or ("missing from the log", [None] * len(samples))
        if "confidence" not in chosen:
            notes.append(f"The confidence of {model} is {source}.")
        has_any |= found is not None
        records += [_record(*pair, chosen) for pair in zip(samples, confidences, strict=True)]
    if not has_any:
        raise InputError(
            f"{log.name} is a log of {log.tool} that holds no confidence and no log-probabilities. "
            f"{' '.join([*log.accuracies(), *log.notes])}\n"
            f"To ask a model for its confidence on these questions:\n"
            f"  moored audit MODEL --items {shlex.quote(log.name)}\n"
            f"To record log-probabilities:\n  {log.for_logprobs}"
        )
    if unscored := sum(record["correct"] is None for record in records):
        notes.append(f"Samples that failed, or got partial credit, enter no figure: {unscored:,} of them.")
    return replace(table_from_records(records, name=log.name, unit="sample"), notes=tuple(notes))


def _confidences(log: EvalLog, samples: Sequence[Sample]) -> tuple[str, list[Any]] | None:
    """From the first source that half of the answered samples have. Sources are never mixed."""
    sources: dict[str, Callable[[Sample], Any]] = {
        "the value that is recorded as `confidence`": lambda sample: sample.confidence,
        "the one that its replies state": lambda sample: _as_percent(_stated(sample.reply)),
        log.probability: lambda sample: _as_percent(sample.probability),
    }
    answered = sum(sample.score is not None for sample in samples)
    for source, read in sources.items():
        values = [read(sample) for sample in samples]
        if 2 * sum(value is not None for value in values) >= max(answered, 1):
            return source, values
    return None


def _stated(reply: str) -> float | None:
    return parse_confidence(reply) if _NAMES_A_CONFIDENCE.search(reply) else None


def _as_percent(share: float | None) -> str | None:
    """The sign fixes the scale, whichever one the other models of the log are on."""
    return None if share is None else f"{min(share, 1) * 100:.10f}%"


def _record(sample: Sample, confidence: Any, chosen: Mapping[str, str]) -> dict[str, Any]:
    named = {path: value for path in chosen.values() if (value := value_at(sample.raw, path)) is not None}
    return {
        "model": sample.model,
        "item": sample.id or sample.question,
        "domain": sample.domain,
        "confidence": confidence,
        "correct": bool(sample.score) if sample.score in (0, 1) else None,
        **named,
    }
