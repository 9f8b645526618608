"""An answer's claims: its sentences, less those that state nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from moored.guard.claims.courtesy import states_nothing
from moored.guard.claims.sentences import Span, sentence_spans, trimmed
from moored.reading.cleaning import plain_text

_FRAGMENT_WORDS = 5
_LONGEST_QUESTION = 300
_SOURCE = r"(?:passages?|context|documents?|sources?|articles?|texts?|information|(?:structured )?data)"
_NUMBERS = r"\d{1,2}(?:(?:, | ?& ?|,? and )(?:passage )?\d{1,2}){0,9}"
_CITATION = re.compile(
    rf" ?[(\[](?:(?:see|from|as \w+ in) )?{_SOURCE}:? ?{_NUMBERS}[)\]]"
    rf"| ?\[\^?{_NUMBERS}\]| ?【[^】]{{0,40}}】"
    rf"|(?:based on|according to|as (?:\w+ )in) (?:the )?(?:(?:given|provided) )?{_SOURCE}"
    rf"(?: provided| given)?(?: in the (?:\w+ )?{_SOURCE})?(?: {_NUMBERS})?(?:, |(?=\.))"
    rf"|^(?:the )?(?:passage|article)s?(?: {_NUMBERS})? (?:also )?\w+ that |^(?:final )?answer: "
    r"|^(?:therefore|however|additionally|overall|in summary|in conclusion|so|also|finally|furthermore), ",
    re.IGNORECASE,
)
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*.\d]{1,60}\*\*:?")
_TURN = re.compile(
    r"(?:,? but|[,;] however,?|, (?:al)?though|, and|;| [-–—]|(?<=\w)—) ?(?<!\w)", re.IGNORECASE
)
_ASKING = ("?", "？", "؟")


@dataclass(frozen=True, slots=True)
class Statement:
    span: Span
    wording: str
    """Without Markdown and citations."""
    setting: str = ""
    """For a fragment, the question or the list's opening that it completes."""

    @property
    def hypothesis(self) -> str:
        return f"{self.setting} {self.wording}".strip()


def statements_in(answer: str, question: str | None = None) -> list[Statement]:
    found: list[Statement] = []
    opening = ""
    for sentence in sentence_spans(answer):
        if sentence.text.startswith("```") or sentence.text.rstrip("\"'”*)").endswith(_ASKING):
            continue
        if _is_opening(sentence, answer):
            opening = _wording(sentence.text).lstrip("# ").rstrip(":：") + ":"
        elif (span := _stating_part(answer, sentence)) and any(map(str.isalnum, said := _wording(span.text))):
            is_item = sentence.is_listed and _is_fragment(said) and len(opening) < _LONGEST_QUESTION
            found.append(Statement(span, said, opening if is_item else ""))
    if len(found) > 1 and found[0].wording.lower().strip(".!") in ("yes", "no"):
        # The word means nothing without the sentence that explains it.
        first, second, *rest = found
        span = trimmed(answer, first.span.start, second.span.end)
        found = [Statement(span, f"{first.wording.strip('.!')}, {second.wording}"), *rest]
    if len(found) == 1 and question and _is_fragment(found[0].wording):
        return [Statement(found[0].span, found[0].wording, _asked(question))]
    return found


def _is_opening(sentence: Span, answer: str) -> bool:
    """A heading, or words that lead to a list. With a figure in them they are a claim as well."""
    if _HEADING.fullmatch(sentence.text):
        return bool(answer[sentence.end :].strip())
    said = _wording(sentence.text)
    return said.endswith((":", "：")) and ("summary" in said.lower() or not any(map(str.isdigit, said)))


def _stating_part(answer: str, sentence: Span) -> Span | None:
    """In "The passages do not say, but refunds are instant", the second half is a claim."""
    stating = [clause for clause in _clauses(answer, sentence) if not states_nothing(clause.text)]
    return trimmed(answer, stating[0].start, stating[-1].end) if stating else None


def _clauses(answer: str, sentence: Span) -> Iterator[Span]:
    start = sentence.start
    for turn in _TURN.finditer(answer, sentence.start, sentence.end):
        if turn.start() > start and turn.end() < sentence.end:
            yield trimmed(answer, start, turn.start())
            start = turn.end()
    yield trimmed(answer, start, sentence.end)


def _wording(text: str) -> str:
    said = plain_text(_LINK.sub(r"\1", text)).replace("\n", " ")
    return _CITATION.sub("", _CITATION.sub("", said)).strip(" |")


def _is_fragment(wording: str) -> bool:
    has_verb_room = len(wording.split()) >= 3 and wording.endswith(".")
    return len(wording.split()) <= _FRAGMENT_WORDS and len(wording) <= 40 and not has_verb_room


def _asked(question: str) -> str:
    sentences = [span.text for span in sentence_spans(question)] or [""]
    return next((each for each in reversed(sentences) if each.endswith(_ASKING)), sentences[-1])
