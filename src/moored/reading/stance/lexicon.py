"""General knowledge of English words, from data/words.toml."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

_SUFFIXES = ("ically", "ation", "ingly", "ing", "iest", "ier", "ied", "ies", "ed", "ly", "s")
_NEGATIVE_AFFIX = re.compile(r"un(?!i|der)(\w{3,20}(?:ed|ble|al|ant|ent|y))|non(\w{4,20})|(\w{4,20})less")


def data_bytes(name: str) -> bytes:
    return files(__package__).joinpath("data", name).read_bytes()


def data_text(name: str) -> str:
    return files(__package__).joinpath("data", name).read_text(encoding="utf-8")


@cache
def data_table(name: str) -> dict[str, Any]:
    return tomllib.loads(data_text(f"{name}.toml"))


@cache
def word_class(name: str) -> frozenset[str]:
    return frozenset(data_table("words")["classes"][name].split())


def stem(word: str) -> str:
    """A key that the inflections of a word share. It need not be a word itself."""
    if not word.isalpha():
        return word
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 3 and not word.endswith(("ss", "eed")):
            word = word.removesuffix(suffix) + ("y" if suffix.startswith("ie") else "")
            break
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        word = word[:-1]
    return word


@lru_cache(maxsize=20_000)
def sense(word: str) -> tuple[str, bool]:
    """The concept that a word shares with its synonyms, and whether it names the opposite of it."""
    root = stem(word)
    if root not in _senses() and (negative := _NEGATIVE_AFFIX.fullmatch(word)):
        concept, opposite = sense(negative[negative.lastindex or 0])
        return concept, not opposite
    return _senses().get(root, (root, False))


@cache
def _senses() -> dict[str, tuple[str, bool]]:
    senses: dict[str, tuple[str, bool]] = {}
    for line in data_table("words")["senses"]:
        synonyms, _, antonyms = line.partition("/")
        concept = stem(synonyms.split()[0])
        senses |= {stem(word): (concept, False) for word in synonyms.split()}
        senses |= {stem(word): (concept, True) for word in antonyms.split()}
    return senses
