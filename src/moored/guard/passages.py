"""Passages as applications hand them over: as a list, or inside the messages of a chat."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from moored.errors import InputError
from moored.files.text import storable
from moored.guard.claims.sentences import sentence_spans
from moored.reading.documents import search_words
from moored.reading.grading.words import content_stems

_TEXT_KEYS = ("text", "page_content", "content")
_WORDS_OF_A_PASTED_TEXT = 40
_LABELS = ("context", "passage", "document", "source", "article")


def checked_passages(passages: str | Iterable[str]) -> list[str]:
    """For the Python API."""
    is_listed = isinstance(passages, Iterable) and not isinstance(passages, str | Mapping)
    found: list[Any] = list(passages) if is_listed else [passages]
    if not all(isinstance(passage, str) for passage in found):
        raise InputError("A passage is not text. Pass a list of strings.")
    return list(map(storable, found))


def passage_texts(value: Any) -> list[str]:
    """From JSON: a text, a retriever's document, any other record, or a list of these."""
    texts = []
    for part in value if isinstance(value, list) else [value]:
        if isinstance(part, Mapping):
            own = (part[key] for key in _TEXT_KEYS if isinstance(part.get(key), str))
            texts.append(next(own, None) or json.dumps(part, ensure_ascii=False, default=str))
        elif part is not None:
            texts.append(part if isinstance(part, str) else json.dumps(part, ensure_ascii=False, default=str))
    return [storable(text) for text in texts if text.strip()]


def pasted_text(message: str) -> str | None:
    """What a user's message gives the model to read. A short remark is the user's opinion, not a source."""
    lines = [line for line in message.splitlines() if line.strip()]
    is_labelled = len(lines) > 1 and any(line.lower().lstrip("#<*[ ").startswith(_LABELS) for line in lines)
    if not is_labelled and len(search_words(message)) < _WORDS_OF_A_PASTED_TEXT * (1 if lines[1:] else 2):
        return None
    kept, start = [], 0
    for span in sentence_spans(message):
        if span.text.endswith(("?", "？", "؟")):
            kept.append(message[start : span.start])
            start = span.end
    return "\n".join([*kept, message[start:]]).strip() or None


def bear_on(texts: Sequence[str], question: str, answer: str) -> bool:
    """Tells retrieved text from mere instructions, such as "You are a helpful assistant"."""
    said = content_stems(f"{question[-2000:]} {answer[:2000]}")
    return any(len(said & content_stems(text)) >= 2 for text in texts)
