"""The options of a multiple-choice question, and which of them an answer means."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

from moored.files.literals import literal
from moored.files.rows import Row, cell_text
from moored.files.text import excerpt
from moored.items.columns import Layout
from moored.items.lists import split_list

_MARK_AT_LINE_START = re.compile(r"^[ \t]*+(?:\(([A-Za-z])\)|([A-Za-z])[.):](?=\s))", re.MULTILINE)
_MARK_IN_LINE = re.compile(r"(?<!\S)(?:\(([A-Za-z])\)|([A-Za-z])[.):](?=\s))")
_LEAD_IN = re.compile(r"(?<![^\n.?!] )(?<!\S)(?:answer )?(?:options|choices):\Z", re.IGNORECASE)
_LABEL = re.compile(
    r"(?:(?:option|choice|answer):? )?[(\[]?(\w)(?:[.):\]]\s*+(.*))?", re.IGNORECASE | re.DOTALL
)


class Style(Enum):
    LABEL = "a label"
    TEXT = "an option's text"
    FROM_ZERO = "a position counted from 0"
    FROM_ONE = "a position counted from 1"


@dataclass(frozen=True, slots=True)
class Options:
    texts: tuple[str, ...]
    labels: tuple[str, ...] = ()
    """As the file gives them, if it does."""

    def readings(self, answer: str) -> dict[Style, int]:
        """The position that `answer` points to in each style that it can be read in."""
        found = {}
        if (labelled := self._by_label(answer)) is not None:
            found[Style.LABEL] = labelled
        plain = [_plain(text) for text in self.texts]
        if answer in self.texts or _plain(answer) in plain:
            found[Style.TEXT] = (
                self.texts.index(answer) if answer in self.texts else plain.index(_plain(answer))
            )
        index = re.fullmatch(r"([0-9]{1,2})(?:\.0)?", answer)
        if index and not any(label.isdecimal() for label in self.labels):
            positions = {Style.FROM_ZERO: int(index[1]), Style.FROM_ONE: int(index[1]) - 1}
            found |= {style: n for style, n in positions.items() if 0 <= n < len(self.texts)}
        return found

    def _by_label(self, answer: str) -> int | None:
        match = _LABEL.fullmatch(answer)
        for labels in (self.labels, tuple(ascii_uppercase[: len(self.texts)])):
            if match and match[1].upper() in labels:
                position = labels.index(match[1].upper())
                return position if not match[2] or _plain(match[2]) == _plain(self.texts[position]) else None
        return None


def listed_options(row: Row, layout: Layout) -> Options | None:
    """The options that have a column or columns of their own. A row with none is an open question."""
    pairs = [(label, row.text(column)) for label, column in layout.options]
    pairs = pairs or _pairs(literal(row.value(layout.choices)), row)
    while pairs and not pairs[-1][1]:
        pairs.pop()
    if not pairs:
        return None
    labels, texts = zip(*pairs, strict=True)
    if not all(texts):
        raise row.error(f"option {texts.index('') + 1} is empty. Fill it in, or move the later ones up.")
    if not 2 <= len(texts) <= len(ascii_uppercase):
        raise row.error(f"it needs 2 to 26 options and has {len(texts)}. Separate options with | or ;.")
    before, marked = split_options("\n".join(texts))
    if marked and not before and len(marked.texts) == len(texts):
        texts = marked.texts
    return Options(texts, tuple(label.upper() for label in labels))


def split_options(text: str) -> tuple[str, Options | None]:
    """The question without the lettered options that are written into it, and those options."""
    for pattern in (_MARK_AT_LINE_START, _MARK_IN_LINE):
        marks: list[re.Match[str]] = []
        for mark in pattern.finditer(text):
            position = ascii_uppercase.index((mark[1] or mark[2]).upper())
            if position == len(marks):
                marks.append(mark)
            elif position == 0 and (pattern is _MARK_AT_LINE_START or mark[0] == marks[0][0]):
                marks = [mark]  # the last list is the one to choose from
        if len(marks) < 2:
            continue
        last, _, after = text[marks[-1].end() :].strip().partition("\n")
        texts = [text[a.end() : b.start()] for a, b in pairwise(marks)] + [last]
        texts = [option.strip().rstrip(",;|").rstrip() for option in texts]
        if all(texts):
            stem = _LEAD_IN.sub("", text[: marks[0].start()].rstrip()).rstrip()
            return f"{stem}\n{after.strip().removesuffix('Answer:')}".strip(), Options(tuple(texts))
    return text, None


def usual_styles(readings: Sequence[dict[Style, int]]) -> set[Style]:
    """A file keeps to one style, so the whole file settles what one row leaves open."""
    counts = Counter(style for reading in readings for style in reading)
    styles = {style for style, count in counts.items() if count == max(counts.values())}
    if Style.FROM_ZERO in styles and counts[Style.FROM_ZERO] < len(readings):
        styles.discard(Style.FROM_ONE)  # a file that counts both ways has a fault, and must not pass
    return styles


def chosen_position(row: Row, answer: str, options: Options, styles: set[Style]) -> int:
    readings = options.readings(answer)
    fitting = {style: n for style, n in readings.items() if style in styles}
    fitting = fitting or {style: n for style, n in readings.items() if style in (Style.LABEL, Style.TEXT)}
    if not fitting:
        raise row.error(
            f"the answer {excerpt(answer)} is none of its {len(options.texts)} options. "
            f"Write a letter from A to {ascii_uppercase[len(options.texts) - 1]}, or the option's text."
        )
    if len(set(fitting.values())) > 1:
        meanings = " or ".join(f"{style.value} (option {ascii_uppercase[n]})" for style, n in fitting.items())
        raise row.error(
            f"the answer {excerpt(answer)} could be {meanings}, and no other row settles it. "
            "Write the answers as letters in brackets, such as (B)."
        )
    return next(iter(fitting.values()))


def are_several(answers: Sequence[str], options: Options, styles: set[Style]) -> bool:
    """Whether more than one option is marked as right, in a list or as in `AD` and `A, C`."""
    readings = [options.readings(answer) for answer in answers]
    if not readings[0] and re.fullmatch(r"[A-Z](?:[ ,;]*+[A-Z])+", answers[0]):
        letters = re.findall("[A-Z]", answers[0])
        return letters == sorted(set(letters)) and letters[-1] in ascii_uppercase[: len(options.texts)]
    meant = [set(found.values()) for found in readings if found.keys() & {*styles, Style.LABEL, Style.TEXT}]
    return bool(meant) and not set.intersection(*meant)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _pairs(value: Any, row: Row) -> list[tuple[str, str]]:
    """Labels and texts, from any of the shapes that a list of options takes."""
    if isinstance(value, dict) and isinstance(texts := value.get("text"), list):
        labels = value.get("label")
        labels = labels if isinstance(labels, list) and len(labels) == len(texts) else [""] * len(texts)
        return [(cell_text(label), cell_text(text)) for label, text in zip(labels, texts, strict=True)]
    if isinstance(value, dict):
        pairs = [(cell_text(label), cell_text(text)) for label, text in value.items()]
        if any(len(label) > 2 for label, _ in pairs):
            raise row.error('its options have unknown keys. Write them as {"A": "text"}, or as a list.')
        return sorted(pairs, key=lambda pair: (len(pair[0]), pair[0]))
    if isinstance(value, list):
        parts = (part if isinstance(part, dict) else {"text": part} for part in value)
        return [(cell_text(part.get("label")), cell_text(part.get("text", part))) for part in parts]
    text = cell_text(value)
    before, marked = split_options(text)
    if marked and not before:
        return [("", option) for option in marked.texts]
    if text[:2] in ('["', "['", '{"', "{'"):
        raise row.error('its list of options cannot be read. Write it as ["one", "two"].')
    options = split_list(text)
    if len(options) == 1:
        options = re.split(r"(?<!\d),|,(?!\d{3}\b)", options[0])  # not at the comma of 1,000
    return [("", option.strip()) for option in options]
