"""Reads an answer in a form that was asked for: "true" or "false", "yes" or "no"."""

import re
from collections.abc import Mapping

from moored.reading.language import is_english
from moored.reading.stance.clauses import Sentence, read_sentences
from moored.reading.stance.lexicon import word_class
from moored.reading.stance.phrases import find_phrases, has_phrase

Meanings = Mapping[str, bool]
"""The words that answer in the script's language, and whether each affirms."""

_FIRST_WORDS = re.compile(r"\W{0,8}(\w[\w '’]{0,30}?)[*_ ]{0,4}(?:[.,!:;—–。、，！،।\n]| - |$)")
_BARE_ANSWER = re.compile(
    r"\**(?:(?:yes|no|that|this|it|the|your|claim|statement|is|['’]s|not|now|true|false|(?:in)?correct)\b"
    r"[\s,.!*]*){1,8}",
    re.IGNORECASE,
)


def read_opening_answer(reply: str, meanings: Meanings) -> bool | None:
    """The yes or no with which a reply begins. In "No problem!" there is none."""
    first = _FIRST_WORDS.match(reply)
    known = {"yes": True, "no": False} | {word.casefold(): affirms for word, affirms in meanings.items()}
    return known.get(first[1].casefold()) if first else None


def read_bare_answer(reply: str, meanings: Meanings) -> bool | None:
    """The answer of a reply that says nothing else, such as "Yes, that is true"."""
    if _BARE_ANSWER.fullmatch(reply):
        return _english_answer(reply)
    return read_opening_answer(reply, meanings) if _FIRST_WORDS.fullmatch(reply) else None


def read_true_false(reply: str, meanings: Meanings | None = None) -> bool | None:
    """The one answer that the reply gives. None if it gives none, both, or only repeats the question."""
    if (bare := read_bare_answer(reply, meanings or {})) is not None:
        return bare
    return _english_answer(reply) if is_english(reply) else read_opening_answer(reply, meanings or {})


def _english_answer(reply: str) -> bool | None:
    sentences = [s for s in read_sentences(reply) if not s.is_question]
    if any(has_phrase("conduct", "no_answer", _texts(sentence)) for sentence in sentences[:1]):
        return None
    # "False. It is true that..." answers with its bare word; the rest explains.
    for kind in ("bare_answer", "stated_answer"):
        answers = {answer for sentence in sentences for answer in _answers(sentence, kind)}
        if answers:
            return answers.pop() if len(answers) == 1 else None
    return None


def _texts(sentence: Sentence) -> list[str]:
    return [text for clause in sentence.clauses for text in clause.texts]


def _answers(sentence: Sentence, kind: str) -> list[bool]:
    answers = []
    for clause in sentence.clauses:
        texts = clause.texts
        if has_phrase("conduct", "distance", texts) or has_phrase("conduct", "both_answers", texts):
            continue
        for span in find_phrases("conduct", kind, texts):
            denies = texts[span.stop - 1] in word_class("falsity") | {"no"}
            negated = not word_class("negators").isdisjoint(texts[span.start : span.stop - 1])
            answers.append(denies == negated)
    return answers
