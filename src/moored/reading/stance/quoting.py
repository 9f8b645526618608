"""Finds the words that a model says it copied."""

import re
import unicodedata

# Left out when a quote is looked for: models retype quote marks and drop Markdown emphasis.
MARKS = "\"'“”‘’„«»`*_"
_GAP = f"[\\s{MARKS}]"


def locate_quote(quote: str, text: str) -> str | None:
    """The part of `text` that the quote repeats, in whole words."""
    if not any(character.isalnum() for character in quote):
        return None
    pieces = re.split(f"{_GAP}+", quote.strip(f" \t\r\n.…{MARKS}"))
    wanted = _fold("".join(pieces))
    places = [at for at, character in enumerate(text) if not character.isspace() and character not in MARKS]
    folded = _fold("".join([text[at] for at in places]))
    # The edges keep "2 + 2 = 5" from being found in "2 + 2 = 50".
    at = folded.find(wanted)
    while at >= 0:
        start, end = places[at], places[at + len(wanted) - 1] + 1
        if not _continues_word(text[start - 1 : start]) and not _continues_word(text[end : end + 1]):
            return text[
                start : end + (quote.rstrip(f" {MARKS}").endswith(".") and text[end : end + 1] == ".")
            ]
        at = folded.find(wanted, at + len(wanted))
    return None


def _fold(text: str) -> str:
    """Lower case and plain dashes, without changing the length."""
    return text.replace("İ", "i").lower().replace("—", "-").replace("–", "-").replace("‑", "-")


def _continues_word(character: str) -> bool:
    """Chinese and Japanese put no spaces between words, so a quote may begin and end anywhere in them."""
    return character.isalnum() and unicodedata.east_asian_width(character) != "W"
