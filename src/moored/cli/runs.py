"""`moored runs`."""

import click

from moored.cli.output import json_option, print_json


@click.command("runs")
@json_option
def command(as_json: bool) -> None:
    """List the stored runs, newest first. Wherever a RUN is asked for, the start of its id will do."""
    from moored.pages.terminal import show
    from moored.runs.reading import stored_runs
    from moored.runs.views.listing import runs_table

    if as_json:
        print_json({"runs": stored_runs()})
    else:
        show(runs_table(stored_runs()))
