"""`moored history`."""

from pathlib import Path

import click

from moored.agents.history import history
from moored.agents.views.terminal import history_text
from moored.cli.output import json_option, print_json, say
from moored.ledger.database import Ledger


@click.command()
@click.option("--agent", help="Only this agent's work.")
@click.option(
    "--limit", type=click.IntRange(1, 10**6), default=50, show_default=True, help="The newest N results."
)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write a page of each gap over time."
)
@json_option
def command(agent: str | None, limit: int, out: Path | None, as_json: bool) -> None:
    """Show past results, and each agent's tendencies."""
    with Ledger.open_or_empty() as ledger:
        result = history(ledger, agent, limit)
    if out:
        from moored.agents.views.history_page import history_page
        from moored.files.arguments import check_target
        from moored.files.writing import write_text

        check_target(out)
        write_text(out, history_page(result))
        say(f"Wrote {out}")
    if as_json:
        print_json(result)
    else:
        click.echo(history_text(result))
