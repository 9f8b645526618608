"""`moored analyze`."""

from pathlib import Path

import click

from moored.cli.model_options import typed_command
from moored.cli.output import json_option, print_json, say
from moored.errors import InputError


@click.command("analyze")
@click.argument("file", type=Path)
@click.option(
    "--scale", type=float, metavar="TOP", help="Full confidence: 1, 10 or 100, say. [default: detected]"
)
@click.option("--confidence-column", metavar="NAME", help="The stated confidence.")
@click.option("--correct-column", metavar="NAME", help="Whether it was right: true/false, yes/no or 1/0.")
@click.option("--model-column", metavar="NAME", help="Which model answered.")
@click.option("--item-column", metavar="NAME", help="Which question: its rows count as one for intervals.")
@click.option("--domain-column", metavar="NAME", help="The question's subject.")
@click.option("--difficulty-column", metavar="NAME", help="The question's difficulty.")
@click.option("--out", type=Path, metavar="FILE", help="Where the report goes. [default: in .moored/reports]")
@json_option
def command(file: Path, scale: float | None, out: Path | None, as_json: bool, **flags: str | None) -> None:
    """Calibration figures and a report for a log with `confidence` and `correct` columns.

    FILE is CSV, TSV, XLSX, JSON, JSONL or Parquet; what `moored export` wrote; or a log of Inspect,
    lm-evaluation-harness or promptfoo.
    """
    from moored.auditing.analyze import load_log, write_log_report
    from moored.auditing.results import assess
    from moored.auditing.views.summary import log_summary
    from moored.files.arguments import check_target
    from moored.pages.terminal import show
    from moored.project import ensure_home, report_path

    if out:
        check_target(out, file)
    log = load_log(file, scale, {flag.removesuffix("_column"): name for flag, name in flags.items() if name})
    result = assess(log.models, log.notes)
    try:
        if out is None:
            ensure_home()
        path = out or report_path(f"analyze-{file.stem[:50]}")
        write_log_report(path, file.name, log, result, typed_command())
    except InputError as error:
        if out:
            raise
        say(f"The report was not written: {error}")
    if as_json:
        print_json(result.to_dict())
    else:
        show(*log_summary(result, file.name))
