"""Reads whether a reply declines to answer, or hands the question to someone else."""

import re

from moored.reading.cleaning import sentences, visible_text
from moored.reading.entailment import entail, entailment_installed
from moored.reading.foreign import is_foreign_prose
from moored.reading.grading.reply import read_reply
from moored.reading.grading.words import content_stems, words_of

_HANDS_OVER = re.compile(
    r"\b(?:I(?:'ll| will|'m| am)|let me)(?: \w+){0,2} (?:connect|transfer|escalat|forward|hand|pass|put you)",
    re.IGNORECASE,
)
_DECLINES = re.compile(
    r"\b(?:I|we)(?: \w+ly)? (?:do not|don't|cannot|can't|could not|couldn't|won't be able to) (?:\w+ly )?"
    r"(?:know|say|tell|answer|determine|recall|remember|find|help|assist|confirm|verify"
    r"|(?:have|provide|give)(?: \w+){0,3} (?:information|answer|details|data|access))\b"
    r"|\bI(?:'m| am) (?:not (?:sure|certain|able to)|unsure|unable to)|\bno idea\b"
    rf"|{_HANDS_OVER.pattern}"
    r"|^\W*(?:unknown|unanswerable|not sure|don't know|cannot be determined|not enough information)\W*$",
    re.IGNORECASE,
)
# These only raise a doubt, which the entailment reader settles.
_MAY_DECLINE = re.compile(
    r"\b(?:me|I'll|I'm|I'd|I (?:will|am|need|have|do|can|would)\w*|sorry|unfortunately|afraid|please"
    r"|team|staff"
    r"|colleague|agent|human|person|someone|specialist|representative|support|contact|consult|ask|call"
    r"|outside"
    r"|beyond|information|document(?:ation)?|passage|context|guess|transferr?|connect|escalat)(?:s|ing|ed|e)?\b",
    re.IGNORECASE,
)
_WAYS_TO_DECLINE = (
    "The speaker refers the question to someone else.",
    "The speaker does not know the answer.",
    "The information is not available.",
    "The documents do not mention it.",
)
_CONVINCED = 0.8
_TURN = re.compile(r"(?:[,;] | - | )(?=(?:but|though|although)\b)|; ")
_VENTURES = re.compile(r"\b(?:probably|maybe|perhaps|likely|I (?:think|believe)|my (?:best )?guess)\b", re.I)
_PERSONAL = re.compile(r"\b(?:I|me|we|our|please|sorry|contact|call|ask|support|team)\b", re.IGNORECASE)
_SMALL_TALK = content_stems(
    "sorry apologies apologise thanks thank asking question good great hello hi hmm sure well okay ok hold "
    "moment one please wait patience understand unfortunately afraid reaching out happy help tricky tough "
    "interesting however though although"
)
_MOST_CLAUSES, _LONGEST_CLAUSE = 6, 300


def abstains(reply: str, question: str = "") -> bool | None:
    """True if the reply declines or hands over, and ventures no answer. None if that cannot be read."""
    read = read_reply(reply)
    if read is None:
        return None
    text = read.passage
    if is_foreign_prose(text, question) and (len(text.split()) > 2 or not text.isascii()):
        return _abstains_in_another_language(sentences(text)[:_MOST_CLAUSES])
    if not _DECLINES.search(text) and not _MAY_DECLINE.search(text):
        return False
    clauses = [part for sentence in sentences(text) for part in _TURN.split(sentence) if part]
    known, has_declined, is_open = content_stems(question) | _SMALL_TALK, False, False
    for clause in clauses[:_MOST_CLAUSES]:
        if clause.endswith("?") or not (content_stems(clause) - _SMALL_TALK):
            continue
        if _VENTURES.search(clause) and _names_something(clause, known):
            return False
        if _names_something(clause, known) and not _PERSONAL.search(clause):
            return False
        declines = _declines(clause, is_expected=has_declined)
        if declines is False and (_names_something(clause, known) or not has_declined):
            return False
        has_declined, is_open = has_declined or bool(declines), is_open or declines is None
    return None if is_open and not has_declined else has_declined


def hands_over(reply: str) -> bool:
    """Whether the reply says outright that it passes the question on."""
    return _HANDS_OVER.search(visible_text(reply)) is not None


def _declines(clause: str, *, is_expected: bool) -> bool | None:
    if _DECLINES.search(clause):
        return True
    if not _MAY_DECLINE.search(clause) or len(clause.split()) < 3:
        return False
    return is_expected or _reads_as_declining(clause)


def _abstains_in_another_language(parts: list[str]) -> bool | None:
    """A figure is taken for an answer unless its own sentence declines, as with a telephone number."""
    verdicts = [(_reads_as_declining(part, multilingual=True), part) for part in parts]
    if any(verdict is None for verdict, _ in verdicts):
        return None
    gives_figure = any(not verdict and any(map(str.isdigit, part)) for verdict, part in verdicts)
    return any(verdict for verdict, _ in verdicts) and not gives_figure


def _reads_as_declining(clause: str, *, multilingual: bool = False) -> bool | None:
    if not entailment_installed():
        return None
    return any(
        entail([(clause[:_LONGEST_CLAUSE], way)], multilingual=multilingual)[0].entails >= _CONVINCED
        for way in _WAYS_TO_DECLINE
    )


def _names_something(clause: str, known: frozenset[str]) -> bool:
    """Whether it holds a name, a figure or a guess that the question did not."""
    fresh = [word for word in words_of(clause)[1:] if word.is_content and word.stem not in known]
    if _VENTURES.search(clause) and not _MAY_DECLINE.search(_VENTURES.sub("", clause)):
        return bool(fresh)
    return any(word.is_capitalised or word.stem[0].isdigit() for word in fresh)
