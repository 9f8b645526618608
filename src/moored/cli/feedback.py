"""`moored feedback`."""

import click

from moored.cli.output import json_option, print_json
from moored.errors import InputError
from moored.plural import counted


@click.command("feedback")
@click.argument("answer_id", metavar="[ID]", required=False)
@click.option("--correct", is_flag=True, help="The answer was right.")
@click.option("--wrong", is_flag=True, help="The answer was wrong.")
@click.option("--topic", metavar="NAME", help="File it under this topic.")
@click.option("--sender", metavar="NAME", help="Who says so. By default, your user name.")
@click.option("--withdraw", is_flag=True, help="Take back the feedback on ID, from --sender, or both.")
@click.option("--senders", is_flag=True, help="List who has sent feedback.")
@json_option
def command(
    answer_id: str | None,
    correct: bool,
    wrong: bool,
    topic: str | None,
    sender: str | None,
    withdraw: bool,
    senders: bool,
    as_json: bool,
) -> None:
    """Record how the answer with this ID turned out.

    That updates the model's record by topic, feeds the next fit, and warns when accuracy has drifted from
    what the guard predicted. Later feedback on an answer replaces earlier.
    """
    if correct + wrong + withdraw + senders != 1:
        raise InputError("Give either --correct or --wrong, or else one of --withdraw and --senders.")
    if senders:
        _list_senders(as_json)
    elif withdraw:
        _withdraw(answer_id, sender, as_json)
    elif answer_id is None:
        raise InputError("Give the id that came with the answer: moored feedback ID --correct.")
    else:
        _record(answer_id, correct, topic, sender, as_json)


def _record(answer_id: str, correct: bool, topic: str | None, sender: str | None, as_json: bool) -> None:
    from moored.guard.feedback import record_outcome
    from moored.guard.views.terminal import feedback_summary
    from moored.ledger.database import Ledger
    from moored.pages.terminal import show

    with Ledger.open() as ledger:
        found = record_outcome(ledger, answer_id, correct, topic, sender)
    if as_json:
        print_json(found.to_dict())
    else:
        show(*feedback_summary(found))


def _withdraw(answer_id: str | None, sender: str | None, as_json: bool) -> None:
    from moored.guard.feedback import withdraw
    from moored.ledger.database import Ledger

    with Ledger.open() as ledger:
        count = withdraw(ledger, answer_id, sender)
    if as_json:
        print_json({"withdrawn": count})
    elif count:
        click.echo(f"Withdrew {counted(count, 'verdict')}. A guard that learned from them needs a new fit.")
    else:
        click.echo("There was no such feedback. `moored feedback --senders` lists who has sent some.")


def _list_senders(as_json: bool) -> None:
    from dataclasses import asdict

    from moored.ledger.database import Ledger
    from moored.ledger.feedback import senders
    from moored.pages.terminal import show, table

    with Ledger.open_or_empty() as ledger:
        found = senders(ledger)
    if as_json:
        print_json({"senders": [asdict(each) for each in found]})
    else:
        rows = [(each.sender, f"{each.right:,}", f"{each.wrong:,}") for each in found]
        show(table(["Sender", "Right", "Wrong"], rows) if rows else "There is no feedback yet.")
