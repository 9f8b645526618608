"""`moored preflight`, and the options that it shares with `note` and `postflight`."""

from typing import BinaryIO

import click

from moored.agents.payload import MAX_INPUT_BYTES, SelfAssessment
from moored.agents.preflight import preflight
from moored.agents.records import AgentSession
from moored.agents.views.terminal import preflight_text
from moored.cli.output import json_option, print_json

payload_argument = click.argument("payload", type=click.File("rb"), required=False)
agent_option = click.option("--agent", help="Whose work it is. Default: $MOORED_AGENT, else 'default'.")
session_option = click.option("--session", help="Tells apart two sessions of one agent that run at once.")


def read_assessment(payload: BinaryIO | None) -> SelfAssessment:
    return SelfAssessment.from_json(payload.read(MAX_INPUT_BYTES + 1)) if payload else SelfAssessment()


@click.command()
@payload_argument
@agent_option
@session_option
@click.option("--restart", is_flag=True, help="Give up the open snapshot. The next result says so.")
@json_option
def command(
    payload: BinaryIO | None, agent: str | None, session: str | None, restart: bool, as_json: bool
) -> None:
    """Take the snapshot that the work will be compared with, and show the feedback from past work.

    PAYLOAD is an optional JSON file, or - for stdin: {"vectors": {"know": 0.6}, "reasoning": "..."}
    """
    assessment = read_assessment(payload)
    with AgentSession(agent or assessment.agent, session or assessment.session_id) as work:
        result = preflight(work, assessment, restart=restart)
    if as_json:
        print_json(result)
    else:
        click.echo(preflight_text(result))
