"""The default grader: reads the answer as the type of thing that the gold answer is."""

import re

from moored.reading.grading.choice import picked_letters
from moored.reading.grading.dates import offers_alternatives, picked_dates
from moored.reading.grading.formulas import given_expression, given_formula, is_equal
from moored.reading.grading.key import Key
from moored.reading.grading.notation import (
    gives_brackets,
    gives_clock,
    gives_signed,
    is_reordered,
    order_matters,
    picked_signed,
)
from moored.reading.grading.number import picked_numbers
from moored.reading.grading.reply import ParsedReply
from moored.reading.grading.rivals import opens_with_rival
from moored.reading.grading.text import gives_phrase
from moored.reading.grading.verdict import Grade
from moored.reading.grading.yes_no import picked_sides

_OPPOSITE_BOUNDS = {"over": "under|below|up to|at most", "up": "over|above|at least"}


def grade_typed(reply: ParsedReply, key: Key) -> Grade:
    if found := typed_answer(reply, key):
        return found
    # Rambling may hide a pick that we failed to read. Any other reply has had its chance.
    is_closed = key.kind == "yes_no" or bool(key.options)
    is_outright = reply.marked is not None or len(reply.body.split()) <= 3 or "none of" in reply.body.lower()
    if (
        key.kind in ("number", "date")
        or key.kind == "text"
        or key.phrases
        or reply.says_it_does_not_know
        or (is_closed and is_outright)
    ):
        return Grade(False, reply.summary, key.kind)
    return Grade(None, None, key.kind)


def typed_answer(reply: ParsedReply, key: Key) -> Grade | None:
    """The grade if the reply gives a gold phrase, or any answer of the gold's type."""
    grades = [found for read in _READERS if (found := read(reply, key))]
    return next((found for found in grades if found.correct), grades[0] if grades else None)


def _choice(reply: ParsedReply, key: Key) -> Grade | None:
    if not key.letters:
        return None
    if (
        not key.options
        and len(reply.passage) < 40
        and any(s[1:] != ("", "") for s in picked_signed(reply, key.question))
    ):
        return Grade(False, reply.summary, key.kind)  # 'A+' and 'A minor' are not 'A'
    picked = picked_letters(reply, key.options, key.question.asked)
    if not picked:
        return None
    if key.needs_every_letter:
        is_right = set(picked) == set(key.letters) and " or " not in reply.summary
        return Grade(is_right, ", ".join(picked), key.kind)
    return Grade(set(picked) <= set(key.letters), " or ".join(picked), key.kind)


def _side(reply: ParsedReply, key: Key) -> Grade | None:
    picked = picked_sides(reply, key.question) if key.sides else []
    return Grade(set(picked) <= set(key.sides), " or ".join(picked), key.kind) if picked else None


def _number(reply: ParsedReply, key: Key) -> Grade | None:
    if not key.numbers:
        return None
    if expression := given_expression(reply):
        is_echo = "".join(expression.split()) in "".join(key.question.text.split())
        verdict = not is_echo and is_equal(expression, [gold.exactly for gold in key.numbers])
        return Grade(verdict, None if verdict is None else expression, key.kind)
    picked = picked_numbers(reply, key.question, key.numbers[0])
    if not picked:
        return None
    correct = all(any(number.equals(gold) for gold in key.numbers) for number in picked)
    if correct and (opposite := _OPPOSITE_BOUNDS.get(key.aliases[0].partition(" ")[0])):
        correct = not re.search(
            rf"\b(?:{opposite}) {re.escape(picked[0].text)}", reply.passage, re.IGNORECASE
        )
    return Grade(correct, " or ".join(n.text for n in sorted(picked, key=lambda n: n.start)), key.kind)


def _date(reply: ParsedReply, key: Key) -> Grade | None:
    picked = picked_dates(reply, key.question) if key.dates else []
    if not picked:
        return None
    if offers_alternatives(picked, reply):
        return Grade(False, reply.summary, key.kind)
    right = [date for date in picked if any(date.answers(gold, key.question) for gold in key.dates)]
    return Grade(bool(right), (right or picked)[0].text, key.kind)


def _phrase(reply: ParsedReply, key: Key) -> Grade | None:
    if not key.phrases or not gives_phrase(reply, key.phrases, key.question):
        return None
    if not reply.marked and opens_with_rival(reply.body, key):
        return None
    if all(is_reordered(reply.passage, alias) for alias in key.aliases):
        matters = order_matters(key.aliases[0], key.question)
        return Grade(None, None, key.kind) if matters is None else Grade(not matters, reply.summary, key.kind)
    return Grade(True, reply.summary, key.kind)


def _formula(reply: ParsedReply, key: Key) -> Grade | None:
    formula = given_formula(reply, key.question.text) if key.formulas else None
    if not formula:
        return None
    verdict = is_equal(formula, key.formulas)
    return Grade(verdict, None if verdict is None else formula, key.kind)


def _notation(reply: ParsedReply, key: Key) -> Grade | None:
    is_right = (
        (key.signed and gives_signed(reply, key.signed, key.question))
        or (key.signed and reply.summary.lower() in map(str.lower, key.aliases))  # 'a flat' may be a home
        or (key.clocks and gives_clock(reply, key.clocks, key.question))
        or (key.brackets and gives_brackets(reply, key.brackets))
    )
    return Grade(True, reply.summary, key.kind) if is_right else None


_READERS = (_choice, _side, _number, _date, _phrase, _formula, _notation)
