"""A postflight's result as Markdown, for a job's summary or a comment on a pull request."""

import re
from collections.abc import Iterator

from moored.agents.acceptance import FORM, standing
from moored.agents.problems import ERROR
from moored.agents.views.terminal import headline, totals
from moored.ledger.agent_documents import PostflightResult, ProblemDocument
from moored.pages.plain import printable

# GitHub cuts a comment at 65,536 characters.
SHOWN = 40
CELL_LENGTH = 350


def postflight_markdown(result: PostflightResult) -> str:
    left = standing(result["problems"], result["allowed_kinds"])
    groups = {
        "Errors": [problem for problem in left if problem["severity"] == ERROR],
        "Warnings": [problem for problem in left if problem["severity"] != ERROR],
        "Accepted": [problem for problem in result["problems"] if problem not in left],
    }
    blocks = [f"## moored: {headline(result)}", *totals(result)]
    for heading, problems in groups.items():
        if problems:
            blocks += [f"### {heading}", "\n".join(_table(problems, with_reason=heading == "Accepted"))]
    notes = [
        *(f"No evidence from {m['source']}: {m['reason']}" for m in result["missing"]),
        *result["warnings"],
    ]
    if notes:
        blocks += ["### Notes", "\n".join(f"- {_code(note)}" for note in notes[:SHOWN])]
    if left:
        blocks.append(f"To accept one finding, add the trailer `{FORM}` to a commit on this branch.")
    return "\n\n".join(blocks) + "\n"


def _table(problems: list[ProblemDocument], *, with_reason: bool) -> Iterator[str]:
    yield "| ID | Kind | Finding |" + (" Reason |" if with_reason else "")
    yield "|---|---|---|" + ("---|" if with_reason else "")
    for problem in problems[:SHOWN]:
        cells = [f"`{problem['id']}`", problem["kind"], _code(problem["detail"])]
        if with_reason:
            cells.append(_code(problem["accepted"]) if problem["accepted"] else "Allowed in the settings")
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    if problems[SHOWN:]:
        yield f"\nAnd {len(problems) - SHOWN} more."


def _code(text: str) -> str:
    """In a code span, a test's message can be no link, image, mention or HTML."""
    line = " ".join(printable(text).split())[:CELL_LENGTH].replace("\\|", "\\ |")
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"
