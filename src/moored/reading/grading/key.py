"""Prepares a question's gold answers once, sorted by type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase

from moored.errors import InputError
from moored.reading.cleaning import plain_text
from moored.reading.grading.choice import lone_letter, options_in
from moored.reading.grading.dates import Date, parse_date
from moored.reading.grading.phrases import Phrase, prepare_phrase
from moored.reading.grading.quantities import Quantity, parse_quantity
from moored.reading.grading.verdict import Kind
from moored.reading.grading.words import AskedQuestion, normalised, read_question
from moored.reading.grading.yes_no import side_of

Gold = str | float | bool | Sequence[str | float | bool]


@dataclass(frozen=True, slots=True)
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
    if choices:
        raise InputError(
            f"The gold answer {aliases[0][:80]!r} is not among the {len(choices)} choices. "
            "Give an option's letter or its exact text."
        )
    kinds: list[Kind] = []
    sides, numbers, dates, phrases = [], [], [], []
    for alias in aliases:
        date = parse_date(alias, question)
        if _letter_of(alias, ()):
            kinds.append("choice")
        elif side := side_of(alias):
            kinds.append("yes_no")
            sides.append(side)
        elif date and (date.month or re.search(r"^when\b|\b(?:year|date)\b", question.asked, re.IGNORECASE)):
            kinds.append("date")
            dates.append(date)
        elif number := parse_quantity(re.sub(r"^(?:over|up to|estimated at|some) ", "", alias)):
            kinds.append("number")
            numbers.append(number)
        else:
            kinds.append("text")
            phrases.append(prepare_phrase(alias, question))
    return Key(
        kinds[0], aliases, question, (), letters, tuple(sides), tuple(numbers), tuple(dates), tuple(phrases)
    )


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
