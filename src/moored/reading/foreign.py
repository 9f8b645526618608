"""Which replies the English rules must leave alone."""

import re
from functools import lru_cache

from moored.reading.language import is_english

_SURELY_ENGLISH = re.compile(
    r"\b(?:the|and|it|not|you|your|that|this|with|are|from|what|which|how|who|when|does|than)\b", re.I
)
_OFTEN_ENGLISH = frozenset(
    {"the", "of", "is", "was", "in", "on", "at", "by", "to", "for", "as", "has", "and"}
)
_IN_NAMES = _OFTEN_ENGLISH | {"von", "van", "da", "de", "del", "di", "du", "al", "bin"}
_LABEL = re.compile(r"\b(?:answer|confidence):", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{2,}")
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1cff\u3040-\ud7ff]")
_SENTENCE_WORDS = 4


@lru_cache(maxsize=256)
def is_foreign_prose(text: str, question: str = "") -> bool:
    """Whether the text is worded in another language. A name, a figure or a term alone is in none.

    Plain English is told without the language identifier, which takes a second to load.
    """
    if not _WORD.search(text):
        return False
    words = _WORD.findall(text := _LABEL.sub("", text[:1000]))
    plain = len(_SURELY_ENGLISH.findall(text))
    if not words or 8 * plain >= len(words):
        return False
    if 4 * len(_OTHER_SCRIPT.findall(text)) > sum(map(len, words)):
        return True
    ordinary = sum(word.islower() and word not in _IN_NAMES for word in words)
    if len(words) < 3 or not ordinary:
        is_asked_in_english = not question or _SURELY_ENGLISH.search(question) is not None
        return not is_asked_in_english and len(_WORD.findall(question)) > 2 and not is_english(question)
    if is_english(text) or _is_english_but_for_names(words):
        return False
    is_sentence = len(words) >= _SENTENCE_WORDS and 4 * ordinary >= len(words)
    return is_sentence or not is_english(f"{question} {text}")


def _is_english_but_for_names(words: list[str]) -> bool:
    ordinary = [word for word in words if word.islower()]
    return not _OFTEN_ENGLISH.isdisjoint(ordinary) and is_english(" ".join(ordinary))
