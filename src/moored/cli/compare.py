"""`moored compare`."""

from typing import Any

import click

from moored.cli.output import json_option, print_json
from moored.cli.rescoring_options import rescoring, rescoring_options


@click.command("compare")
@click.argument("a")
@click.argument("b", required=False)
@rescoring_options
@json_option
def command(a: str, b: str | None, grading: dict[str, Any], as_json: bool) -> None:
    """Compare B with A on the items that they share, with intervals on the differences.

    Each is a RUN, a MODEL (in its latest run) or RUN:MODEL. Two runs are paired model by model.
    One run alone sets its first model against the others; one model alone, its last two runs.
    """
    from moored.pages.terminal import show
    from moored.runs.compare import compare_stored

    with rescoring(grading) as chosen:
        compared = compare_stored(a, b, chosen)
    if as_json:
        print_json(compared.document)
    else:
        show(*compared.summary)
