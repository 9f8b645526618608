"""The flags that name a question file's columns."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

_COLUMNS = {
    "question": "--question-column",
    "answer": "--answer-column",
    "choices": "--choices-column",
    "wrong_answer": "--wrong-column",
    "domain": "--domain-column",
    "id": "--id-column",
    "context": "--context-column",
}


def column_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags, and passes those that were given as one dict, named `columns`."""

    @wraps(command)
    def with_columns(**arguments: Any) -> None:
        given = {field: arguments.pop(f"{field}_column") for field in _COLUMNS}
        command(columns={field: name for field, name in given.items() if name}, **arguments)

    decorated: Callable[..., None] = with_columns
    for field, flag in reversed(_COLUMNS.items()):
        summary = f"The column of --items that holds the {field.replace('_', ' ')}."
        decorated = click.option(flag, f"{field}_column", metavar="NAME", help=summary)(decorated)
    return decorated
