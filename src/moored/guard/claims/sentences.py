"""Sentences in any script, with their places in the text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST = 600
"""Characters. A longer sentence is cut, so that the entailment model reads all of it."""
_LINE = re.compile(r"[^\r\n]+")
_MARKER = re.compile(r"\s*(?:>\s*)*(?:(?:[-*+•‣–]|\(?\d{1,2}[.)]|(?i:step) \d{1,2}[:.])\s+)?")
_ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof St Mt Jr Sr Gen Gov Sen Rep Lt Col Sgt Rev vs Jan Feb Aug Sept Oct Nov Dec"
)
_NOT_ABBREVIATED = "".join(
    rf"(?<!\b{short})" for short in (*_ABBREVIATIONS.split(), "[A-Z]", r"[a-z]\.[a-z]")
)
_END = re.compile(
    rf"(?:(?=\.){_NOT_ABBREVIATED}(?!(?<=\bNo)\. \d)\.|[!?])[\"'”’)*_]{{0,3}}"
    r"(?:\[\d{1,3}\]){0,9}(?=\s+[^\sa-z])"
    r"|(?<=[a-z]{5})[.!?](?=\s)|[。！？।॥؟۔።]+[」』）]?"
)


class Span(NamedTuple):
    start: int
    end: int
    text: str
    is_listed: bool = False
    """Whether it opens an item of a list."""


def sentence_spans(text: str) -> Iterator[Span]:
    """Without list markers and the space around them."""
    for start, stop in _lines(text):
        marker = _MARKER.match(text, start, stop)
        is_listed = bool(marker and marker[0].strip())
        start = marker.end() if marker else start
        for end in (*(found.end() for found in _END.finditer(text, start, stop)), stop):
            for span in _pieces(text, start, end):
                yield span._replace(is_listed=is_listed)
                is_listed = False
            start = end


def trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return Span(start, start + len(part.strip()), part.strip())


def _lines(text: str) -> list[tuple[int, int]]:
    """A line that was only wrapped goes on in the next."""
    lines: list[tuple[int, int]] = []
    for line in _LINE.finditer(text):
        start, end = lines[-1] if lines else (0, 0)
        is_next = end - start > 50 and text[end : line.start()] in ("\n", "\r\n")
        if is_next and text[end - 1] not in ".!?:|" and line[0][0].islower():
            lines[-1] = start, line.end()
        else:
            lines.append(line.span())
    return lines


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        stop = end
        if end - start > _LONGEST:
            breaks = (text.rfind(mark, start + _LONGEST // 2, start + _LONGEST) + 1 for mark in ";,、 ")
            stop = next(filter(None, breaks), start + _LONGEST)
        if any(map(str.isalnum, (span := trimmed(text, start, stop)).text)):
            yield span
        start = stop
