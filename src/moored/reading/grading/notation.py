"""Answers in which a sign or an order decides: blood types, grades, notes, brackets and sequences."""

import re
from collections.abc import Sequence

from moored.reading.cleaning import sentences
from moored.reading.grading.assertion import asserted
from moored.reading.grading.reply import ParsedReply, deciding_sentence
from moored.reading.grading.words import AskedQuestion, content_stems, words_of

_SIGNS = {"+": "+", "positive": "+", "pos": "+", "plus": "+", "-": "-", "negative": "-", "neg": "-"}
_SIGNS |= {"minus": "-", "#": "♯", "♯": "♯", "sharp": "♯", "♭": "♭", "b": "♭", "flat": "♭"}
_SIGNED = re.compile(
    r"(?<![\w'-])(?P<letter>AB|[A-GO]|[A-Z][a-z]?\d?(?=[-+]))"
    r"(?:(?P<sign>[-+#♯♭](?![\w+])|(?<=[A-G])b\b)"
    r"|[ -](?:Rh ?)?(?P<word>(?i:positive|negative|pos|neg|plus|minus|sharp|flat)\b|[♯♭]))?"
    r"(?:[ -](?P<mode>(?i:major|minor))\b)?(?![\w+'])"
)
_SORT_OF_THING = re.compile(
    r"^(?:(?:blood|type|group|grade|key of|the|an?) )+(?=(?-i:[A-Z]))| (?:chord|scale|triad|blood|type)\b.*",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"\b(?P<hour>[012]?\d)(?:[:.](?P<minute>[0-5]\d))?(?: ?(?P<half>[ap])\.?m\b\.?)?", re.IGNORECASE
)
_BRACKETS = re.compile(r"[()\[\]{}<> ]+")
_SEPARATOR = re.compile(r",? (?:and then|then|and) |, ?|; | ?-> ?| [<>] ")
_ORDERED = re.compile(r" then |->| [<>] ")
_ASKS_FOR_ORDER = re.compile(
    r"(?:\b|(?<=[,.?(]))(?:order|sort|rank|arrange|sequence|revers|chronolog|alphabetic|respectively"
    r"|ascending|descending"
    r"|increasing|decreasing|clockwise|outwards?\b|inwards?\b|steps\b|stages\b|phases\b"
    r"|(?<=[,.?(]) ?(?:start|begin)\w* (?:with|at)\b|starting from|from (?:the )?(?-i:[a-z]+ to "
    r"(?:the )?[a-z]+)|(?:first|last)(?=\W*$|[,)])"
    r"|(?:\w+est|top|bottom|left|right|first|last|most|least|north|south|east|west|\w+most|in\w*|out\w*|high"
    r"|low|best|worst|start|front)[ -]to[ -](?:the )?(?:\w+est|top|bottom|left|right|first|last|most|least"
    r"|north|south|east|west|\w+most|inside|outside|inner|outer|high|low|worst|finish|end|back)\b)",
    re.IGNORECASE,
)

Signed = tuple[str, str, str]
"""A letter, its sign or accidental, and major or minor."""


def parse_signed(gold: str) -> Signed | None:
    """For a gold answer such as 'AB-', 'type O negative' or 'B♭ major'."""
    match = _SIGNED.fullmatch(gold.rstrip(".")) or _SIGNED.fullmatch(_SORT_OF_THING.sub("", gold).rstrip("."))
    return _signed(match) if match and any(_signed(match)[1:]) else None


def gives_signed(reply: ParsedReply, golds: Sequence[Signed], question: AskedQuestion) -> bool:
    """'B flat' will do for 'B flat major', but not for 'B flat minor' unless the question says minor."""
    usual = "minor" if "minor" in question.text.lower() else "major"
    picked = picked_signed(reply, question)
    wanted = {(letter, sign, mode or usual) for letter, sign, mode in golds}
    return bool(picked) and all((letter, sign, mode or usual) in wanted for letter, sign, mode in picked)


def picked_signed(reply: ParsedReply, question: AskedQuestion) -> list[Signed]:
    """One for a clear answer, and more for a hedge."""
    if alone := _SIGNED.fullmatch(reply.passage.rstrip(".")):
        return [_signed(alone)]
    given = set(map(_signed, _SIGNED.finditer(question.text)))
    claim = asserted(reply.passage, question.asked)
    for sentence in (deciding_sentence(claim), *sentences(claim)):
        found = [each for each in map(_signed, _SIGNED.finditer(sentence)) if any(each[1:])]
        if found := [each for each in found if each not in given] or found:
            return found[: 2 if " or " in sentence else 1]
    return []


def parse_clock(gold: str) -> int | None:
    """The minutes since midnight, for a gold answer such as '4:30 p.m.'."""
    match = _CLOCK.fullmatch(gold)
    return _minutes(match)[0] if match and match["half"] else None


def gives_clock(reply: ParsedReply, golds: Sequence[int], question: AskedQuestion) -> bool:
    claim = asserted(reply.passage, question.asked)
    for sentence in (deciding_sentence(claim), *sentences(claim)):
        times = [each for each in _CLOCK.finditer(sentence) if each["half"] or each["minute"]]
        if times := [each for each in times if each[0] not in question.text] or times:
            picked = times[: 2 if " or " in sentence else 1]
            return all(not set(golds).isdisjoint(_minutes(each)) for each in picked)
    return False


def _minutes(time: re.Match[str]) -> tuple[int, ...]:
    """Both readings of a time that says neither a.m. nor p.m."""
    hour, minute = int(time["hour"]), int(time["minute"] or 0)
    morning, afternoon = hour % 12 * 60 + minute, (hour % 12 + 12) * 60 + minute
    if time["half"] or hour > 12:
        return (afternoon if hour > 12 or time["half"].lower() == "p" else morning,)
    return (morning,) if time["hour"].startswith("0") else (morning, afternoon)


def is_brackets(gold: str) -> bool:
    return _BRACKETS.fullmatch(gold) is not None


def gives_brackets(reply: ParsedReply, golds: Sequence[str]) -> bool:
    runs = ["".join(run.split()) for run in _BRACKETS.findall(reply.passage) if run.strip()]
    return bool(runs) and runs[-1] in ["".join(gold.split()) for gold in golds]


def is_reordered(passage: str, gold: str) -> bool:
    """Whether the passage names every entry of a gold list, and never in the gold's order."""
    if not _SEPARATOR.search(gold):
        return False
    entries = [content_stems(entry) for entry in _SEPARATOR.split(gold)]
    shared = frozenset.intersection(*entries)
    stems = [word.stem for word in words_of(passage.replace(",", ", "))]
    if not all((entry - shared).intersection(stems) for entry in entries):
        return False
    ahead = iter(stems)
    return not all(any(stem in entry - shared for stem in ahead) for entry in entries)


def order_matters(gold: str, question: AskedQuestion) -> bool | None:
    """None when there is no question to tell by."""
    if _ORDERED.search(gold) or _ASKS_FOR_ORDER.search(question.text):
        return True
    return False if question.text or " and " in gold or gold.count(",") < 2 else None


def _signed(match: re.Match[str]) -> Signed:
    sign = (match["sign"] or match["word"] or "").lower()
    return match["letter"], _SIGNS.get(sign, ""), (match["mode"] or "").lower()
