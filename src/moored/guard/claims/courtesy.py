"""Text that states nothing to check: greetings, offers of help, and "the passages do not say".

A formula excuses its own words and those of the user's question. Whatever else comes with it is checked.
"""

import re
import unicodedata
from pathlib import Path

from moored.files.structured import packaged_toml
from moored.reading.grading.words import content_stems

PHRASES = packaged_toml(Path(__file__).with_name("phrases.toml"))
_GREETINGS, _FILLERS = (frozenset(PHRASES[name].split()) for name in ("greetings", "fillers"))
_PLEASANTRY, _ASSENT, _INTERJECTION, _OPENING, _DECLINING, _INFERRING, _STATING = (
    re.compile(PHRASES[name].replace("\n", ""))
    for name in ("pleasantries", "assents", "interjections", "openings", "declining", "inferring", "stating")
)
_EMPTY_STEMS = content_stems(" ".join((PHRASES["courteous"], PHRASES["connecting"], *_GREETINGS, *_FILLERS)))
_FIGURE = re.compile(r"\d+")
_GREETING_PHRASES = ("how are", "see you", "take care", "have a")
_LONGEST_SMALL_TALK = 250
_WORDS_OF_A_SUBJECT = 1
"""As in "any other questions about your order"."""


def is_small_talk(message: str) -> bool:
    """Whether it only greets, thanks or takes leave. One other word, and it may be a question."""
    if len(message) > _LONGEST_SMALL_TALK:
        return False
    said = _bare_words(message)
    rest = set(_PLEASANTRY.sub(" ", said).split())
    is_greeting = bool(_GREETINGS.intersection(said.split())) or said.startswith(_GREETING_PHRASES)
    return is_greeting and rest - _GREETINGS <= _FILLERS


def is_mere_courtesy(question: str, reply: str) -> bool:
    """Whether an exchange is small talk. A reply that is long, or gives a figure, is more than that."""
    return is_small_talk(question) and len(reply) <= _LONGEST_SMALL_TALK and not any(map(str.isdigit, reply))


def states_nothing(clause: str, question: str) -> bool:
    said = _lowered(clause)
    first, _, rest = said.partition(", ")
    if _ASSENT.fullmatch(first) or _INTERJECTION.fullmatch(first) or is_small_talk(first):
        said = rest
    if not said or _INTERJECTION.fullmatch(said) or is_small_talk(said):
        return True
    if found := _DECLINING.search(said):
        before, after = said[: found.start()].rpartition(", ")[0], _INFERRING.split(said[found.end() :])[1:]
        return not any(
            (is_sentence(part) or _new_words(part, question))
            and _new_words(part, "")
            and not _DECLINING.search(part)
            for part in (before, *after)
        )
    if found := _OPENING.match(said):
        rest = said[found.end() :]
        return len(_new_words(rest, question)) <= _WORDS_OF_A_SUBJECT and not says_more(rest, question)
    return False


def says_more(text: str, question: str) -> bool:
    """Whether it goes beyond the question with a figure or a statement, and does not only name a subject."""
    return has_new_figure(text, question) or bool(is_sentence(text) and _new_words(text, question))


def has_new_figure(text: str, question: str) -> bool:
    return not set(_FIGURE.findall(text)) <= set(_FIGURE.findall(question))


def is_sentence(text: str) -> bool:
    """By a verb that English statements use. False says little."""
    return bool(_STATING.search(_lowered(text)))


def may_be_the_answer(first: str, answer: str, question: str) -> bool:
    """Where something was asked and nothing declined, "Of course!" says yes, and "Evening." may say when."""
    is_thanking = "?" not in question and not _GREETINGS.isdisjoint(_bare_words(question).split())
    if is_thanking or is_small_talk(question) or not _new_words(question, ""):
        return False
    if _ASSENT.fullmatch(_lowered(first).partition(", ")[0]):
        return not _DECLINING.search(_lowered(answer))
    return is_small_talk(answer)


def _new_words(text: str, question: str) -> frozenset[str]:
    return content_stems(text) - _EMPTY_STEMS - content_stems(question)


def _lowered(text: str) -> str:
    return text.lower().replace("’", "'").strip(" .,!;*")


def _bare_words(text: str) -> str:
    return " ".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text.lower()).split())
