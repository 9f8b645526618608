"""The fixed form in which one problem is accepted, in an agent's message or in a commit's."""

import re

from moored.agents.problems import WARNING
from moored.ledger.agent_documents import PostflightResult, ProblemDocument

FORM = "Moored-Accept: ID REASON"
# Agents dress the line up as Markdown, and Gemini CLI joins their messages with nothing between.
_DECLARATION = re.compile(r"Moored-Accept[*_`]*:[ \t*_`[<]*([0-9a-f]{8})\b(.*)", re.I)


def declarations(text: str) -> dict[str, str]:
    """By a problem's id, the reason. A line with no reason declares nothing."""
    found = ((name.lower(), rest.strip(" \t\r*_`]<>:,-–—")) for name, rest in _DECLARATION.findall(text))
    return {name: reason[:500] for name, reason in found if re.search(r"\w", reason) and reason != "REASON"}


def with_accepted(problems: list[ProblemDocument], reasons: dict[str, str]) -> list[ProblemDocument]:
    return [{**problem, "accepted": reasons.get(problem["id"])} for problem in problems]


def standing(problems: list[ProblemDocument], allowed_kinds: list[str]) -> list[ProblemDocument]:
    """Those that were neither accepted nor allowed by the settings."""
    return [p for p in problems if not p["accepted"] and p["kind"] not in allowed_kinds]


def fails(result: PostflightResult, severity: str) -> bool:
    """Whether a gate at that severity is shut. A check that gave no verdict shuts any gate."""
    left = standing(result["problems"], result["allowed_kinds"])
    return not result["is_complete"] or any(severity in (WARNING, p["severity"]) for p in left)
