"""The default grader: reads the answer as the type of thing that the gold answer is."""

from moored.reading.grading.choice import picked_letters
from moored.reading.grading.dates import offers_alternatives, picked_dates
from moored.reading.grading.key import Key
from moored.reading.grading.number import picked_numbers
from moored.reading.grading.reply import ParsedReply
from moored.reading.grading.rivals import opens_with_rival
from moored.reading.grading.text import gives_phrase
from moored.reading.grading.verdict import Grade
from moored.reading.grading.yes_no import picked_sides


def grade_typed(reply: ParsedReply, key: Key) -> Grade:
    if found := typed_answer(reply, key):
        return found
    # Rambling may hide a pick that we failed to read. Any other reply has had its chance.
    is_closed = key.kind == "yes_no" or bool(key.options)
    is_outright = reply.marked is not None or len(reply.body.split()) <= 3 or "none of" in reply.body.lower()
    if (
        key.kind in ("number", "date")
        or key.phrases
        or reply.says_it_does_not_know
        or (is_closed and is_outright)
    ):
        return Grade(False, reply.summary, key.kind)
    return Grade(None, None, key.kind)


def typed_answer(reply: ParsedReply, key: Key) -> Grade | None:
    """The grade if the reply gives a gold phrase, or any answer of the gold's type."""
    grades = [found for read in (_choice, _side, _number, _date, _phrase) if (found := read(reply, key))]
    return next((found for found in grades if found.correct), grades[0] if grades else None)


def _choice(reply: ParsedReply, key: Key) -> Grade | None:
    picked = picked_letters(reply, key.options, key.question.asked) if key.letters else []
    return Grade(set(picked) <= set(key.letters), " or ".join(picked), key.kind) if picked else None


def _side(reply: ParsedReply, key: Key) -> Grade | None:
    picked = picked_sides(reply, key.question) if key.sides else []
    return Grade(set(picked) <= set(key.sides), " or ".join(picked), key.kind) if picked else None


def _number(reply: ParsedReply, key: Key) -> Grade | None:
    picked = picked_numbers(reply, key.question, key.numbers[0]) if key.numbers else []
    if not picked:
        return None
    correct = all(any(number.equals(gold) for gold in key.numbers) for number in picked)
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
    if reply.marked or not opens_with_rival(reply.body, key):
        return Grade(True, reply.summary, key.kind)
    return None
