"""`moored note`."""

import click

from moored.agents.notes import log_note, resolve_unknown
from moored.agents.records import AgentSession
from moored.agents.views.terminal import note_text
from moored.cli.output import json_option, print_json
from moored.cli.preflight import agent_option, session_option
from moored.errors import InputError


@click.command()
@click.argument("kind", type=click.Choice(["finding", "unknown", "resolve"]))
@click.argument("words", metavar="[NUMBER] TEXT", nargs=-1, required=True)
@agent_option
@session_option
@json_option
def command(kind: str, words: tuple[str, ...], agent: str | None, session: str | None, as_json: bool) -> None:
    """Log a finding or an unknown, or resolve an unknown by its number.

    \b
    moored note finding "src/auth.py:40 never checks the expiry"
    moored note unknown "Is the session store thread-safe?"
    moored note resolve 2 "Yes: it holds a lock"
    """
    if kind == "resolve" and not (words[0].isdecimal() and len(words[0]) < 18):
        raise InputError('Give the unknown\'s number first, as in: moored note resolve 2 "the answer"')
    with AgentSession(agent, session) as work:
        if kind == "resolve":
            note = resolve_unknown(work, int(words[0]), " ".join(words[1:]))
        else:
            note = log_note(work, kind, " ".join(words))
    if as_json:
        print_json(note)
    else:
        click.echo(note_text(note))
