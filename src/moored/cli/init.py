"""`moored init`."""

import click

from moored.agents.initial import write_settings
from moored.agents.views.terminal import init_text
from moored.cli.output import json_option, print_json


@click.command()
@json_option
def command(as_json: bool) -> None:
    """Write the detected checks to moored.toml, for editing. The other commands work without it."""
    result = write_settings()
    if as_json:
        print_json(result)
    else:
        click.echo(init_text(result))
