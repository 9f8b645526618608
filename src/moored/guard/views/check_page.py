"""The report of a check: each answer, with its doubtful claims marked beside their evidence."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from moored.guard.claims.result import CheckedClaim, CheckResult
from moored.guard.views.terminal import check_sentences
from moored.pages.page import Section, write_page

if TYPE_CHECKING:
    from moored.guard.claims.check import CheckedLog

_MOST_ANSWERS = 1000


def write_check_report(path: Path, log: "CheckedLog", source: str) -> None:
    checked = log.checked
    unchecked = [(row, found) for row, found in log.rows if not found.claims]
    readers = dict.fromkeys(reader for _, found in checked for reader in found.readers)
    context = {
        "sentences": check_sentences(log),
        "warnings": log.warnings,
        "readers": ", ".join(readers),
        "total": len(checked),
        "answers": [
            (row, found, list(_stretches(row.response, found))) for row, found in checked[:_MOST_ANSWERS]
        ],
    }
    sections = [Section("guard-check", "Answers", "guard/check.html", context, style="guard/check.css")]
    if unchecked:
        listed = {"unchecked": unchecked[:_MOST_ANSWERS]}
        sections.append(Section("guard-unchecked", "Not checked", "guard/unchecked.html", listed))
    write_page(path, "Checked answers", source, sections)


def _stretches(answer: str, found: CheckResult) -> Iterator[tuple[str, CheckedClaim | None, int]]:
    """The answer in pieces, each with the doubtful claim that it is, and that claim's number."""
    end = 0
    for number, claim in enumerate(found.doubtful, start=1):
        yield answer[end : claim.start], None, 0
        yield claim.text, claim, number
        end = claim.end
    yield answer[end:], None, 0
