"""How hard the changed functions and the added prose are to read."""

import re
from importlib.util import find_spec

from moored.agents import paths
from moored.agents.change import Change

MIN_WORDS = 10


class UnavailableError(Exception):
    """The measure applies to this change, and could not be taken."""


def highest_complexity(change: Change) -> tuple[int, str] | None:
    """The cyclomatic complexity and name of the most complex changed function."""
    texts = change.new_texts(lambda path: paths.is_source(path) and paths.is_python(path))
    if not texts:
        return None
    _require("radon")
    from radon.complexity import cc_visit

    found = []
    for file in change.files:
        try:
            blocks = cc_visit(texts.get(file.path, ""))
        except (SyntaxError, ValueError, RecursionError):
            continue
        for block in blocks:
            if block.letter != "C" and any(block.lineno <= line <= block.endline for line in file.added):
                found.append((block.complexity, f"{block.name} in {file.path}"))
    return max(found, default=None)


def reading_grade(change: Change) -> float | None:
    """The school grade needed to read the added prose, by the automated readability index."""
    texts = change.new_texts(paths.is_prose)
    prose = " ".join(_prose(texts[file.path], file.added) for file in change.files if file.path in texts)
    words = prose.split()
    if len(words) < MIN_WORDS:
        return None
    # Shorter runs are abbreviations and numbers, not sentences.
    sentences = sum(len(part.split()) > 2 for part in re.split(r"[.!?]", prose))
    return 4.71 * sum(map(len, words)) / len(words) + 0.5 * len(words) / max(sentences, 1) - 21.43


def _prose(text: str, added: dict[int, str]) -> str:
    lines, in_code = [], False
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        elif number in added and not in_code and not line.startswith(("    ", "|", "#", "..", "<")):
            # List items often have no full stop, and would otherwise read as one long sentence.
            lines.append(re.sub(r"^\s*[-*+] ", ". ", re.sub(r"`[^`]*`|\(?https?://\S+", "", line)))
    return " ".join(lines)


def _require(package: str) -> None:
    if find_spec(package) is None:
        raise UnavailableError("not installed (in your clone of moored, run: pip install '.[checks]')")
