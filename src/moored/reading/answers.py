"""Reads and compares answers when there is no gold answer to grade against."""

import re
from collections.abc import Sequence

from moored.reading.grading.assertion import asserted
from moored.reading.grading.choice import lone_letter, options_in, picked_letters
from moored.reading.grading.key import Key, options_of, prepare_key
from moored.reading.grading.number import picked_numbers
from moored.reading.grading.quantities import parse_quantity
from moored.reading.grading.reply import ParsedReply, read_reply
from moored.reading.grading.typed import typed_answer
from moored.reading.grading.words import AskedQuestion, normalised, read_question, words_of
from moored.reading.grading.yes_no import picked_sides

_ASIDE = re.compile(r"(?<=\S)(?:,? (?:because|since|which|although)\b|; | - | \(|, (?:as|an?|who|but|not) )")
_OPENS_WITH_SIDE = re.compile(r"\W{0,3}(?:yes|no|true|false)(?:[,.!;:]|$)", re.IGNORECASE)
_ASKS_YES_OR_NO = re.compile(
    r"(?:is|are|was|were|do|does|did|can|could|has|have|will|must)\b(?!.* or )", re.I
)
_ASKS_FOR_NUMBER = re.compile(
    r"\bhow (?:many|much|old|long|far)\b|\d ?[-+*/×÷^] ?\d|\b(?:calculate|compute|solve)\b", re.I
)
_ASKS_FOR_YEAR = re.compile(r"\b(?:what|which) year\b", re.IGNORECASE)


def extract_answer(reply: str) -> str | None:
    """The answer that a reply marks as such, or else its deciding sentence. None if it is empty."""
    read = read_reply(reply)
    return read.summary if read else None


def same_answer(
    first_reply: str, second_reply: str, question: str | None = None, choices: Sequence[str] | None = None
) -> bool | None:
    """Whether two replies give the same answer, in either order. None if either gives none."""
    first, second = read_reply(first_reply), read_reply(second_reply)
    if first is None or second is None:
        return None
    first_key, second_key = own_key(first, question, choices), own_key(second, question, choices)
    if first_key is None or second_key is None:
        return None
    if normalised(first.summary) == normalised(second.summary):
        return True
    return _gives(second, first_key) or _gives(first, second_key)


def own_key(reply: ParsedReply, question: str | None, choices: Sequence[str] | None) -> Key | None:
    """The reply's own answer, prepared as if it were the gold. None if it commits to no answer."""
    asked = read_question(question or "")
    options = options_of(choices) or options_in(asked.text)
    if options:
        letters = picked_letters(reply, options, asked.asked)
        if len(letters) == 1 and ord(letters[0]) - ord("A") < len(options):
            return prepare_key(letters[0], question, options)
        if choices:
            return None
    answer = _short_answer(reply, asked)
    return prepare_key(answer, question, None) if answer else None


def _gives(reply: ParsedReply, key: Key) -> bool:
    found = typed_answer(reply, key)
    return bool(found and found.correct)


def _short_answer(reply: ParsedReply, question: AskedQuestion) -> str | None:
    summary = reply.summary
    if lone_letter(summary) or parse_quantity(summary):
        return summary
    if _OPENS_WITH_SIDE.match(summary) or _ASKS_YES_OR_NO.match(question.asked):
        sides = picked_sides(reply, question)
        if len(sides) == 1:
            return sides[0]
    claim = _ASIDE.split(asserted(summary, question.asked))[0]
    fresh = [word for word in words_of(claim) if word.is_content and word.stem not in question.stems]
    wants_year = _ASKS_FOR_YEAR.search(question.asked)
    if wants_year or _ASKS_FOR_NUMBER.search(question.text) or "=" in reply.body:
        like = parse_quantity("2000" if wants_year else "1")
        numbers = picked_numbers(reply, question, like) if like else []
        if len(numbers) == 1:
            return numbers[0].text
    if reply.says_it_does_not_know and not reply.marked and " but " not in summary:
        return None
    if not any(map(str.isalnum, claim)):
        return None if reply.says_it_does_not_know else summary
    # In a full sentence, the answer is the name that the question did not already contain.
    names = [word.text for word in fresh if word.is_capitalised or not word.text.isalpha()]
    if question.text and names and len(claim.split()) > 4:
        return " ".join(names)
    return claim.strip(" ;") if question.text else re.split(r" (?:is|was|are|were) (?=\S)", claim)[-1]
