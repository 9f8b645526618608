"""Reading stored runs: listing, reporting and exporting them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from moored.conversation.stored import Rescoring, StoredRuns
from moored.files.arguments import check_target
from moored.ledger.database import Ledger
from moored.ledger.runs import Run, list_runs
from moored.ledger.spending import expense, spending
from moored.pages.reports import write_report
from moored.project import report_path
from moored.runs.kinds import kind_of, named_run, results_of


def stored_runs() -> list[dict[str, Any]]:
    """Newest first."""
    with Ledger.open_or_empty() as ledger:
        return [_listed(ledger, run) for run in list_runs(ledger)]


def report_runs(
    ledger: Ledger, references: Sequence[str], out: Path | None, rescoring: Rescoring
) -> tuple[Path, list[Run], StoredRuns | None]:
    """Writes one report. The results come back too when there is just one run."""
    found = [named_run(ledger, reference) for reference in references or ["latest"]]
    runs = list({run.id: run for run in found}.values())
    name = runs[0].id + (f"-and-{len(runs) - 1}-more" if len(runs) > 1 else "")
    # A rescored report must not pass for the run's own.
    rescored = rescoring.grader or rescoring.judge or rescoring.threshold is not None
    path = out or report_path(f"{name}-rescored" if rescored else name)
    check_target(path)
    kinds = dict.fromkeys(run.kind for run in runs)
    results = [results_of(ledger, [run for run in runs if run.kind == kind], rescoring) for kind in kinds]
    title = " and ".join(dict.fromkeys(kind_of(run).title for run in runs)).capitalize()
    write_report(path, title, runs, [section for each in results for section in each.sections()])
    return path, runs, results[0] if len(runs) == 1 else None


def export_run(reference: str | None, out: Path, form: str | None, rescoring: Rescoring) -> tuple[Run, int]:
    """The run, and how many rows were written."""
    from moored.pages.export import format_of, write_rows

    form = form or format_of(out)
    check_target(out)
    with Ledger.open_existing() as ledger:
        run = named_run(ledger, reference)
        return run, write_rows(out, form, results_of(ledger, [run], rescoring).rows())


def _listed(ledger: Ledger, run: Run) -> dict[str, Any]:
    spent = expense(spending(ledger, run.id))
    report = report_path(run.id)
    return {
        "run": run.id,
        "kind": run.kind,
        "started": run.started,
        "finished": run.finished,
        "models": list(run.models),
        "calls": spent.calls,
        "cost": spent.cost,
        "command": run.command,
        "report": str(report) if report.exists() else None,
    }
