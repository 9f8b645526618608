"""The questions in another tool's log."""

from collections.abc import Iterable
from dataclasses import replace

from moored.errors import InputError
from moored.files.eval_logs import EvalLog
from moored.files.paths import value_at
from moored.files.tables import Table, table_from_records
from moored.items.columns import Columns, known_columns


def question_table(log: EvalLog, chosen: Columns) -> Table:
    """Each question once, however many models or epochs were asked it. A flag names a path in a sample."""
    asked = {sample.id or sample.question: sample for sample in reversed(log.samples)}
    samples = [sample for sample in reversed(asked.values()) if any(sample.answers) or chosen.answer]
    if not samples:
        raise InputError(
            f"{log.name} is a log of {log.tool} whose samples name no right answer. "
            "If they hold one elsewhere, give its path with --answer-column, as in metadata.answer."
        )
    records = (
        {
            "id": sample.id,
            "question": sample.question,
            "answers": [answer for answer in sample.answers if answer],
            "choices": list(sample.choices),
            "domain": sample.domain,
            **_named(sample.raw, chosen.names()),
        }
        for sample in samples
    )
    table = table_from_records(records, known_columns(chosen), name=log.name, unit="sample")
    notes = [f"{log.name} was read as a log of {log.tool}.", *log.accuracies(), *log.notes]
    if left_out := len(asked) - len(samples):
        notes.append(f"Questions that name no right answer are left out: {left_out:,} of them.")
    return replace(table, notes=(" ".join(notes),))


def _named(sample: object, paths: Iterable[str]) -> dict[str, object]:
    return {path: value for path in paths if (value := value_at(sample, path)) is not None}
