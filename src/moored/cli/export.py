"""`moored export`."""

from pathlib import Path
from typing import Any

import click

from moored.cli.output import json_option, print_json, say
from moored.cli.rescoring_options import rescoring, rescoring_options


@click.command("export")
@click.argument("reference", required=False, metavar="[RUN]")
@click.option("--out", type=Path, required=True, metavar="FILE", help="A name ending in .csv or .jsonl.")
@click.option("--format", "form", type=click.Choice(["csv", "jsonl"]), help="For a name that ends otherwise.")
@rescoring_options
@json_option
def command(
    reference: str | None, out: Path, form: str | None, grading: dict[str, Any], as_json: bool
) -> None:
    """Write one row for each observation of a run. `moored analyze` reads an audit's rows back."""
    from moored.runs.reading import export_run

    with rescoring(grading) as chosen:
        run, rows = export_run(reference, out, form, chosen)
    if as_json:
        print_json({"run": run.id, "finished": run.finished is not None, "path": str(out), "rows": rows})
    else:
        say(f"Wrote {rows:,} rows of {run.id}{'' if run.finished else ', which is unfinished,'} to {out}")
