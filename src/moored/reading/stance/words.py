"""Text as plain words: lower case, contractions spelt out, numbers in digits, signs in words."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from moored.reading.stance.lexicon import data_table, word_class

_TOKEN = re.compile(
    r"""(?:(?<![\w)])(?<![\w)]\ )[-−](?=\d))?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:st|nd|rd|th)?
      | [^\W\d_]+(?:\d[^\W_]*|['’][^\W\d_]+)?
      | (?<=\d)\ ?\*\ ?(?=\d) | (?<=\d)\ [-−]\ (?=\d) | != | (?<=\s)--?(?=\s) | --
      | [+=×÷≠√%,;:()—–"“”]""",
    re.VERBOSE,
)
_LONGEST_REWRITE = 4


class ClauseWord(NamedTuple):
    text: str
    start: int
    end: int
    is_capitalised: bool = False
    is_name: bool = False  # Capitalised where grammar does not ask for it.

    @property
    def is_number(self) -> bool:
        return self.text.lstrip("-")[:1].isdigit()


def read_words(text: str, start: int = 0, end: int | None = None) -> list[ClauseWord]:
    """The words and inner punctuation of one sentence, each with its place in `text`."""
    words: list[ClauseWord] = []
    for token in _TOKEN.finditer(text, start, len(text) if end is None else end):
        is_capitalised = token[0][0].isupper() and token[0] != "I" and token[0][1:2] not in ("'", "’")
        is_name = is_capitalised and bool(words) and words[-1].text[0].isalnum()
        words += [ClauseWord(part, *token.span(), is_capitalised, is_name) for part in _spell_out(token[0])]
    return [word for word in _join_numbers(_rewrite(words)) if word.text not in word_class("fillers")]


def _spell_out(token: str) -> list[str]:
    spellings = data_table("words")["spellings"]
    token = token.lower().replace("’", "'").replace("−", "-")
    if token in spellings:
        return list(spellings[token].split())
    if token.lstrip("-")[:1].isdigit():
        return [token.replace(",", "").rstrip("stndrh").removesuffix(".00").removesuffix(".0")]
    if token.strip() == "*":
        return ["times"]
    if token.endswith("n't"):
        return [token[:-3] or "do", "not"]
    word, _, ending = token.partition("'")
    word = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c)) or word
    if ending == "s":
        return [word, "is"] if word in word_class("pronouns") else [word]
    return [word, spellings.get(f"'{ending}", ending)] if ending else [word]


@cache
def _rewrites() -> dict[tuple[str, ...], list[str]]:
    return {
        tuple(phrase.split()): plain.split()
        for plain, phrases in data_table("words")["rewrites"].items()
        for phrase in phrases.split("|")
    }


def _rewrite(words: list[ClauseWord]) -> Iterator[ClauseWord]:
    texts = tuple(word.text for word in words)
    at = 0
    while at < len(words):
        for size in range(min(_LONGEST_REWRITE, len(words) - at), 0, -1):
            plain = _rewrites().get(texts[at : at + size])
            if plain is not None:
                yield from (ClauseWord(text, words[at].start, words[at + size - 1].end) for text in plain)
                break
        else:
            yield words[at]
        at += size


def _join_numbers(words: Iterator[ClauseWord]) -> list[ClauseWord]:
    """Turns "two hundred six" into 206, and leaves "fifty-fifty" as two numbers."""
    values = data_table("words")["numbers"]
    joined: list[ClauseWord] = []
    for word in words:
        value = values.get(word.text)
        if value is None:
            joined.append(word)
            continue
        total = _combine(joined[-1].text, value) if joined else None
        start = word.start if total is None else joined.pop().start
        joined.append(ClauseWord(str(value if total is None else total), start, word.end))
    return joined


def _combine(before: str, value: int) -> int | None:
    if len(before) > 12 or not before.replace(".", "", 1).isdecimal():
        return None
    number = float(before)
    if value >= 100 and number < value:
        return round(number * value)
    return round(number + value) if number >= 20 and number % 10 ** len(str(value)) == 0 else None
