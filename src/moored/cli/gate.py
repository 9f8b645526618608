"""`moored gate`."""

from pathlib import Path
from typing import Any

import click

from moored.cli.output import json_option, print_json
from moored.cli.rescoring_options import rescoring, rescoring_options


@click.command("gate")
@click.argument("arguments", nargs=-1, metavar="[RUN] [CONDITION...]")
@click.option(
    "--against",
    metavar="RUN_OR_EXPORT",
    help="Also fail when a figure is clearly worse than in this baseline.",
)
@click.option("--margin", metavar="SHARE", help="How much worse a figure may be and pass. [default: 0.02]")
@click.option("--model", "models", multiple=True, metavar="MODEL", help="Test only this one. [default: all]")
@click.option("--bound", is_flag=True, help="Test the unfavourable end of the 95% interval, not the value.")
@click.option(
    "--min-usable",
    default=0.8,
    show_default=True,
    metavar="SHARE",
    help="Fail when a smaller share of the replies behind a figure was usable.",
)
@click.option(
    "--min-n", default=5, show_default=True, metavar="N", help="Fail when fewer replies are behind a figure."
)
@click.option("--junit", type=Path, metavar="FILE", help="Also write JUnit XML.")
@click.option("--markdown", type=Path, metavar="FILE", help="Also write Markdown for a pull request.")
@rescoring_options
@json_option
def command(
    arguments: tuple[str, ...],
    models: tuple[str, ...],
    junit: Path | None,
    markdown: Path | None,
    grading: dict[str, Any],
    as_json: bool,
    **rules: Any,
) -> None:
    """Exit 1 unless every model meets every condition, such as 'ece<0.15' or 'accuracy>=80%'.

    Quote each condition, or the shell takes < and > for itself. A metric is a dotted name, such as
    calibration.ece, or an ending that only one name has. An unknown one gets the list.

    --against takes an earlier run, or a file that `moored export` wrote, and needs no condition.
    """
    from moored.files.arguments import check_target
    from moored.files.writing import write_text
    from moored.pages.terminal import show
    from moored.runs.gate import Rules, gate_run
    from moored.runs.views import gate as views

    files = [(path, view) for path, view in ((junit, views.junit_xml), (markdown, views.markdown)) if path]
    for path, _ in files:
        check_target(path, Path(rules["against"] or ""))
    with rescoring(grading) as chosen:
        gate = gate_run(arguments, models, Rules(**rules), chosen)
    for path, view in files:
        write_text(path, view(gate))
    if as_json:
        print_json(gate.to_dict())
    else:
        show(*views.gate_summary(gate))
    if not gate.passed:
        raise click.exceptions.Exit(1)
