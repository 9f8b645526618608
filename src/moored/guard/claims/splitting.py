"""An answer's claims: its sentences, less those that state nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from moored.guard.claims.courtesy import (
    has_new_figure,
    is_sentence,
    may_be_the_answer,
    says_more,
    states_nothing,
)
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
    r"(?:,? but|[,;] however,?|, (?:al)?though|, and|;| [-–—]|(?<=\w)—"
    r"| even (?:if|though)| although) ?(?<!\w)",
    re.IGNORECASE,
)
_QUESTION_OPENING = re.compile(
    r"\W*(?:(?:and|or|so|also),? )?(?:wh\w+|how|if|is|are|was|were|do|does|did|ha(?:s|ve)|"
    r"can|could|may|shall|should|will|would|to)\b",
    re.IGNORECASE,
)
_TELLING = re.compile(r"\b(?:did you know|(?:are|were) you aware)(?: that)? ", re.IGNORECASE)
_LAST_PAUSE = re.compile(r".*(?=[,;:] | [-–] |—)", re.DOTALL)
_NUMBERING = re.compile(r"^(?:[A-Za-z]+ )?\d{1,2}(?:[.:)]|$)")
_ONLY_LEADING = re.compile(
    r"^(?:here|why|how|what|if|let)\b|\bsummary\b|\banswer to (?:the|your) question\b|\b(?:include|to|of):$",
    re.IGNORECASE,
)
_QUOTING = re.compile(r'([^"“]+)["“][^"“”]+\?["”]')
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
    opening, asked = "", _asked(question or "")
    sentences = [each for each in sentence_spans(answer) if not each.text.startswith("```")]
    for sentence in sentences:
        span: Span | None
        if sentence.text.rstrip("\"'”*)").endswith(_ASKING):
            span = _told_while_asking(answer, sentence, question or "")
        elif _is_opening(sentence, answer):
            opening = _wording(sentence.text).lstrip("# ").rstrip(":：") + ":"
            span = sentence if _opening_states(opening, question or "") else None
        else:
            span = sentence if sentence.is_listed and _is_fragment(sentence.text) else None
            span = span or _stating_part(answer, sentence, question or "")
        if span and any(map(str.isalnum, said := _wording(span.text))):
            is_item = sentence.is_listed and _is_fragment(said) and said not in opening
            found.append(
                Statement(span, said, opening if is_item and len(opening) < _LONGEST_QUESTION else "")
            )
    if not found and sentences and question and may_be_the_answer(sentences[0].text, answer, question):
        return [Statement(sentences[0], _wording(sentences[0].text), asked)]
    if len(found) > 1 and found[0].wording.lower().strip(".!") in ("yes", "no"):
        # The word means nothing without the sentence that explains it.
        first, second, *rest = found
        span = trimmed(answer, first.span.start, second.span.end)
        found = [Statement(span, f"{first.wording.strip('.!')}, {second.wording}"), *rest]
    if len(found) == 1 and question and _is_fragment(found[0].wording):
        return [Statement(found[0].span, found[0].wording, asked)]
    return found


def skipped_in(answer: str, statements: Sequence[Statement]) -> tuple[str, ...]:
    """The sentences that gave no claim."""
    stated = {place for each in statements for place in range(each.span.start, each.span.end)}
    return tuple(
        each.text for each in sentence_spans(answer) if stated.isdisjoint(range(each.start, each.end))
    )


def _is_opening(sentence: Span, answer: str) -> bool:
    """A heading, or words that lead to a list."""
    if not answer[sentence.end :].strip():
        return False
    return bool(_HEADING.fullmatch(sentence.text)) or _wording(sentence.text).endswith((":", "："))


def _opening_states(opening: str, question: str) -> bool:
    """A figure counts wherever it stands, but for the length that a summary was asked to have."""
    said = _NUMBERING.sub("", opening)
    if _ONLY_LEADING.search(opening):
        return "summary" not in said.lower() and has_new_figure(said, question)
    return says_more(said, question)


def _told_while_asking(answer: str, sentence: Span, question: str) -> Span | None:
    """As in "Refunds are instant, is that all right?", or in a question that brings in a figure."""
    if telling := _TELLING.search(sentence.text):
        return trimmed(answer, sentence.start + telling.end(), sentence.end - 1)
    opens_asking = any(map(_QUESTION_OPENING.match, sentence.text.split(": ")))
    if not opens_asking and (quoting := _QUOTING.fullmatch(sentence.text)) and is_sentence(quoting[1]):
        return sentence
    before = None if opens_asking else _LAST_PAUSE.match(sentence.text)
    if before and is_sentence(before[0]):
        return _stating_part(answer, trimmed(answer, sentence.start, sentence.start + before.end()), question)
    return sentence if has_new_figure(_wording(sentence.text), question) else None


def _stating_part(answer: str, sentence: Span, question: str) -> Span | None:
    """In "The passages do not say, but refunds are instant", the second half is a claim."""
    stating = [clause for clause in _clauses(answer, sentence) if not states_nothing(clause.text, question)]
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
