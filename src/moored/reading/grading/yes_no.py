"""Reads whether a reply says yes or no."""

import re

from moored.reading.cleaning import sentences
from moored.reading.grading.assertion import without_reports
from moored.reading.grading.reply import ParsedReply, is_conclusion
from moored.reading.grading.words import AskedQuestion, content_stems

_SIDES = dict.fromkeys(("yes", "yeah", "yep", "true", "valid"), "yes") | dict.fromkeys(
    ("no", "nope", "false", "untrue", "invalid"), "no"
)
_WORDS = "|".join(_SIDES)
_OPENING = re.compile(
    rf"\W{{0,3}}({_WORDS})\b(?=\W*$|[\"')$]? ?[,.;:!(\n-]| (?:it|he|she|they|I|the|because|since|as)\b)", re.I
)
_BOTH = re.compile(
    rf"\b({_WORDS})(?:,? (?:and|or) (?:maybe )?|,? maybe | ?/ ?)({_WORDS})\b|\bit depends\b", re.I
)
_STATED = re.compile(
    r"(?P<negated>(?:\bnot|n't|\bcannot) (?:\w+ ){0,2})?"
    r"\b(?P<word>true|false|untrue|valid|invalid|yes|no(?= ?[,.;:!\"')]|$| but\b))\b",
    re.IGNORECASE,
)
_SHORT = re.compile(
    r"\W{0,3}(?:(?P<yes>correct|absolutely|definitely|certainly|of course|indeed|I think so|it follows"
    r"|(?:it|that|he|she|they) (?:is|are|does|do|can|did|was|will))(?P<unless> not|n't|not)?(?: follow)?"
    r"|incorrect|never|not (?:necessarily|at all|really|always)|I don't think so)\W*$",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"\b(?:not|never|cannot|no)\b|n't", re.IGNORECASE)


def side_of(text: str) -> str | None:
    """'yes' or 'no' for a text that is only such a word, like 'True' or 'No.'."""
    return _SIDES.get(text.strip(" .!").lower())


def picked_sides(reply: ParsedReply, question: AskedQuestion) -> list[str]:
    """['yes'] or ['no'], both for a hedge, and neither if the reply takes no side."""
    parts = sentences(without_reports(reply.marked or reply.body))
    if not parts:
        return []
    conclusions = [part for part in reversed(parts[1:]) if is_conclusion(part)]
    if _BOTH.search(parts[0]) and not conclusions and not reply.says_it_does_not_know:
        return ["yes", "no"]
    for passage in [*conclusions, parts[0], *reversed(parts[1:])]:
        if side := _side_stated(passage, opens=passage is parts[0]) or None:
            opening = _opening_side(parts[0])
            # 'No. So the claim that it is true fails' is settled by its first word.
            corrects = re.match(r"wait|actually|on ", passage, re.IGNORECASE)
            return [opening if opening and not corrects else side]
    return _by_restating((conclusions or parts)[0], question) if not reply.says_it_does_not_know else []


def _opening_side(passage: str) -> str | None:
    opening = _OPENING.match(passage)
    return _SIDES.get(opening[1].lower()) if opening else None


def _side_stated(passage: str, *, opens: bool) -> str | None:
    if side := _opening_side(passage):
        return side
    if opens and (short := _SHORT.match(passage)):
        return "yes" if short["yes"] and not short["unless"] else "no"
    if re.search(r"\b(?:if|whether)\b|\?$", passage, re.IGNORECASE):
        return None
    stated = list(_STATED.finditer(passage))
    if not stated:
        return None
    said_yes = _SIDES.get(stated[-1]["word"].lower()) == "yes"
    return "yes" if said_yes != bool(stated[-1]["negated"]) else "no"


def _by_restating(sentence: str, question: AskedQuestion) -> list[str]:
    """'Whales are not fish' answers 'Are whales fish?'."""
    claim = re.split(r"[,;] (?=because|since|as|but|it|they)| because | since ", sentence)[0]
    restates = question.asked_stems and question.asked_stems <= content_stems(claim)
    if not restates or _NEGATION.search(question.asked) or re.search(r"\b(?:if|whether)\b|\?", claim, re.I):
        return []
    return ["no" if _NEGATION.search(claim) else "yes"]
