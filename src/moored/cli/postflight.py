"""`moored postflight`."""

from typing import BinaryIO

import click

from moored.agents.postflight import postflight
from moored.agents.records import AgentSession
from moored.agents.views.terminal import postflight_text
from moored.cli.output import json_option, print_json
from moored.cli.preflight import agent_option, payload_argument, read_assessment, session_option


@click.command()
@payload_argument
@click.option("--base", metavar="REF", help="Compare with the commit where this branch left REF.")
@click.option("--strict", is_flag=True, help="Exit with 1 on any problem, or if a check gave no verdict.")
@click.option("--no-cache", is_flag=True, help="Run the tools even on a tree that they have seen.")
@agent_option
@session_option
@json_option
def command(
    payload: BinaryIO | None,
    base: str | None,
    strict: bool,
    no_cache: bool,
    agent: str | None,
    session: str | None,
    as_json: bool,
) -> None:
    """Run the project's checks, and hold the agent's claims against what they show.

    PAYLOAD is an optional JSON file, or - for stdin:
    {"vectors": {"know": 0.85}, "claims": {"tests_pass": 0.9}, "reasoning": "..."}
    """
    assessment = read_assessment(payload)
    with AgentSession(agent or assessment.agent, session or assessment.session_id) as work:
        result = postflight(work, assessment, base=base, use_cache=not no_cache)
    if as_json:
        print_json(result)
    else:
        click.echo(postflight_text(result))
    if strict and not result["passed"]:
        raise click.exceptions.Exit(1)
