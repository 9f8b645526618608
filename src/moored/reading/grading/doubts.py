"""Tells when a verdict turns on meaning, so that rules which match words must not give it."""

import re

from moored.reading.foreign import is_foreign_prose
from moored.reading.grading.assertion import asserted
from moored.reading.grading.choice import lone_letter
from moored.reading.grading.key import Key
from moored.reading.grading.number import picked_numbers
from moored.reading.grading.phrases import NEGATION, Phrase
from moored.reading.grading.quantities import parse_quantity, quantities_in
from moored.reading.grading.reply import ParsedReply
from moored.reading.grading.words import content_stems, normalised, words_of
from moored.reading.grading.yes_no import side_of
from moored.reading.number_words import with_digits

_UNSPACED = re.compile(r"[\u3040-\ud7ff]")
_NAME_LETTERS = 4


def is_in_another_language(reply: ParsedReply, key: Key) -> bool:
    """False for a bare answer, which reads the same in any language."""
    passage = reply.passage
    is_bare = len(passage) < 2 or passage.isdecimal() or side_of(passage) or parse_quantity(passage)
    if is_bare or lone_letter(passage) or not is_foreign_prose(passage, key.question.text):
        return False
    own = content_stems(" ".join((*key.aliases, *key.options)))
    beyond = [word for word in words_of(passage) if word.text.isalpha() and word.stem not in own]
    if _UNSPACED.search(passage):
        return bool(beyond) and len(passage) > _NAME_LETTERS
    is_name = all(word.is_capitalised for word in beyond) and own.isdisjoint(content_stems(passage))
    return any(len(word.text) > 1 for word in beyond) and not (is_name and not key.sides)


def short_form_verdict(reply: ParsedReply, key: Key) -> bool | None:
    """For a gold sentence: '30 days' gives its only figure, and 'No.' the word that it opens with."""
    if not any(phrase.is_sentence for phrase in key.phrases):
        return None
    gold = key.aliases[0]
    wanted, given = (side_of(re.split(r"[,.!:;]| - ", text)[0]) for text in (gold, reply.passage))
    if wanted and given and (wanted != given or side_of(reply.passage)):
        return wanted == given
    if (amount := parse_quantity(reply.passage)) and not NEGATION.search(gold):
        asked = quantities_in(with_digits(key.question.text))
        figures = [each for each in quantities_in(with_digits(gold)) if not any(map(each.equals, asked))]
        if len(figures) == 1 and amount.equals(figures[0]):
            return True
    return None


def turns_on_meaning(reply: ParsedReply, key: Key, *, matched: bool) -> bool:
    """`matched` is the verdict of the rules."""
    if key.numbers and matched:
        return _counts_something_else(reply, key)
    is_described = any(_may_be_reworded(phrase, reply, matched=matched) for phrase in key.phrases)
    if not is_described or (key.dates and matched):
        return False
    if not matched:
        return not reply.says_it_does_not_know or len(reply.passage.split()) > 12
    return not any(_is_stated(phrase, reply, key) for phrase in key.phrases)


def _may_be_reworded(phrase: Phrase, reply: ParsedReply, *, matched: bool) -> bool:
    if phrase.is_sentence or not phrase.is_description:
        return phrase.is_sentence
    share = len(phrase.needed & content_stems(reply.passage)) / len(phrase.needed)
    # With every word there and no match, the rules found a denial, a hedge or another order.
    return share >= 0.5 and (matched or share < 1)


def _is_stated(phrase: Phrase, reply: ParsedReply, key: Key) -> bool:
    """Whether the reply has the phrase's own words: all of them, and a sentence's in their order."""
    if normalised(reply.passage).replace(" ", "") == phrase.whole:
        return True
    if not phrase.is_sentence:
        stems = content_stems(reply.passage)
        return phrase.needed <= stems if phrase.is_description else not phrase.needed.isdisjoint(stems)
    if phrase.is_negative or NEGATION.search(reply.passage):
        return False
    said = " ".join(
        word.stem for word in words_of(asserted(reply.passage, key.question.asked)) if word.is_content
    )
    return f" {' '.join(word.stem for word in phrase.words)} " in f" {said} "


def _counts_something_else(reply: ParsedReply, key: Key) -> bool:
    """True of '12 seasons' for '12 episodes', and equally of '12 members' for '12 people'."""
    if not key.numbers[0].noun:
        return False
    nouns = [content_stems(gold.noun) for gold in key.numbers]
    if not all(nouns) or any(noun <= content_stems(reply.passage) for noun in nouns):
        return False
    picked = picked_numbers(reply, key.question, key.numbers[0])
    return any(each.unit or content_stems(each.noun) - key.question.stems for each in picked)
