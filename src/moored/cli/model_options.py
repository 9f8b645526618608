"""The flags that every command that calls a model shares."""

import shlex
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from moored.cli.output import print_json, say
from moored.errors import InputError
from moored.files.text import read_text

if TYPE_CHECKING:
    from moored.conversation.forecast import Forecast

_MAX_SYSTEM_BYTES = 8 * 2**20
_FLAGS = {
    "base_url": click.option(
        "--base-url", multiple=True, metavar="URL", help="Where the model is served. Repeat it for replicas."
    ),
    "system": click.option("--system", type=Path, metavar="FILE", help="A file with the system prompt."),
    "concurrency": click.option(
        "--concurrency", type=int, metavar="N", help="Most calls at once to each model."
    ),
    "max_cost": click.option(
        "--max-cost", type=float, metavar="USD", help="Stop before spending more than this."
    ),
    "max_calls": click.option("--max-calls", type=int, metavar="N", help="Stop after so many requests."),
    "max_tokens": click.option(
        "--max-tokens", type=int, metavar="N", help="Longest reply, with its reasoning."
    ),
    "reasoning_effort": click.option(
        "--reasoning-effort",
        metavar="LEVEL",
        help="none, minimal, low, medium, high, xhigh or max. [default: the model's own]",
    ),
    "timeout": click.option(
        "--timeout", type=float, metavar="SECONDS", help="Longest wait for a reply. [default: 300]"
    ),
    "constrain": click.option(
        "--constrain/--no-constrain",
        default=None,
        help="Hold replies to their format with a grammar, on llama.cpp. [default: below 2B parameters]",
    ),
    "seed": click.option(
        "--seed", type=int, metavar="N", help="Seeds the items and the sampling. [default: 0]"
    ),
}

dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Print calls, tokens and cost, and call nothing."
)


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags, and passes those that were given as one dict of `ModelKeywords`, named `keywords`."""

    @wraps(command)
    def with_keywords(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _FLAGS}
        if given["system"]:
            given["system"] = _system_prompt(given["system"])
        command(
            keywords={name: value for name, value in given.items() if value not in (None, ())}, **arguments
        )

    decorated: Callable[..., None] = with_keywords
    for flag in reversed(_FLAGS.values()):
        decorated = flag(decorated)
    return decorated


def typed_command() -> str:
    """The command line, to store with a run. A URL loses whatever may be a key."""
    from moored.models.addresses import public_address

    arguments = click.get_current_context().meta["arguments"]
    return shlex.join(["moored", *(public_address(a) if "://" in a else a for a in arguments)])


def say_default_model(command: str) -> None:
    from moored.models.spec import DEFAULT_MODEL

    say(
        f"No model was named, so this uses {DEFAULT_MODEL}, a tiny one that runs on this machine.\n"
        f"To name another: moored {command} openai:NAME (--help lists the providers)."
    )


def print_forecast(forecasts: "Iterable[Forecast]", *, as_json: bool) -> None:
    from moored.conversation.forecast import forecast_document
    from moored.pages.forecast import forecast_text

    document = forecast_document(forecasts)
    if as_json:
        print_json(document)
    else:
        click.echo(forecast_text(document))


def _system_prompt(path: Path) -> str:
    text = read_text(path, limit=_MAX_SYSTEM_BYTES).strip()
    if not text:
        raise InputError(f"{path} is empty. Write the system prompt into it, or leave out --system.")
    return text
