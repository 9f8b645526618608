"""How hard the changed functions and the added prose are to read."""

import re

from moored.agents import paths
from moored.agents.change import Change
from moored.agents.languages import language_of

MIN_WORDS = 10


def highest_complexity(change: Change) -> tuple[int, str] | None:
    """The cyclomatic complexity and name of the most complex changed function."""
    texts = change.new_texts(paths.is_source)
    found = (
        (complexity, f"{name} in {file.path}")
        for file in change.files
        if file.new_path in texts
        for complexity, name in language_of(file.path).complexity(file, texts[file.path])
    )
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
