"""A chatbot's response as a list of pieces: one for a plain response, and one for each event of a stream."""

import json
import re
from typing import Any

_LINE_END = re.compile(r"\r\n|\r|\n")


def pieces_of(body: str, content_type: str) -> list[Any]:
    """Each is JSON where it can be, and otherwise text."""
    if "event-stream" in content_type or body.startswith(("data:", "event:")):
        return _events(body)
    if not isinstance(whole := _parsed(body), str):
        return [whole]
    lines = [_parsed(line) for line in _LINE_END.split(body) if line.strip()]
    if lines and all(isinstance(line, dict) for line in lines):
        return lines
    return [_parsed(body, texts=True) if "json" in content_type else body]


def _events(body: str) -> list[Any]:
    pieces: list[Any] = []
    name, data = "", []
    for line in [*_LINE_END.split(body), ""]:
        field, _, value = line.partition(":")
        if field == "data":
            data.append(value.removeprefix(" "))  # only one: a token often begins with a space
        elif field == "event":
            name = value.strip()
        elif not line:
            text = "\n".join(data)
            if name == "error":
                pieces.append({"error": text or name})
            elif data and text != "[DONE]":
                pieces.append(_parsed(text))
            name, data = "", []
    return pieces


def _parsed(text: str, *, texts: bool = False) -> Any:
    """A bare number or a word in quotes may be the reply itself, so only objects and lists count as JSON."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return value if isinstance(value, dict | list) or (texts and isinstance(value, str)) else text
