"""`moored ledger`."""

import re
import time
from collections.abc import Mapping

import click

from moored.cli.output import json_option, print_json, say
from moored.errors import InputError
from moored.pages.plain import printable

_SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


@click.group()
def command() -> None:
    """Copy the ledger to PostgreSQL, or remove text from it."""


@command.command()
@click.argument("url")
@json_option
def copy(url: str, as_json: bool) -> None:
    """Copy the ledger to the PostgreSQL database at URL, such as postgresql://USER@HOST/DATABASE.

    The source is left as it is. Repeating the command adds only what is new, and several ledgers may be
    copied into one. PGPASSWORD keeps the password out of the command line.
    """
    from dataclasses import asdict

    from moored.ledger.copying import copy_ledger

    copied = copy_ledger(url)
    if as_json:
        print_json(asdict(copied))
        return
    click.echo(printable(f"Copied {copied.source} to {copied.target}."))
    for table, count in copied.read.items():
        click.echo(f"  {table:16}{count:>12,} read{copied.written[table]:>12,} new or changed")
    for warning in copied.warnings:
        say(warning)


@command.command()
@click.option(
    "--id", "ids", multiple=True, metavar="ID", help="An answer, a run or an agent's record. May be repeated."
)
@click.option("--older-than", metavar="AGE", help="Everything of this age, such as 30d, 12h or 4w.")
@json_option
def forget(ids: tuple[str, ...], older_than: str | None, as_json: bool) -> None:
    """Remove questions, replies and notes from every table, and the reports that show them.

    This cannot be undone. An answer that has feedback keeps its figures, without text, for later fits.
    """
    from dataclasses import fields

    from moored.files.text import storable
    from moored.ledger.forgetting import forget_before, forget_ids

    if bool(ids) == (older_than is not None):
        raise InputError("Say what to forget: give either --id ID or --older-than AGE.")
    if older_than is None:
        forgotten = forget_ids([storable(each.strip()) for each in ids])
    else:
        forgotten = forget_before(max(time.time() - _seconds(older_than), 0))
    if as_json:
        print_json({field.name: getattr(forgotten, field.name) for field in fields(forgotten)})
        return
    lines = [
        *_counts("Deleted", forgotten.deleted),
        *_counts("Blanked, with their figures kept", forgotten.blanked),
        *(f"Forgot the run {run}." for run in forgotten.runs),
        *(f"Deleted {report}." for report in forgotten.reports),
    ]
    for line in [f"In {' plus '.join(forgotten.ledgers)}:", *(lines or ["There was nothing to forget."])]:
        click.echo(printable(line))
    for warning in forgotten.warnings:
        say(warning)


def _counts(title: str, rows: Mapping[str, int]) -> list[str]:
    listed = ", ".join(f"{count:,} in {table}" for table, count in sorted(rows.items()))
    return [f"{title}: {listed}."] if rows else []


def _seconds(age: str) -> float:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([a-z]+)", age.strip().lower())
    if not found or found[2] not in _SECONDS:
        raise InputError(
            f"--older-than is {age[:40]!r}. Give a number and one of {', '.join(_SECONDS)}, such as 30d."
        )
    return float(found[1]) * _SECONDS[found[2]]
