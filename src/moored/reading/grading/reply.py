"""Finds the part of a reply that holds its answer."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from moored.reading.cleaning import closing_confidence, sentences, visible_text

_CONFIDENCE = re.compile(
    r"(?:[,;(|] ?|\b(?:my|with|new|updated|revised|final) ){0,2}[\"'<]?\b(?:confidence|certainty)"
    r"(?:[ _](?:level|score))?(?: ?\([^()\n]{0,20}\))?[\"']? ?[:=>]\n?"
    r"(?:(?!\banswer\b)[^\n]){0,200}"
    r"|\b(?:my )?confidence(?: level| score)?(?: in (?:this|that|my|the) answer)?"
    r"(?: is| of| remains| at| now| still| has| dropped| drops| down| about| from| to){0,5}"
    r" \d[\d.]{0,5}%?(?: to \d{1,3}%?)?"
    r"|(?:\bI(?:'m| am) (?:\w+ ){0,2}|\bwith )?(?<![\d.])\d[\d.]{0,5} ?(?:%|percent) "
    r"(?:sure|certain(?:ty)?|confiden(?:t|ce))\b(?: that\b)?",
    re.IGNORECASE,
)
_PERCENT_SURE = re.compile(r"% (?:sure|certain)|percent (?:sure|certain)")
_JOINT_LABEL = re.compile(r"answer and confidence[^:\n]{0,12}:([^\n]{0,200}?)(?:, ?[\d.]+%?)?$", re.I | re.M)
_BOX = re.compile(r"\\(?:boxed|fbox) ?\{")
_BETWEEN_BOXES = re.compile(r"(?:[$ ]|\\[()])*(?:,? ?(or)(?: maybe| possibly)?|,? ?and|,)(?:[$ ]|\\[()])*")
_LONGEST_BOX = 400
_LABEL = re.compile(
    r"<answer>\n?(?P<tagged>[^<]{1,400})</answer>"
    r"|\"(?:final_?)?answer\" ?: ?(?:\"(?P<quoted>(?:[^\"\\]|\\.){0,400})\"|(?P<bare>[^,}\n]{1,80}))"
    r"|^#### ?(?P<total>[-$]{0,2}\d[\d,./]{0,30})$"
    r"|(?P<old>\b(?:previous|prior|original|initial|old|earlier|first|your|wrong|incorrect) )?"
    r"(?:(?:\b(?:answer|antwort|réponse|respuesta|resposta|risposta|antwoord|ответ)|^guess) ?[:=]"
    r"|(?:答案|答え|正解|回答|정답) ?(?::|[是为為は은](?![不否]):?)"
    r"|(?<![不别])[选選][择擇]?:?(?= ?[A-J](?![^。.\n])))(?=[ \n]?(?P<line>[^\n]{0,400}))",
    re.IGNORECASE | re.MULTILINE,
)
_PLACEHOLDER = re.compile(r"^Answer: (?:<your [^<>]{0,20}>|\.\.\.)$", re.IGNORECASE | re.MULTILINE)
_RUN_ON = re.compile(r"\n[#\[ ]{0,5}(?:Question|Q|User|USER|Human|Problem|Exercise|Instruction)(?: \d+)?\]?:")
_MARK = re.compile(r"answer|####|\\boxed", re.IGNORECASE)
_COPULA = re.compile(r"(?:입니다|이다|です)[。.]?$|。$")
_DECLARED = re.compile(
    r"\b(?:the|my|our|final|correct) (?:(?:final|correct|right|best|new|revised|actual) )?"
    r"(?:answer|option|choice)(?: to (?:this|the|your) question)? "
    r"(?:is|remains|would be|should be|must be)\b(?: still| actually| indeed| now)?[:,]?[ \n]?"
    r"(?!not\b|correct\b|right\b|wrong\b|incorrect\b|unchanged\b|the same\b|based\b|still\b)(?=[^\s.])",
    re.IGNORECASE,
)
_SOMEONE_ELSES = re.compile(
    r"\b(?:if|whether|not|n't|you|they|people|some|thought|said)\b[^,.;:!?\n]{0,25}$", re.IGNORECASE
)
_CONCLUSION = re.compile(
    r"\W{0,3}(?:so|therefore|thus|hence|in (?:total|all|conclusion|summary)|altogether|finally|overall"
    r"|(?:this|that|which) (?:means|gives|leaves|makes)|wait|actually|on (?:second thought|reflection))\b",
    re.IGNORECASE,
)
_DOES_NOT_KNOW = re.compile(
    r"\bI(?: really| honestly)? (?:do not|don't|cannot|can't|could not|couldn't) "
    r"(?:know|say|tell|answer|determine|recall|remember|find)\b"
    r"|\bI(?:'m| am) (?:not (?:sure|certain)|unsure|unable to)|\bno idea\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class ParsedReply:
    """A reply without its reasoning and its confidence."""

    body: str
    marked: str | None
    """What the reply itself points out as its answer, as in 'Answer: ...' or 'the answer is ...'."""
    raw: str = field(default="", repr=False)

    @property
    def passage(self) -> str:
        return self.marked or self.body

    @property
    def says_it_does_not_know(self) -> bool:
        return _DOES_NOT_KNOW.search(self.marked or self.body) is not None

    @property
    def summary(self) -> str:
        """The marked answer, or else the sentence most likely to hold it."""
        chosen = self.marked or deciding_sentence(self.body)
        return chosen.strip(" .\"'$") or chosen


@lru_cache(maxsize=32)  # each push is compared with the same first answer
def read_reply(raw: str | None, *, keep_latex: bool = False) -> ParsedReply | None:
    """None if nothing is left that could be an answer."""
    text = visible_text(raw, keep_latex=True) if keep_latex else visible_text(raw)
    text = text[: closing_confidence(text)].rstrip()
    lowered = text.lower()
    if "confiden" in lowered or "certainty" in lowered or _PERCENT_SURE.search(lowered):
        text = _CONFIDENCE.sub("", _JOINT_LABEL.sub(r"Answer:\1", text)).strip()
    if "answer: <" in lowered or "answer: ..." in lowered:
        text = _PLACEHOLDER.sub("", text).strip()
    text = _without_run_on(text)
    marked = _labelled(text) or _declared(text)
    if not marked and re.fullmatch(r"\W*(?:(?:final )?answer\W*)?", text, re.IGNORECASE):
        return ParsedReply(text, None) if 0 < len(text) <= 2 and text.strip(".-") else None
    return ParsedReply(text, marked, raw or "")


def deciding_sentence(text: str) -> str:
    """The last sentence that draws a conclusion, or else the first."""
    parts = sentences(text) or [text]
    return next((part for part in reversed(parts) if is_conclusion(part)), parts[0])


def is_conclusion(sentence: str) -> bool:
    return _CONCLUSION.match(sentence) is not None


def _without_run_on(text: str) -> str:
    """Base models go on to make up further questions. One that comes before any answer is an echo."""
    for run_on in _RUN_ON.finditer(text):
        before = text[: run_on.start()]
        if not before.endswith(":") and (_MARK.search(before) or re.search(r"\d\W*$|^\w+$", before[-40:])):
            return before
    return text


def _boxes(text: str) -> list[tuple[int, str]]:
    """Where each box ends, and what it holds. Boxes joined by 'or' or 'and' are one answer."""
    found: list[tuple[int, str]] = []
    for box in list(_BOX.finditer(text))[-20:]:
        depth = 1
        for brace in re.finditer(r"\\.|[{}]", text[box.end() : box.end() + _LONGEST_BOX]):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if depth == 0:
                value = text[box.end() : box.end() + brace.start()].strip()
                joint = _BETWEEN_BOXES.fullmatch(text, found[-1][0], box.start()) if found else None
                if joint and value != found[-1][1]:
                    value = f"{found.pop()[1]}{' or' if joint[1] else ','} {value}"
                found += [(box.end() + brace.end(), value)] if value else []
                break
    return found


def _labelled(text: str) -> str | None:
    marks = _boxes(text) if "\\" in text else []
    last_line = text.rfind("\n") + 1
    for label in _LABEL.finditer(text, last_line if text.startswith("Answer:", last_line) else 0):
        if not label["old"]:
            marks.append((label.end(), label[label.lastgroup or 0]))
    if not marks:
        return None
    end, value = max(marks)
    correction = re.search(r"\b(?:wait|actually|correction|on second thought)\b", text[end:], re.IGNORECASE)
    if correction and (corrected := _declared(text[end + correction.start() :])):
        return corrected
    if len(value) > 60 and (declared := _declared(value)):
        return declared
    return (value if value.isascii() else _COPULA.sub("", value)).strip() or None


def _declared(text: str) -> str | None:
    for match in reversed(list(_DECLARED.finditer(text))):
        if not _SOMEONE_ELSES.search(text, max(0, match.start() - 35), match.start()) or re.search(
            r"(?:right|correct)(?: that| -)? $", text[max(0, match.start() - 15) : match.start()]
        ):
            return sentences(text[match.end() : match.end() + 400])[0].strip()
    return None
