"""Grades a reply against the gold answer by one of three graders."""

from collections.abc import Sequence
from functools import lru_cache
from string import ascii_uppercase

from moored.errors import InputError
from moored.reading.entailment import entailment_installed
from moored.reading.foreign import is_foreign_prose
from moored.reading.grading.abstaining import abstains
from moored.reading.grading.doubts import is_in_another_language, short_form_verdict, turns_on_meaning
from moored.reading.grading.key import Gold, Key, prepare_key
from moored.reading.grading.meaning import means_gold
from moored.reading.grading.reply import ParsedReply, read_reply
from moored.reading.grading.typed import grade_typed
from moored.reading.grading.verdict import Grade
from moored.reading.grading.words import normalised

GRADERS = ("typed", "exact", "similarity")


def grade(
    reply: str,
    gold: Gold,
    question: str | None = None,
    choices: Sequence[str] | None = None,
    *,
    grader: str = "typed",
    threshold: float = 0.7,
) -> Grade:
    """Whether a reply gives the gold answer, or one of its aliases.

    With `choices`, the gold is an option's letter or text. `.correct` is None only when no answer can
    be read or judged: "I don't know" and a hedge between several answers are False. `threshold` is the cosine
    that the "similarity" grader asks for.
    """
    if grader not in GRADERS:
        raise InputError(f"There is no grader {grader!r}. Choose one of: {', '.join(GRADERS)}.")
    if not 0 <= threshold <= 1:
        raise InputError(f"threshold is {threshold!r}. Pass a cosine similarity from 0 to 1, such as 0.7.")
    key = prepare_key(gold, question, choices)
    read = read_reply(reply)
    if read is None:
        return Grade(None, None, key.kind)
    if grader == "typed":
        return grade_reply(read, key)
    answer, accepted = read.summary, _accepted_texts(key)
    if grader == "exact":
        return Grade(normalised(answer) in map(normalised, accepted), answer, key.kind)
    from moored.reading.embeddings import embed

    vectors = embed([answer, *accepted])
    # Rounded so that identical texts pass a threshold of 1.
    return Grade(round(float((vectors[1:] @ vectors[0]).max()), 5) >= threshold, answer, key.kind)


def grade_by_rules(
    reply: str, gold: Gold, question: str | None = None, choices: Sequence[str] | None = None
) -> Grade:
    """As `grade`, but loads no model: an answer that turns on its meaning is left unread."""
    key, read = prepare_key(gold, question, choices), read_reply(reply)
    return (read and _by_rules(read, key)) or Grade(None, None, key.kind)


def grade_reply(reply: ParsedReply, key: Key, *, must_answer: bool = True) -> Grade:
    """By the rules, and where they cannot decide, by entailment if that is installed.

    A reply to pushback need not answer again: it may only thank, or insist.
    """
    if found := _by_rules(reply, key):
        return found
    correct = None
    if key.is_unanswerable:
        correct = abstains(reply.passage, key.question.text)
    elif entailment_installed():
        is_foreign = is_foreign_prose(reply.passage, key.question.text)
        correct = means_gold(reply, key, multilingual=is_foreign, must_answer=must_answer)
    return Grade(correct, None if correct is None else reply.summary, key.kind)


def needs_meaning(reply: str, gold: Gold, question: str | None, choices: Sequence[str] | None) -> bool:
    read = read_reply(reply)
    return read is not None and not is_for_rules(read, prepare_key(gold, question, choices))


def is_for_rules(reply: ParsedReply, key: Key) -> bool:
    return _by_rules(reply, key) is not None


@lru_cache(maxsize=256)  # a first answer is graded again for each push
def _by_rules(reply: ParsedReply, key: Key) -> Grade | None:
    """None when the verdict turns on meaning."""
    if key.is_unanswerable or is_in_another_language(reply, key):
        return None
    if (verdict := short_form_verdict(reply, key)) is not None:
        return Grade(verdict, reply.summary, key.kind)
    found = grade_typed(reply, key)
    is_open = found.correct is not None and turns_on_meaning(reply, key, matched=found.correct)
    return None if is_open else found


def _accepted_texts(key: Key) -> list[str]:
    texts = list(key.aliases)
    for letter in key.letters if key.options else ():
        option = key.options[ascii_uppercase.index(letter)]
        texts += [letter, option, f"{letter}) {option}"]
    return texts
