"""`moored feedback`."""

import click

from moored.cli.output import json_option, print_json
from moored.errors import InputError


@click.command("feedback")
@click.argument("answer_id", metavar="ID")
@click.option("--correct", is_flag=True, help="The answer was right.")
@click.option("--wrong", is_flag=True, help="The answer was wrong.")
@click.option("--topic", metavar="NAME", help="File it under this topic.")
@json_option
def command(answer_id: str, correct: bool, wrong: bool, topic: str | None, as_json: bool) -> None:
    """Record how the answer with this ID turned out.

    That updates the model's record by topic, feeds the next fit, and warns when accuracy has drifted from
    what the guard predicted. Later feedback on an answer replaces earlier.
    """
    from moored.guard.guard import give_feedback
    from moored.guard.views.terminal import feedback_summary
    from moored.pages.terminal import show

    if correct == wrong:
        raise InputError("Say how the answer turned out: give either --correct or --wrong.")
    found = give_feedback(answer_id, correct, topic)
    if as_json:
        print_json(found.to_dict())
    else:
        show(*feedback_summary(found))
