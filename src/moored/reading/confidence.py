"""Reads the confidence that a reply states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from moored.errors import InputError
from moored.reading.cleaning import closing_confidence, sentences, visible_text
from moored.reading.number_words import with_digits

_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+|,\d\d?(?!\d))?|\.\d+)"
_PERCENT = r" ?(?:%|per ?cent\b)"
_FIGURE = re.compile(
    rf"(?<![\w.$£€/^])(?<!\w-)(?P<minus>-)?(?P<low>(?>{_DIGITS}))"
    rf"(?:(?:{_PERCENT})?(?:-| - )(?P<high>(?>{_DIGITS}))(?! [a-z]{{3}}(?<!per|out|con|sur|cer)))?"
    rf"(?:(?P<percent>{_PERCENT})|(?: ?/ ?| out of (?:a possible )?| (?:in|of|von|sur|de|su) (?=(?:5"
    rf"|10+)\b))(?P<whole>\d+))?"
    r"(?![\w/^]|\.\d)",
    re.IGNORECASE,
)
_SCALE_NOTE = re.compile(
    r"\(?(?:\b(?:on )?(?:an?|the) (?:confidence )?scale,? (?:of |from )?|\b(?:between|from) )?"
    r"(?<![\d.])[01](?:\.0)?%?(?: \([a-z ]{1,30}\))?(?: ?- ?| to | and )(?P<top>100|10|5|1(?:\.0)?)"
    r"(?!\.?\d)%?(?: \([a-z ]{1,30})?(?: scale)?\)?"
    r"|\(?\b(?:where|with|and) [01]0{0,2}%? (?:is|means|being|=) [a-z ]{1,30}?(?= and |[,.):]|$)\)?"
    r"|\((?:%|out of 100)\)",
    re.IGNORECASE,
)
_OWN_SCALE = re.compile(
    r",? ?\(?(?:\bon )?(?:\b(?:an?|the) )?\b(?:(10|5)[- ]point scale|scale (?:of|to|out of) (10"
    r"|5)\b(?! to|-))\)?"
    r"|(?<=[a-z]) ?[(\[][01] ?(?:-|to) ?(10|5)[)\]](?= ?[:=|])",
    re.IGNORECASE,
)
_CONFIDENCE_ELSEWHERE = (
    "konfidenz|sicherheit|zuversicht|confiance|certitude|confianza|confiança|certeza|fiducia|zekerheid"
    "|уверенность|置信度|信心|確信度|信頼度|自信度|신뢰도|확신도"
)
_SURE_ELSEWHERE = re.compile(
    rf"{_CONFIDENCE_ELSEWHERE}|\b(?:sicher|überzeugt|sûre?|certaine|certain(?= à)|confiante?|segur[oa]"
    rf"|sicur[oa]|cert[oa]"
    r"|zeker|уверена?|pewn[ya])\b|确信|确定|把握|確信|自信|확신",
    re.IGNORECASE,
)
_DENIED_ELSEWHERE = re.compile(
    r"\b(?:nicht|nie|pas|jamais|no|nunca|não|non|niet|не)\b|[不没沒않]|ない|ません", re.I
)
_FIELD = re.compile(
    r"(?P<old>\b(?:previous|prior|original|initial|old|earlier) )?(?P<joint>answer (?:and|&) )?"
    rf"(?:(?P<named>confidence|certainty|{_CONFIDENCE_ELSEWHERE})|(?:^|(?<=[\"'/,;] )|(?<=[\"'/]))"
    rf"(?:probability|likelihood))"
    r"(?:[ _-]?(?:level|score|rating|percent(?:age)?|pct|value|estimate))?"
    r"(?: ?\(? ?(?:out of |/)(?P<top>10|5)\)?)?(?:[\"' ]{0,3}[:=>|]| -(?= ))"
    r"(?:\n(?![a-z]+:))?(?P<value>[^\n]{0,200})",
    re.IGNORECASE | re.MULTILINE,
)
_INTERVAL = re.compile(
    r"(?:[\d.]+ ?% )?(?:(?:confidence|credible)[ -](?:interval|band|limit|bound|region)s?|(?-i:CI))\b"
    r"(?:(?!\. |\bI\b|confiden)[^\n]){0,120}",
    re.IGNORECASE,
)
_RANGE = re.compile(r"(?<![\d.])(?<!from )(?:between (\d\d)%? and|(\d\d)%? to) (\d\d|100)\b")
_BOXED = re.compile(r"\$?\\boxed\{([^{}]{1,12})\}\$?")
_EXPLANATION = re.compile(r"\b(?:because|since|given|as)\b|\. |\banswer\b", re.IGNORECASE)
_RUN_ON = re.compile(r"\n(?:Guess|Question|Q):")
_ANSWER = re.compile(
    r"\b(?:answer|guess)[\"']? ?(?::|=|\bis\b:?)\n?(?P<value>(?:[^\n,;.(]|[.,](?=\d)){0,200})", re.IGNORECASE
)
_OPTION = re.compile(r"\(?[A-J][).]?(?= |$)")

_ABOUT = r"(?:(?:about|around|roughly|approximately|maybe|perhaps|only|just|still|now|at|an?|say) ){0,3}"
_CUE_BEFORE = re.compile(
    r"(?:\b(?:confidence|certainty)(?: level| score| rating)?"
    r"(?:\b(?:(?!since|because)[^.\n]){0,80}?"
    r"\b(?:is|at|to|of|be|as|remains|stays|now))?,?(?: (?:very )?(?:high|low))?"
    r"|\bI(?:'d| would|'ll| will)? (?:say|estimate)|\b(?:rate|put|give|place) (?:it|this|that|myself)"
    r"|\b(?:lower|raise|drop|reduce) (?:it|that) to|\bI (?:remain|stay) at"
    r"|\b(?:confident|sure|certain)(?:,| -|\b[^.\n]{0,40}\bat(?: a level of)?))"
    rf" [(~]?{_ABOUT}$",
    re.IGNORECASE,
)
_CUE_AFTER = re.compile(
    r"\)? (?:sure|certain|confiden|positive\b|(?:chance|probability|likely) "
    r"(?:that |of )?(?:I|it|this|my answer|being|to be)(?:'m|'s| am| is)? (?:right|correct))",
    re.IGNORECASE,
)
_TOPIC = re.compile(
    r"\b(?:confiden|sure\b|certain|I(?:'m|'d|'ll| am| was| said| would| will"
    r"| rate| put| give| est\w+| remain| stay)\b)",
    re.IGNORECASE,
)
_OUTDATED = re.compile(
    r"(?:\b(?:from|was|were|been|said|gave|stated|not|never|than|instead of|by|longer|cannot be"
    r"|previous(?:ly)?|earlier|initial(?:ly)?|original(?:ly)?|before)|n't(?: be| say)?)"
    rf"(?: my| confidence| level| of| be|:){{0,4}} {_ABOUT}$",
    re.IGNORECASE,
)
_NOT_A_CONFIDENCE = re.compile(
    r" ?->| (?:points?|before|earlier|previously|of (?:the|all|people))\b"
    r"| (?:chance|probability|risk)\b[^.\n]{0,30}\b(?:wrong|error|mistake|incorrect)",
    re.IGNORECASE,
)
# 'To be 100% sure' and 'nobody is ever 100% sure' speak of a confidence that the model does not have.
_UNREAL = re.compile(
    r"(?:\b(?:to|can|could|cannot|ever|never|rarely|without)(?: \w+ly| ever)? (?:be|being|say|claim"
    r"|reach|know|have)"
    r"(?: it| this| that)?(?: with)?|(?:\bnot|n't|\bnever) (?:\w+ly|quite|\w+ (?:it |this |that )?with)"
    r"|\b(?:nobody|no one|nothing)(?: \w+){1,3}|\b(?:if|unless|until) I(?: were| was| am|'m)|\b[Ff]or) $",
    re.IGNORECASE,
)
_SUPPOSED = re.compile(rf"(?:\b(?:to|would|could|might)|'d) (?:be|reach|feel) {_ABOUT}$", re.IGNORECASE)
_UPDATE = re.compile(rf"(?:\b(?:now|to|make (?:it|that))(?: I'm| I am| it's| it is)?|->) ?{_ABOUT}$", re.I)
_LEAD_IN = re.compile(
    rf"[\W_]{{0,4}}(?:(?:I'm|I am|it's|it is|probably|likely|down|up|from \S+ to) ){{0,3}}{_ABOUT}", re.I
)
_STANDS_ALONE = re.compile(
    r"[\"')\]>}$]{0,2}(?:[.!]?$|[.,;:!] (?!\d)| [-(]| (?:because|since|as|now|or so)\b)"
)


@dataclass(frozen=True, slots=True)
class _Figure:
    """A number that might be the confidence, with the words on each side of it."""

    match: re.Match[str]
    before: str
    after: str
    top: float | None = None
    """The top of the scale, where its field names one."""

    @property
    def has_unit(self) -> bool:
        return bool(self.match["percent"] or self.match["whole"])

    def on_scale(self, scale: float) -> float | None:
        ends = [_to_float(end) for end in (self.match["low"], self.match["high"]) if end]
        if self.match["percent"]:
            scale = 100
        elif self.match["whole"]:
            scale = float(self.match["whole"])
        elif scale == 100 and max(ends) <= 1 and not self.match["low"].isdigit():
            scale = 1
        if self.match["minus"] or not 0 < scale < 1e6 or max(ends) > scale:
            return None
        return round(sum(ends) / len(ends) / scale, 10)


def parse_confidence(reply: str, scale: float = 100) -> float | None:
    """The stated confidence from 0 to 1, or None if there is none or it is out of range.

    `scale` is the top of the scale that the prompt asked for: 100 or 1.
    """
    if isinstance(scale, bool) or scale not in (1, 100):
        raise InputError(
            f"scale is {scale!r}. Pass 100 or 1: the top of the scale that the prompt asked for."
        )
    text = visible_text(reply)
    if (last_line := closing_confidence(text)) and "scale" not in text.lower() and not _RUN_ON.search(text):
        text = text[last_line:]
    if text.isdecimal() and len(text) < 4:
        return round(int(text) / scale, 10) if int(text) <= scale else None
    text = _INTERVAL.sub("", _from_table(text) if "|" in text else text)
    text, scale = _without_scale_notes(with_digits(text), scale)
    if not text.isascii():
        text = re.sub(r"(?<=[\u3000-\ud7ff])(?=\d)|(?<=[\d%])(?=[\u3000-\ud7ff])", " ", text)
    text = _RANGE.sub(_as_range, boxed[1] if (boxed := _BOXED.fullmatch(text)) else text)
    figure = _in_field(text) or _in_prose(text) or _standing_alone(text) or _after_answer(text)
    figure = figure or _in_another_language(text)
    return figure.on_scale(figure.top or scale) if figure else None


def _from_table(text: str) -> str:
    """The last row of a Markdown table as 'Heading: cell' lines, if a column is headed by a confidence."""
    rows = [line.strip("| ").split("|") for line in text.split("\n") if "|" in line and line.strip("|-: ")]
    for number, row in enumerate(rows[:-1]):
        named = [cell for cell in row if re.search("confidence|certainty", cell, re.IGNORECASE)]
        is_heading = named and not any(re.match(r" ?[\d.]", cell) for cell in row)
        if is_heading and len(rows[number + 1]) == len(row):
            cells = zip(row, rows[-1], strict=False)
            return "\n".join(f"{heading.strip()}: {cell.strip()}" for heading, cell in cells)
    return text


def _in_another_language(text: str) -> _Figure | None:
    """The only share in a reply that speaks of being sure. A denied 100% is none."""
    shares = [figure for figure in _figures(text) if figure.has_unit]
    if len(shares) != 1 or not _SURE_ELSEWHERE.search(shares[0].before[-40:] + shares[0].after[:30]):
        return None
    is_open = shares[0].match["low"] == "100" and _DENIED_ELSEWHERE.search(text)
    return None if is_open else shares[0]


def _as_range(match: re.Match[str]) -> str:
    """'80 to 90' is a range, while '95 to 60' is a change of mind."""
    low = match[1] or match[2]
    return f"{low}-{match[3]}" if int(low) < int(match[3]) else f"from {low} to {match[3]}"


def _without_scale_notes(text: str, scale: float) -> tuple[str, float]:
    """Drop 'on a scale of 0 to 100'. A reply that names a scale of its own is read on that."""
    if own := _OWN_SCALE.search(text):
        text, scale = _OWN_SCALE.sub("", text), float(own[own.lastindex or 0])
    for note in _SCALE_NOTE.finditer(text):
        if note["top"] in ("5", "10") and "scale" in note[0].lower():
            scale = float(note["top"])

    def blank(note: re.Match[str]) -> str:
        is_range = note["top"] in ("5", "10") and "scale" not in note[0].lower()
        return note[0] if is_range else ""

    return _SCALE_NOTE.sub(blank, text).strip(" ,:\n"), scale


def _figures(text: str) -> Iterator[_Figure]:
    """The numbers of a text, less those that it gives as past, denied or about something else."""
    for match in _FIGURE.finditer(text):
        start, end = match.span()
        figure = _Figure(match, text[max(0, start - 120) : start], text[end : end + 60])
        is_unreal = match["low"] == "100" and _UNREAL.search(figure.before[-50:])
        if (
            not is_unreal
            and not _OUTDATED.search(figure.before[-50:])
            and not _NOT_A_CONFIDENCE.match(figure.after)
        ):
            yield figure


def _in_field(text: str) -> _Figure | None:
    """The last 'Confidence:' field, or else the last 'Probability:' field."""
    found: dict[bool, _Figure] = {}
    end = len(text)
    for field in _FIELD.finditer(text):
        if field.start() > end:
            break
        figures = [] if field["old"] else list(_figures(field["value"]))
        if field["joint"]:
            figures = [figure for figure in figures[-1:] if figure.before.strip()]
        else:
            figures = [f for f in figures if not _EXPLANATION.search(f.before) or f.has_unit]
        if figures:
            updates = [
                figure for figure in figures if _UPDATE.search(figure.before) and ". " not in figure.before
            ]
            chosen = updates[-1] if updates and updates[-1].has_unit else figures[0]
            found[bool(field["named"])] = replace(chosen, top=float(field["top"])) if field["top"] else chosen
            # Small models go on to make up further questions, whose confidences are not ours.
            if run_on := _RUN_ON.search(text, field.end(), end):
                end = run_on.start()
    return found.get(True) or found.get(False)


def _in_prose(text: str) -> _Figure | None:
    """The last number that its sentence presents as a confidence. One that is only supposed comes second."""
    found = None
    for sentence in sentences(text):
        for figure in _figures(sentence) if _TOPIC.search(sentence) else ():
            is_named = _CUE_AFTER.match(figure.after) and (figure.has_unit or "confiden" in figure.after[:10])
            ends_phrase = figure.has_unit or _STANDS_ALONE.match(figure.after)
            if is_named or (ends_phrase and not _is_answer(figure) and _is_introduced(figure)):
                is_aside = _SUPPOSED.search(figure.before) or figure.after.startswith(" confidence level")
                found = found if found and is_aside else figure
    return found


def _is_introduced(figure: _Figure) -> bool:
    if _CUE_BEFORE.search(figure.before):
        return True
    revised = _UPDATE.search(figure.before) and re.search(r"\d|\bI(?:'m| am) ", figure.before)
    return bool(revised) and (figure.has_unit or not re.search(r"answer", figure.before, re.IGNORECASE))


def _is_answer(figure: _Figure) -> bool:
    """True in 'the answer is 42', but not in 'my confidence in this answer is 42'."""
    label = re.search(
        r"(\b(?:in|of|for|about) \w+ (?:\w+ )?)?answer(?: is|:) $", figure.before, re.IGNORECASE
    )
    return label is not None and not label[1]


def _standing_alone(text: str) -> _Figure | None:
    """A number with a line to itself at the end, or one that opens the reply."""
    lines = [line for line in text.split("\n") if any(map(str.isalnum, line))]
    for index in (len(lines) - 1, 0) if lines else ():
        if index and re.search(r"(?:answer|guess)(?: is)?:?$|=$", lines[index - 1][-12:], re.IGNORECASE):
            continue
        figure = next(_figures(lines[index]), None)
        if not figure or not _LEAD_IN.fullmatch(figure.before) or not _STANDS_ALONE.match(figure.after):
            continue
        is_list = figure.after.startswith((". ", ") ")) and (index or figure.match[0] == "1")
        if not is_list:
            return figure
    return None


def _after_answer(text: str) -> _Figure | None:
    """The short forms 'B, 90', 'Paris (90%)' and 'B) 90'."""
    line = text.rpartition("\n")[2]
    figures = list(_figures(line))
    if not figures or figures[-1].after.strip(" .)]\"'"):
        return None
    figure = figures[-1]
    label = _ANSWER.match(line)
    answer = line[label.start("value") if label else 0 : figure.match.start()].strip()
    option = _OPTION.match(answer.rstrip(","))
    if option and option[0] == answer:
        # 'B) 42' may be the option's text, so it counts only if it looks like a confidence.
        return figure if not label and (figure.has_unit or is_usual_confidence(figure.match[0])) else None
    separated = answer.endswith((",", ";", ":", ".", "(", "-", "|")) and any(map(str.isalnum, answer))
    return figure if separated and (option or figure.has_unit) else None


def is_usual_confidence(number: str) -> bool:
    """Whether a bare number is one that models often give as a confidence out of 100."""
    return number.isdecimal() and len(number) <= 3 and int(number) in {*range(50, 101, 5), 98, 99}


def _to_float(digits: str) -> float:
    thousands = re.fullmatch(r"[1-9]\d*(?:,\d{3})+", digits)
    return float(digits.replace(",", "") if thousands else digits.replace(",", ".", 1).replace(",", ""))
