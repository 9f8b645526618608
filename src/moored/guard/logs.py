"""Logged answers: rows of question, context, response and verdict."""

import ast
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from moored.errors import InputError
from moored.files.arguments import Records
from moored.files.rows import cell_text, check_column_keys
from moored.files.tables import Row, Table, read_table, table_from_records
from moored.guard.passages import passage_texts

# In order of preference. They include the names that Ragas and DeepEval write.
_NAMES = {
    "question": ("question", "user input", "query", "input", "prompt"),
    "context": (
        *("context", "contexts", "retrieved contexts", "retrieval context", "passages", "passage"),
        *("documents", "document", "sources", "source documents", "chunks"),
    ),
    "response": ("response", "actual output", "reply", "model answer", "generated answer", "completion"),
    "correct": ("correct", "is correct", "verdict", "supported", "faithful", "grounded"),
    "answer": ("gold answer", "gold", "ground truth", "reference", "expected output", "correct answer"),
    "domain": ("topic", "domain", "category"),
    "id": ("id", "question id"),
}
_LAST_RESORT_RESPONSE = ("answer", "output", "summary")
_KNOWN = (*(name for names in _NAMES.values() for name in names), *_LAST_RESORT_RESPONSE, "label")


@dataclass(frozen=True, slots=True)
class LoggedAnswer:
    id: str
    question: str
    """Empty for a summary, which answers none."""
    passages: tuple[str, ...]
    response: str
    correct: bool | None
    gold: str
    topic: str


def open_log(source: Records, columns: Mapping[str, str]) -> Table:
    known = (*_KNOWN, *columns.values())
    if isinstance(source, str | PathLike):
        return read_table(Path(source), known)
    return table_from_records(source, known)


def log_in(source: Records, columns: Mapping[str, str]) -> Table | None:
    """None if a file for `fit` is a list of questions to ask."""
    if columns.keys() & {"response", "correct"}:
        return open_log(source, columns)
    try:
        table = open_log(source, columns)
        return table if _holds_responses(table) else None
    except InputError:
        return None  # the reader of questions takes more layouts, and says what is wrong with the rest


def _holds_responses(table: Table) -> bool:
    if table.find(*_NAMES["response"]):
        return bool(
            table.find(*_NAMES["correct"], "label") or table.find(*_NAMES["context"], *_NAMES["answer"])
        )
    # With a verdict and passages beside it, an `answer` is what a model said.
    return all(table.find(*names) for names in (_LAST_RESORT_RESPONSE, _NAMES["context"], _NAMES["correct"]))


def logged_answers(table: Table, columns: Mapping[str, str], *, needs_context: bool) -> list[LoggedAnswer]:
    check_column_keys(columns, list(_NAMES))

    def column(field: str, *others: str, required: bool = False) -> str | None:
        names, chosen = (*_NAMES[field], *others), columns.get(field)
        if chosen or required:
            return table.require(*names, chosen=chosen, flag=f"--{field}-column")
        return table.find(*names)

    response = column("response", *_LAST_RESORT_RESPONSE, required=True)
    context, correct = column("context", required=needs_context), column("correct", "label")
    question, topic, name = column("question"), column("domain"), column("id")
    gold = column("answer", "answer")
    answers = [
        LoggedAnswer(
            id=row.text(name) or row.place,
            question=row.text(question),
            passages=tuple(_passages(row, context)),
            response=_response(row.value(response)),
            correct=row.boolean(correct),
            gold=row.text(gold) if gold != response else "",
            topic=row.text(topic),
        )
        for row in table.rows()
    ]
    if not answers:
        raise InputError(f"{table.name} has a header but no answers. Add at least one row.")
    return answers


def _response(value: Any) -> str:
    """Text stays as it was logged, since the places of claims count its characters."""
    return value if isinstance(value, str) else cell_text(value)


def _passages(row: Row, column: str | None) -> Iterator[str]:
    value = row.value(column)
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = _listed(value.strip()) or value
    return map(cell_text, passage_texts([] if value == "[]" else value))


def _listed(text: str) -> list[Any] | None:
    """In a spreadsheet's cell a list is JSON, or as Python prints it."""
    for parse in (json.loads, ast.literal_eval):
        try:
            if isinstance(found := parse(text), list) and all(isinstance(p, str | dict) for p in found):
                return found
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None
