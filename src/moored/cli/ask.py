"""`moored ask`."""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

from moored.cli.guard_options import guard_file_option, messages_option, signal_options
from moored.cli.model_options import dry_run_option, model_options
from moored.cli.output import json_option, print_json


@click.command("ask")
@click.argument("model")
@click.argument("question")
@click.option("--answer", metavar="TEXT", help="Assess this answer, instead of asking MODEL for one.")
@click.option("--topic", metavar="NAME", help="File the question under this topic in the model's record.")
@click.option(
    "--passage",
    "passages",
    multiple=True,
    metavar="TEXT",
    help="Check the answer against this. Repeat it for more.",
)
@guard_file_option
@messages_option
@signal_options
@model_options
@dry_run_option
@json_option
def command(
    model: str,
    question: str,
    answer: str | None,
    topic: str | None,
    passages: tuple[str, ...],
    keywords: dict[str, Any],
    dry_run: bool,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Answer QUESTION, with a probability that is calibrated outside the model.

    Until `moored fit` has run for MODEL, this shows the signals and no probability.
    """
    from moored.guard.guard import Guard
    from moored.guard.views.terminal import assessment_summary
    from moored.pages.forecast import forecast_text
    from moored.pages.terminal import show

    # What the user's own function prints must not end up in the JSON.
    with redirect_stdout(sys.stderr), Guard(model, **chosen, **keywords) as guard:
        found = (
            None if dry_run else guard.ask(question, answer=answer, passages=passages or None, topic=topic)
        )
    document = found.to_dict() if found else guard.forecast(question, answer=answer)
    if as_json:
        print_json(document)
    else:
        show(*(assessment_summary(found) if found else [forecast_text(document)]))
