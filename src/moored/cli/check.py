"""`moored check`."""

from pathlib import Path
from typing import Any

import click

from moored.cli.guard_options import log_column_options
from moored.cli.model_options import dry_run_option, model_options, print_forecast
from moored.cli.output import json_option, print_json


@click.command("check")
@click.argument("file", type=Path)
@click.option(
    "--out", type=Path, metavar="FILE", help="Write the results here, as .jsonl, .json, .csv or .html."
)
@click.option("--judge", metavar="MODEL", help="Add this model's check, at one call for each answer.")
@log_column_options("question", "context", "response", "correct", "id")
@model_options
@dry_run_option
@json_option
def command(
    file: Path,
    out: Path | None,
    judge: str | None,
    columns: dict[str, str],
    keywords: dict[str, Any],
    dry_run: bool,
    as_json: bool,
) -> None:
    """Check each claim of the answers in FILE against their passages, and write a report.

    FILE has a row for each answer, with the columns `context` and `response`, and `question` if there was
    one. It needs no key and no fit. The model flags are for --judge.
    """
    from moored.conversation.options import ModelOptions
    from moored.conversation.tasks import run_sync
    from moored.guard.claims.check import check_log, forecast_check
    from moored.guard.claims.saving import check_destination, save_check
    from moored.guard.logs import logged_answers, open_log
    from moored.guard.views.terminal import check_summary
    from moored.pages.progress import terminal_progress
    from moored.pages.terminal import show

    check_destination(out, file)
    with terminal_progress("check") as progress:
        options, table = ModelOptions(**keywords), open_log(file, columns)
        answers = logged_answers(table, columns, needs_context=True)
        for note in table.notes:
            progress.notice(note)
        model = options.subjects([judge])[0] if judge else None
        log = None if dry_run else run_sync(check_log(answers, model, options, progress))
        report = save_check(log, file, out, progress) if log else None
    if log is None:
        print_forecast(forecast_check(answers, model), as_json=as_json)
    elif as_json:
        print_json({**log.to_dict(), "report": report and str(report)})
    else:
        show(*check_summary(log, report))
