"""What every command prints: one JSON document on stdout, everything else on stderr."""

import json
from typing import Any

import click

from moored.pages.plain import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document on stdout.")


def print_json(document: Any) -> None:
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def say(message: str) -> None:
    """A note for the person at the terminal, kept out of piped output."""
    click.echo(printable(message), err=True)
