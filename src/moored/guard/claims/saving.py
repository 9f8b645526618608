"""Writes the results of `moored check`: its report, and the file that `--out` names."""

import json
from pathlib import Path

from moored.conversation.progress import Progress
from moored.errors import InputError, MooredError
from moored.files.arguments import check_target
from moored.files.writing import write_text
from moored.guard.claims.check import CheckedLog
from moored.guard.setup import digest
from moored.guard.views.check_page import write_check_report
from moored.pages.export import write_rows
from moored.project import report_path

_ENDINGS = (".jsonl", ".json", ".csv", ".html")


def check_destination(out: Path | None, source: Path) -> None:
    if out is None:
        return
    check_target(out, source)
    if out.suffix.lower() not in _ENDINGS:
        raise InputError(f"The name {out} does not tell the format. End it in one of {', '.join(_ENDINGS)}.")


def save_check(log: CheckedLog, source: Path, out: Path | None, progress: Progress) -> Path | None:
    """Returns the report's place."""
    ending = out.suffix.lower() if out else None
    if out and ending == ".html":
        write_check_report(out, log, source.name)
        return out
    if out and ending == ".json":
        write_text(out, json.dumps(log.to_dict(), indent=2) + "\n")
    elif out and ending == ".csv":
        # A cell holds no list, so a spreadsheet gets the doubtful claims as lines of text.
        flat = (
            {name: value for name, value in record.items() if not isinstance(value, list)}
            | {"claims": len(found.claims), "doubtful": "\n".join(claim.text for claim in found.doubtful)}
            for record, (_, found) in zip(log.records(), log.rows, strict=True)
        )
        write_rows(out, "csv", flat)
    elif out:
        write_rows(out, "jsonl", log.records())
    report = report_path(f"check-{digest(str(source.resolve()))[:8]}")
    try:
        write_check_report(report, log, source.name)
    except MooredError as error:
        progress.notice(f"The report was not written: {error}")
        return None
    return report
