"""`moored fit`."""

from pathlib import Path
from typing import Any

import click

from moored.cli.guard_options import log_column_options, signal_options
from moored.cli.item_options import column_options
from moored.cli.model_options import dry_run_option, model_options, print_forecast, typed_command
from moored.cli.output import json_option, print_json


@click.command("fit")
@click.argument("model")
@click.option(
    "--items",
    type=Path,
    required=True,
    metavar="FILE",
    help="Questions with right answers, or a log with verdicts.",
)
@click.option(
    "--risk", type=float, default=0.1, show_default=True, help="The most error to allow among answers given."
)
@click.option("--out", type=Path, metavar="FILE", help="Write the guard here, to be named with --guard.")
@click.option("--reuse", is_flag=True, help="Keep the last fit's replies, and ask only new questions.")
@click.option("--judge", metavar="MODEL", help="Have this model grade the answers against the right ones.")
@click.option("--without-feedback", is_flag=True, help="Learn from the items alone.")
@click.option("--without-sender", multiple=True, metavar="NAME", help="Leave out this sender's feedback.")
@signal_options
@column_options
@log_column_options("response", "correct")
@model_options
@dry_run_option
@json_option
def command(
    items: Path,
    risk: float,
    out: Path | None,
    reuse: bool,
    judge: str | None,
    without_feedback: bool,
    without_sender: tuple[str, ...],
    columns: dict[str, str],
    keywords: dict[str, Any],
    dry_run: bool,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Learn how far to trust MODEL's answers, from labelled questions or logged answers, and from feedback.

    A log has the columns question, context, response and correct. With passages in it, nothing is called.

    `ask`, `serve` and `moored.Guard` then find the guard by MODEL's name. Repeat an interrupted command to
    resume it.
    """
    from moored.conversation.options import ModelOptions
    from moored.conversation.tasks import run_sync
    from moored.guard.choices import choose
    from moored.guard.fit import plan_fit
    from moored.guard.lessons import FeedbackChoice
    from moored.guard.views.terminal import fit_summary
    from moored.pages.progress import terminal_progress
    from moored.pages.terminal import show

    with terminal_progress("fit") as progress:
        choices = choose(**chosen, options=ModelOptions(**keywords))
        job = plan_fit(choices, items, columns, progress, risk=risk, out=out, judge=judge)
        feedback = FeedbackChoice(not without_feedback, without_sender)
        done = (
            None
            if dry_run
            else run_sync(job.run(progress, reuse=reuse, feedback=feedback, command=typed_command()))
        )
    if done is None:
        print_forecast(job.forecast(), as_json=as_json)
    elif as_json:
        print_json(done.record.result.to_dict())
    else:
        show(*fit_summary(done.record.result))
