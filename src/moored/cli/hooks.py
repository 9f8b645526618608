"""`moored hooks`."""

import sys

import click

from moored.agents.hooks import installation
from moored.agents.hooks.events import run_hook
from moored.cli.output import json_option, print_json
from moored.pages.plain import printable


@click.group()
def command() -> None:
    """Run the checks from an agent's hooks. AGENT is claude, codex, gemini, cursor or copilot."""


@command.command()
@click.argument("agent")
@json_option
def install(agent: str, as_json: bool) -> None:
    """Add the hooks to this project's settings for AGENT. Other settings are kept."""
    result = installation.install(agent)
    if as_json:
        print_json(result)
    else:
        done = "Added the hooks to" if result["changed"] else "The hooks are already in"
        click.echo(printable(f"{done} {result['path']}."))
        click.echo(f"They do not run until they are trusted: {result['trust_step']}.")
        click.echo("After the agent's next turn, `moored hooks status` shows whether they fired.")


@command.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether each hook is installed, is trusted by its agent, and has ever fired."""
    from moored.agents.hooks.status import status as read_status
    from moored.agents.views.terminal import status_text

    result = read_status()
    if as_json:
        print_json(result)
    else:
        click.echo(status_text(result))


@command.command()
@click.argument("agent")
@json_option
def uninstall(agent: str, as_json: bool) -> None:
    """Take moored's hooks out of this project's settings for AGENT."""
    result = installation.uninstall(agent)
    if as_json:
        print_json(result)
    else:
        done = "Removed the hooks from" if result["changed"] else "moored has no hooks in"
        click.echo(printable(f"{done} {result['path']}."))


# A usage error would exit with 2, which an agent takes for an order to go back to work.
@command.command(context_settings={"ignore_unknown_options": True})
@click.argument("agent", nargs=-1, metavar="AGENT")
def run(agent: tuple[str, ...]) -> None:
    """Answer the hook event on stdin. The exit code is always 0."""
    click.echo(run_hook(" ".join(agent), sys.stdin.buffer.read()), nl=False)
