"""The HTML report on stored runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from moored.conversation.progress import Progress
from moored.conversation.stored import StoredRuns
from moored.errors import MooredError
from moored.ledger.runs import Run
from moored.project import report_path

if TYPE_CHECKING:
    from moored.pages.page import Section


def write_report(path: Path, title: str, runs: Sequence[Run], sections: "Sequence[Section]") -> None:
    from moored.pages.page import write_page

    subtitle = " · ".join(f"{run.id}, started {run.started[:16].replace('T', ' ')} UTC" for run in runs)
    write_page(path, title, subtitle, sections)


def report_after_run(title: str, run: Run, stored: StoredRuns, progress: Progress) -> Path | None:
    """The report that ends every run. Failing to write it must not cost the user the figures."""
    path = report_path(run.id)
    try:
        write_report(path, title, [run], stored.sections())
    except Exception as error:
        cause = str(error) if isinstance(error, MooredError) else repr(error)
        progress.notice(f"The report was not written: {cause} `moored report {run.id}` tries again.")
        return None
    return path
