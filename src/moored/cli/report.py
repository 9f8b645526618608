"""`moored report`."""

from pathlib import Path
from typing import Any

import click

from moored.cli.output import json_option, print_json
from moored.cli.rescoring_options import rescoring, rescoring_options


@click.command("report")
@click.argument("references", nargs=-1, metavar="[RUN]...")
@click.option("--out", type=Path, metavar="FILE", help="Where to write it. [default: in .moored/reports]")
@click.option("--sweep", is_flag=True, help="Also show accuracy and ECE under every offline grader.")
@rescoring_options
@json_option
def command(
    references: tuple[str, ...], out: Path | None, sweep: bool, grading: dict[str, Any], as_json: bool
) -> None:
    """Write one HTML file that works offline, for the latest run or for those named.

    No audited model is called, whichever grader is chosen.
    """
    from moored.ledger.database import Ledger
    from moored.pages.terminal import show
    from moored.runs.reading import report_runs

    with Ledger.open_existing() as ledger:
        with rescoring(grading, sweep=sweep) as chosen:
            path, runs, results = report_runs(ledger, references, out, chosen)
        if as_json:
            figures = results.to_dict() if results else {}
            print_json({**figures, "runs": [run.id for run in runs], "report": str(path)})
        else:
            show(*(results.summary() if results else []), f"Report: {path}")
