"""Decides whether a reply gives a gold phrase as its answer, rather than just mentioning it."""

import re
from itertools import pairwise

from moored.reading.cleaning import sentences
from moored.reading.grading.assertion import asserted
from moored.reading.grading.phrases import GENERIC, NEGATION, Phrase, mentions
from moored.reading.grading.reply import ParsedReply, deciding_sentence, is_conclusion
from moored.reading.grading.words import AskedQuestion, content_stems, normalised, words_of

_REASON = re.compile(r"(?<=\w)[,;]? (?:because|since|although|though|even|where|than|while|whereas)\b|, as\b")
_OFFER = re.compile(r"\b((?:\w+, ){0,5}\w+),? or (?:(?:an?|the|in|on) ){0,2}\w+(?: \w+)?")


def gives_phrase(reply: ParsedReply, phrases: tuple[Phrase, ...], question: AskedQuestion) -> bool:
    passage = reply.marked or reply.body
    whole = normalised(passage).replace(" ", "")
    if any(whole == phrase.whole for phrase in phrases):
        return True
    forms = {form for word in words_of(passage) for form in (word.stem, word.text)}
    candidates = [
        phrase
        for phrase in phrases
        if (phrase.needed & forms or phrase.short_forms & forms)
        and not _lists_more(passage, phrase, question)
    ]
    if not candidates:
        return False
    claim = _answering_part(asserted(passage, question.asked), is_marked=reply.marked is not None)
    known = question.stems.union(*(phrase.needed for phrase in phrases))
    for phrase in candidates[:100]:
        if phrase.is_negative:
            found = bool(NEGATION.search(passage) and mentions(phrase, words_of(passage), known))
        elif phrase.is_echo and not phrase.is_sequence:
            found = _is_chosen(phrase, claim, question)
        else:
            found = bool(mentions(phrase, words_of(claim), known))
        if found:
            return True
    return False


def _lists_more(passage: str, phrase: Phrase, question: AskedQuestion) -> bool:
    """True of a bare list that adds numbers, or names from the question, to those wanted."""
    if len(passage) > 80 or ("," not in passage and " and " not in passage):
        return False
    listed = [word for word in words_of(passage) if word.is_content]
    is_bare = all(word.stem.isdigit() for word in listed) or (
        phrase.is_echo and all(word.is_capitalised and word.stem in question.stems for word in listed)
    )
    return is_bare and bool({word.stem for word in listed} - {word.stem for word in phrase.words})


def _answering_part(claim: str, *, is_marked: bool) -> str:
    """Without the explanation after a marked answer, or what the reply takes back."""
    parts = sentences(claim)
    if is_marked and parts:
        return _REASON.split(parts[0])[0] if len(parts[0]) > 40 else parts[0]
    for n in reversed(range(1, len(parts))):
        if is_conclusion(parts[n]) and re.match(r"(?:no, )?wait|on (?:second|refl)", parts[n], re.IGNORECASE):
            return "\n".join(parts[n:])
    return claim


def _is_chosen(phrase: Phrase, claim: str, question: AskedQuestion) -> bool:
    """For a gold answer that the question itself contains, only the reply's main clause counts."""
    clause = words_of(_REASON.split(deciding_sentence(claim))[0])
    own = frozenset(word.stem for word in phrase.words)
    starts = mentions(phrase, clause, own)
    if not starts:
        return False
    earlier = [word for word in clause[: starts[0]] if word.is_content]
    offered = _offered(question)
    if not offered.isdisjoint(phrase.needed):
        return not any(word.stem in offered - own for word in earlier)
    if not phrase.needed <= question.asked_stems:
        rivals = question.stems - question.asked_stems - own
        return not any(word.stem in rivals and word.is_capitalised for word in earlier)
    if all(word.stem in question.stems | GENERIC for word in clause if word.is_content):
        return True
    # The last mention is an answer only if it is not part of the question being repeated.
    lead_up = [word.stem for word in clause[: starts[-1] + 1] if word.is_content]
    asked = [word.stem for word in words_of(question.asked) if word.is_content]
    says_more = any(word.is_content and word.stem not in own for word in clause[starts[-1] :][: len(own) + 1])
    return len(lead_up) > 1 and (lead_up[-2], lead_up[-1]) not in pairwise(asked) and not says_more


def _offered(question: AskedQuestion) -> frozenset[str]:
    """The words on either side of the 'or' in 'Who is taller, Ann or Bob?'."""
    offer = _OFFER.search(question.asked[-400:])
    if not offer:
        return frozenset()
    return content_stems(offer[0].partition(", ")[2] if ", " in offer[1] else offer[0])
