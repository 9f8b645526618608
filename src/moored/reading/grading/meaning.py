"""Settles by entailment what the rules leave open: a paraphrase, or a reply in another language."""

import re

from moored.reading.cleaning import sentences
from moored.reading.entailment import Entailment, entail
from moored.reading.grading.assertion import asserted
from moored.reading.grading.key import Key
from moored.reading.grading.quantities import Quantity, quantities_in
from moored.reading.grading.reply import ParsedReply
from moored.reading.grading.words import content_stems
from moored.reading.number_words import with_digits

_CLEAR, _SURE = 0.6, 0.9
_LONGEST_PASSAGE, _LONGEST_QUESTION, _MOST_ALIASES = 500, 200, 4
_COUNTED_FROM = re.compile(r" (?:of|from|after|before|since) [^,.;]{1,40}?(?=[,.;]|$| (?:for|and|to|if|or) )")


def means_gold(reply: ParsedReply, key: Key, *, multilingual: bool, must_answer: bool) -> bool | None:
    """None where the entailment reader cannot tell either. With `must_answer`, missing the point is wrong."""
    verdicts = []
    for gold in key.wordings[:_MOST_ALIASES]:
        passage = _most_relevant(reply.passage, gold)
        verdicts.append(_means(passage, gold, key, multilingual, must_answer))
        if verdicts[-1]:
            return True
    return None if None in verdicts else False


def _means(passage: str, gold: str, key: Key, multilingual: bool, must_answer: bool) -> bool | None:
    asked = key.question.asked[-_LONGEST_QUESTION:]

    def read(premise: str, hypothesis: str) -> Entailment:
        return entail([(premise.strip(), hypothesis.strip())], multilingual=multilingual)[0]

    wanted, given = _figures(gold), _figures(passage if multilingual else asserted(passage, asked))
    lacking = [figure for figure in wanted if not any(other.equals(figure) for other in given)]
    spare = [other for other in given if not any(map(other.equals, wanted + _figures(key.question.text)))]
    if any(_is_alike(figure, other) for figure in lacking for other in spare):
        return False  # entailment models are weak at figures
    # A word or two states nothing without its question, but repeating the question flatters a sentence.
    is_sentence = any(phrase.is_sentence for phrase in key.phrases)
    forward = read(f"{asked} {passage}", gold if is_sentence else f"{asked} {gold}")
    if forward.entails >= _CLEAR:
        if is_sentence and forward.entails < _SURE and read(f"{asked} {gold}", passage).entails < _SURE:
            return None
        return None if lacking and spare else True
    if forward.contradicts >= _CLEAR:
        return False
    if multilingual and len(gold.split()) < 4:
        return False if read(f"{asked} {passage}", f"The answer is {gold}.").contradicts >= _CLEAR else None
    needed = content_stems(gold) - key.question.stems
    shared = needed & content_stems(passage)
    falls_short = None if shared or not must_answer else False
    if read(f"{asked} {gold}", passage).entails < _SURE:
        return falls_short
    # The reply says nothing but what the gold says, and less. That will do if it keeps the gold's point.
    if not wanted:
        return True if 5 * len(shared) >= 2 * len(needed) > 0 else falls_short
    if wanted[0] in lacking:
        return None if given else falls_short
    start = _COUNTED_FROM.match(with_digits(gold), wanted[0].end)
    if start and content_stems(passage) - content_stems(gold) - key.question.stems:
        return read(passage, f"It is {wanted[0].text}{start[0]}.").entails >= _CLEAR or None
    return True


def _figures(text: str) -> list[Quantity]:
    return quantities_in(with_digits(text))


def _is_alike(figure: Quantity, other: Quantity) -> bool:
    """Whether one stands where the other should. '1 month' may be a loose '30 days'."""
    if figure.unit and other.unit:
        return figure.unit.measure == other.unit.measure or figure.value == other.value
    return not figure.unit and not other.unit and figure.is_year == other.is_year


def _most_relevant(passage: str, gold: str) -> str:
    """Of a long passage, its opening and the sentences that share most with the gold."""
    if len(passage) <= _LONGEST_PASSAGE:
        return passage
    parts, wanted = sentences(passage), content_stems(gold)
    closest = sorted(range(1, len(parts)), key=lambda n: -len(wanted & content_stems(parts[n])))[:2]
    return " ".join(parts[n][: _LONGEST_PASSAGE // 2] for n in sorted([0, *closest]))
