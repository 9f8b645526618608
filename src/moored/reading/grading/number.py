"""Reads which of the numbers in a reply is its answer."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from moored.reading.cleaning import sentences
from moored.reading.grading.assertion import asserted
from moored.reading.grading.quantities import Quantity, parse_quantity, quantities_in
from moored.reading.grading.reply import ParsedReply, is_conclusion
from moored.reading.grading.words import AskedQuestion, content_stems
from moored.reading.number_words import with_digits

_ARITHMETIC = re.compile(r"=|\d ?[+×*÷] ?\$?\d|\b(?:step \d|first,|leaving|leaves|remaining|then)\b", re.I)
_LIST_MARK = re.compile(r"^(?:step \d+[:.]?|\d{1,2}[.)](?= \S))", re.IGNORECASE | re.MULTILINE)
_IS_LIST = re.compile(r"\n(?:2[.)] |step )", re.IGNORECASE)
_UNKNOWN = re.compile(r"\b(?:what is|find|solve for|value of) ([b-z])\b(?! ?[-+*/^(])", re.IGNORECASE)
_REASON = re.compile(r"\b(?:because|since|which|although|given that|assuming|after|when|if)\b|[,;] as\b")
_RESULT = re.compile(r"[=≈]|\b(?:equals|gives|equal to|(?<=\d )is(?= [-$]?\d))\b")
_CHECK = re.compile(r"\W{0,3}(?:(?:let's |let me |to |we can )?(?:double-)?(?:check|verif)|note\b)", re.I)
_EITHER = re.compile(
    r" ?(?:\w+ )?,? ?or (?:maybe |possibly |perhaps |about )?|,? (?:maybe|possibly|perhaps) "
)
_RANGE = re.compile(r" ?(?:-|to) ?")
_BOUND = re.compile(
    r"(?:\b(?:more|less|fewer|greater) than|\b(?:sqrt|sin|cos|tan|ln|log)[{( ]?|√\(?|[<>±≠≤≥]|\\(?:pm"
    r"|[nlg]eq?)"
    r"|(?<![\w'])[b-z] ?\+) ?$",
    re.IGNORECASE,
)
_FACTOR = re.compile(
    r" ?(?:π|√|\\?(?:pi|sqrt)\b|\\(?:ln|log|sin|cos)\b)|[xyni]\b|[²³]|:\d| ?[+×*] ?\d| \d+ (?:min|sec|inch)"
)
_WHICH_IS = re.compile(r"((?:times|plus|minus|divided by|[×*+]) \d+),? which (?:is|equals|gives|makes)\b")
_SO = re.compile(r"[,;] (?:and )?(?=(?:so|therefore|thus|hence)\b)")
_OUT_OF = re.compile(r"(?<=\d) (?:out of|in) (?=\d)")
_ONLY_NUMBERS = re.compile(r"-?[\d./]+(?:(?:, | and |, and )-?[\d./]+){1,20}")
_EXPLAINS = re.compile(r"(?:(?:that|this)(?:'s| is) )?(?:because|since)\b(?!.*,)", re.IGNORECASE)
_ASKING = content_stems("many much")
_COUNTED = re.compile(r"\bhow many (\w{3})", re.IGNORECASE)
_SETTING = re.compile(r"\b(?:(?:of|from|for|in|with) (?:the|his|her|its|their)|out of|per|in|for|over) $")
_GLUED = re.compile(r"\b(is|are|was|were|of|has|have|had|about|approximately)(?=\d)")
_RESTATES = re.compile(r"(?: \w+)?(?: ?[(\[/]|,? or|,) ?(?:(?:[a-z.]+,?|[~≈=]) ?){0,3}")
_NOTHING = re.compile(r"\W*(?:none|nothing)\W*", re.IGNORECASE)


def picked_numbers(reply: ParsedReply, question: AskedQuestion, like: Quantity) -> list[Quantity]:
    """One number for a clear answer, two for a hedge or a range, none if there is no number.

    `like` tells the sort of number wanted, such as a year or a length. A match with it earns no preference.
    """
    passage = reply.marked or reply.body
    if alone := parse_quantity("0" if _NOTHING.fullmatch(passage) else passage) or _ordinal(passage):
        return [alone]
    text = _GLUED.sub(r"\1 ", _LIST_MARK.sub("", passage) if _IS_LIST.search(passage) else passage)
    text = asserted(_WHICH_IS.sub(r"\1 =", with_digits(text)), question.asked)
    if like.value.denominator > 1:
        text = _OUT_OF.sub("/", text)
    if _ONLY_NUMBERS.fullmatch(text):
        return quantities_in(text)
    steps = sentences(text if reply.marked else _SO.sub("\n", text))
    parts = [part for part in steps if any(map(str.isdigit, part))]
    if not parts:
        return []
    if solved := _solved_for(question, text):
        return [solved]
    if reply.marked:
        return _in_sentence(parts[0], question, like, from_end=False)
    conclusions = [part for part in parts if is_conclusion(part) and not _CHECK.match(part)]
    if not conclusions and (opening := parse_quantity(parts[0])):
        return [opening]
    if not like.is_year and _is_worked(parts, question):
        steps = [part for part in parts if not _CHECK.match(part) and not _EXPLAINS.match(part)] or parts
        return _in_sentence(_final_step(steps, question), question, like, from_end=True)
    picks = [_in_sentence(part, question, like, from_end=False) for part in conclusions[-1:] + parts[:20]]
    fresh = (
        pick
        for pick in picks
        if pick and pick[0].is_year == like.is_year and pick[0].value not in _numbers_in(question.text)
    )
    return next(fresh, picks[0])


def _ordinal(passage: str) -> Quantity | None:
    stems = content_stems(passage) if len(passage) < 16 and not any(map(str.isdigit, passage)) else ()
    return parse_quantity(min(stems)) if len(stems) == 1 else None


def _solved_for(question: AskedQuestion, text: str) -> Quantity | None:
    """The last 'x = 4' when the question asks for x."""
    unknown = _UNKNOWN.search(question.asked)
    if not unknown or " or " in text:
        return None
    solved = re.findall(rf"(?<![-+*/] )\b{unknown[1]} ?= ?(-?[\d./]+?)(?=[.,;]?(?:$|\n| [a-zA-Z]))", text)
    return parse_quantity(solved[-1]) if solved else None


def _is_worked(parts: list[str], question: AskedQuestion) -> bool:
    """A worked solution ends with its answer, while a plain reply starts with it."""
    if any(is_conclusion(part) or "=" in part for part in parts):
        return True
    asked = question.asked_stems - _ASKING
    if len(asked) > 2 and len(asked & content_stems(parts[0])) >= 0.75 * len(asked):
        return False
    return len(_numbers_in(question.text)) > 1 or any(map(_ARITHMETIC.search, parts[:3]))


def _final_step(steps: list[str], question: AskedQuestion) -> str:
    """The last step, passing over remarks that only repeat the question's numbers."""
    given = _numbers_in(question.text)
    for step in reversed(steps):
        if is_conclusion(step) or "=" in step or any(q.value not in given for q in quantities_in(step)):
            return step
    return steps[-1]


def _in_sentence(sentence: str, question: AskedQuestion, like: Quantity, *, from_end: bool) -> list[Quantity]:
    everything = quantities_in(sentence)
    given = _numbers_in(question.text)
    reason = _REASON.search(sentence, everything[0].end) if everything else None
    goes_on = not reason or _REASON.match(sentence.lower()) or (from_end and "=" in sentence[reason.end() :])
    claim_end = reason.start() if reason and not goes_on else len(sentence)
    claim = re.sub(r"\([^()]*\)", lambda aside: " " * len(aside[0]), sentence[:claim_end])
    results = [match.end() for match in _RESULT.finditer(claim)]
    counted = _COUNTED.search(question.asked)
    preferences: list[Callable[[Quantity], bool]] = [
        lambda q: claim[q.start : q.start + 1].strip() != "",
        lambda q: not results or q.start >= results[-1],
        lambda q: q.is_year == like.is_year,
        lambda q: bool(results) or q.value not in given or _is_hedged(q, everything, sentence),
        lambda q: like.unit is not None and q.unit == like.unit,
        lambda q: bool(like.unit and q.unit and q.unit.measure == like.unit.measure),
        lambda q: counted is not None and claim[q.end : q.end + 4].strip().startswith(counted[1]),
        lambda q: not _SETTING.search(claim[max(0, q.start - 12) : q.start]),
    ]
    candidates = everything
    for preferred in preferences:
        candidates = [q for q in candidates if preferred(q)] or candidates
    if not candidates:
        return []
    chosen = candidates[-1 if from_end and not results else 0]
    if _BOUND.search(sentence[: chosen.start][-20:]) or _FACTOR.match(sentence, chosen.end):
        return []  # 'more than 12' and '12π' are not 12
    alternatives = _alternatives(chosen, everything, sentence)
    return [chosen if alternatives else _in_unit_of(like, chosen, everything, sentence), *alternatives]


def _in_unit_of(like: Quantity, chosen: Quantity, everything: list[Quantity], sentence: str) -> Quantity:
    """The 5 kg of '11 lb (5 kg)', when kilograms are wanted."""
    if like.unit and chosen.unit != like.unit:
        for other in everything[everything.index(chosen) + 1 :][:2]:
            is_aside = _RESTATES.fullmatch(sentence, chosen.end, other.start)
            if is_aside and other.unit == like.unit and chosen.is_restated_by(other):
                return other
    return chosen


def _is_hedged(chosen: Quantity, everything: list[Quantity], sentence: str) -> bool:
    return len(everything) < 10 and bool(_alternatives(chosen, everything, sentence))


def _alternatives(chosen: Quantity, everything: list[Quantity], sentence: str) -> list[Quantity]:
    """The other number in '3 or 4' and 'between 3 and 5'. '3/4 or 75%' is one answer."""
    index = everything.index(chosen)
    found = []
    for other in everything[max(0, index - 1) : index + 2]:
        left, right = sorted((chosen, other), key=lambda q: q.start)
        gap = sentence[left.start + len(left.text) : right.start]
        is_range = (_RANGE.fullmatch(gap) and "=" not in sentence) or (
            gap == " and " and sentence[: left.start].lower().endswith("between ")
        )
        is_conversion = chosen.unit and other.unit and chosen.unit != other.unit
        if (_EITHER.fullmatch(gap) or is_range) and not is_conversion and not chosen.equals(other):
            found.append(other)
    return found


@lru_cache(maxsize=4096)
def _numbers_in(question: str) -> frozenset[Fraction]:
    return frozenset(quantity.value for quantity in quantities_in(with_digits(question)))
