"""The flags that `check`, `fit`, `ask` and `serve` share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click


def _names(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str] | None:
    return None if text is None else text.replace(",", " ").split()


_FLAGS = (
    click.option(
        "--effort",
        type=click.Choice(["cheap", "thorough"]),
        help="4 or 8 calls a question. [default: as few as the fit found enough, or else thorough]",
    ),
    click.option(
        "--signals",
        callback=_names,
        metavar="NAME,...",
        help="Only these of: confidence, agreement, pushback, logprobs, second, documents, claims, record.",
    ),
    click.option("--second", metavar="MODEL", help="Another model, whose agreement is a signal."),
    click.option(
        "--documents", type=Path, metavar="FOLDER", help="Text and Markdown, whose support is a signal."
    ),
)

guard_file_option = click.option(
    "--guard", type=Path, metavar="FILE", help="A fitted guard. [default: the last one fitted for MODEL]"
)
messages_option = click.option(
    "--messages", type=Path, metavar="FILE", help="The sentences for end users, in your words or language."
)


def log_column_options(*fields: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Flags that name the columns of a log. Those that were given join the dict `columns`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_columns(columns: dict[str, str] | None = None, **arguments: Any) -> None:
            given = {field: name for field in fields if (name := arguments.pop(f"{field}_column"))}
            command(columns={**(columns or {}), **given}, **arguments)

        decorated: Callable[..., None] = with_columns
        for field in reversed(fields):
            summary = f"The column of a log that holds the {'verdict' if field == 'correct' else field}."
            decorated = click.option(f"--{field}-column", metavar="NAME", help=summary)(decorated)
        return decorated

    return decorate


def signal_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command
