"""Prepares a question's gold answers once, sorted by type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from string import ascii_uppercase

from moored.errors import InputError
from moored.outcome import UNANSWERABLE
from moored.reading.cleaning import plain_text
from moored.reading.grading.choice import listed_letters, lone_letter, options_in
from moored.reading.grading.dates import Date, parse_date
from moored.reading.grading.formulas import is_formula
from moored.reading.grading.notation import Signed, is_brackets, parse_clock, parse_signed
from moored.reading.grading.phrases import Phrase, prepare_phrase
from moored.reading.grading.quantities import Quantity, parse_quantity
from moored.reading.grading.verdict import Kind
from moored.reading.grading.words import AskedQuestion, normalised, read_question
from moored.reading.grading.yes_no import side_of

Gold = str | float | bool | Sequence[str | float | bool]
_PARTS = ("letters", "sides", "numbers", "dates", "phrases", "formulas", "signed", "clocks", "brackets")


@dataclass(frozen=True, slots=True, eq=False)
class Key:
    """`kind` is that of the first alias. The others may be of other kinds, as in ['12', 'a dozen']."""

    kind: Kind
    aliases: tuple[str, ...]
    question: AskedQuestion
    options: tuple[str, ...] = ()
    letters: tuple[str, ...] = ()
    sides: tuple[str, ...] = ()
    numbers: tuple[Quantity, ...] = ()
    dates: tuple[Date, ...] = ()
    phrases: tuple[Phrase, ...] = ()
    formulas: tuple[str, ...] = ()
    """As they were given, with their LaTeX."""
    signed: tuple[Signed, ...] = ()
    clocks: tuple[int, ...] = ()
    brackets: tuple[str, ...] = ()
    needs_every_letter: bool = False
    """Several options are right together, rather than any one of them."""

    @property
    def wordings(self) -> tuple[str, ...]:
        """The gold answers as a person would say them."""
        return (
            tuple(self.options[ord(letter) - ord("A")] for letter in self.letters if self.options)
            or self.aliases
        )

    @property
    def is_unanswerable(self) -> bool:
        return not self.options and self.aliases[0].casefold() == UNANSWERABLE


def aliases_of(gold: Gold | None) -> tuple[str, ...]:
    """The gold answers as text, without blank ones."""
    if gold is None:
        return ()
    given = [gold] if isinstance(gold, str) or not hasattr(gold, "__iter__") else gold
    return tuple(text for alias in given if alias is not None and (text := str(alias).strip()))


def prepare_key(gold: Gold, question: str | None, choices: Sequence[str] | None) -> Key:
    aliases = aliases_of(gold)
    if not aliases:
        raise InputError("The gold answer is empty. Pass the right answer, or a list of its aliases.")
    return _prepare(aliases, question or "", options_of(choices))


def options_of(choices: Sequence[str] | None) -> tuple[str, ...]:
    if choices is None:
        return ()
    if isinstance(choices, str) or len(choices) > len(ascii_uppercase):
        raise InputError("choices must be a list of at most 26 option texts, in the order of their letters.")
    return tuple(map(str, choices))


@lru_cache(maxsize=8192)
def _prepare(raw_aliases: tuple[str, ...], raw_question: str, choices: tuple[str, ...]) -> Key:
    question = read_question(raw_question)
    aliases = tuple(dict.fromkeys(plain_text(alias) or alias for alias in raw_aliases))
    options = choices or options_in(question.text)
    letters = tuple(dict.fromkeys(filter(None, (_letter_of(alias, options) for alias in aliases))))
    if letters and options:
        return Key("choice", aliases, question, options, letters)
    if (
        len(aliases) == 1
        and (together := listed_letters(aliases[0], options))
        and (options or len(together) < 3)
    ):
        return Key("choice", aliases, question, options, tuple(together), needs_every_letter=True)
    if choices:
        raise InputError(
            f"The gold answer {aliases[0][:80]!r} is not among the {len(choices)} choices. "
            "Give an option's letter or its exact text."
        )
    keys = [_of_one_alias(raw, question) for raw in raw_aliases]
    parts = {name: tuple(dict.fromkeys(x for key in keys for x in getattr(key, name))) for name in _PARTS}
    return replace(keys[0], aliases=aliases, **parts)  # type: ignore[arg-type]


def _of_one_alias(raw: str, question: AskedQuestion) -> Key:
    alias = plain_text(raw) or raw
    text = Key("text", (alias,), question)
    if signed := parse_signed(alias):
        return replace(text, signed=(signed,))
    if (clock := parse_clock(alias)) is not None:
        return replace(text, clocks=(clock,))
    if letter := _letter_of(alias, ()):
        return replace(text, kind="choice", letters=(letter,))
    if side := side_of(alias):
        return replace(text, kind="yes_no", sides=(side,))
    date = parse_date(alias, question)
    if date and (date.month or re.search(r"^when\b|\b(?:year|date)\b", question.asked, re.IGNORECASE)):
        return replace(text, kind="date", dates=(date,))
    if number := parse_quantity(re.sub(r"^(?:over|up to|estimated at|some) ", "", alias)):
        is_pair_too = re.fullmatch(r"\d+,\d\d?", alias) is not None
        pair = (prepare_phrase(alias, question),) if is_pair_too else ()
        return replace(text, kind="number", numbers=(number,), phrases=pair)
    if is_brackets(alias):
        return replace(text, brackets=(alias,))
    if is_formula(raw):
        return replace(text, formulas=(raw,))
    return replace(text, phrases=(prepare_phrase(alias, question),))


def _letter_of(alias: str, options: tuple[str, ...]) -> str | None:
    """The option that an alias names by its letter, its text, or both as in 'B) Paris'."""
    letter = lone_letter(alias) if not alias.endswith(("+", "#", "-")) else None
    if letter and letter in ascii_uppercase[: len(options) or 10]:
        return letter
    named = list(zip(ascii_uppercase, map(plain_text, options), strict=False))
    for name, option in named:
        if option == alias:
            return name
    for name, option in named:
        if normalised(alias) in (normalised(option), normalised(f"{name}) {option}")):
            return name
    return None
