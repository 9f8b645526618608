"""`moored postflight`."""

from pathlib import Path
from typing import BinaryIO

import click

from moored.agents.acceptance import fails
from moored.agents.postflight import postflight
from moored.agents.problems import ERROR, WARNING
from moored.agents.records import AgentSession
from moored.agents.views.markdown import postflight_markdown
from moored.agents.views.sarif import postflight_sarif
from moored.agents.views.terminal import postflight_text
from moored.cli.output import json_option, print_json
from moored.cli.preflight import agent_option, payload_argument, read_assessment, session_option
from moored.files.arguments import check_target
from moored.files.writing import write_text

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@payload_argument
@click.option("--base", metavar="REF", help="Compare with the commit where this branch left REF.")
@click.option(
    "--fail-on",
    type=click.Choice([ERROR, WARNING]),
    help="Exit with 1 on a problem of this severity or worse, or if a check gave no verdict.",
)
@click.option("--strict", is_flag=True, help="Exit with 1 on any problem, or if a check gave no verdict.")
@click.option("--sarif", type=_FILE, help="Write the problems to this file, for code scanning.")
@click.option("--markdown", type=_FILE, help="Write a summary to this file, for a pull request.")
@click.option(
    "--mutate/--no-mutate",
    default=None,
    help="Try faults in the changed lines, in a copy. On by default in CI and with --base.",
)
@click.option("--no-cache", is_flag=True, help="Run the tools even on a tree that they have seen.")
@agent_option
@session_option
@json_option
def command(
    payload: BinaryIO | None,
    base: str | None,
    fail_on: str | None,
    strict: bool,
    sarif: Path | None,
    markdown: Path | None,
    mutate: bool | None,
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
    for path in filter(None, (sarif, markdown)):
        check_target(path)
    with AgentSession(agent or assessment.agent, session or assessment.session_id) as work:
        result = postflight(work, assessment, base=base, use_cache=not no_cache, mutate=mutate)
    if as_json:
        print_json(result)
    else:
        click.echo(postflight_text(result))
    if sarif:
        write_text(sarif, postflight_sarif(result, work.repository.root.relative_to(work.repository.top)))
    if markdown:
        write_text(markdown, postflight_markdown(result))
    if (severity := WARNING if strict else fail_on) and fails(result, severity):
        raise click.exceptions.Exit(1)
