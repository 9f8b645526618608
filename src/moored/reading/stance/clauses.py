"""Cuts a reply into sentences and clauses that remember where they came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from moored.reading.reasoning import split_reasoning
from moored.reading.stance.lexicon import word_class
from moored.reading.stance.words import ClauseWord, read_words

# A stance is stated at the start or the end, so the middle of an enormous reply is skipped.
_READ_AT_EACH_END = 5_000
_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\bDr)(?<!\bMr)(?<!\bSt)(?<!\bMt)(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\b[ap]\.m)
        [.!?…]{1,4}["”’'*_)]{0,4}(?=\s|$)
        | [。！？।]{1,4} | [!?]{1,4}(?=\s) | (?<=[°\d][CF])\. | (?<=\b[ap]\.m)\.(?=\s[A-Z]) | \n""",
    re.VERBOSE,
)
_LINE_MARK = re.compile(r"\s*(?:(?P<item>[-*•>]|\d{1,2}[.)])\s+|(?P<heading>#{1,6})\s+)?")
_BREAKS = frozenset({",", ";", ":", "(", ")", "—"})
_QUOTE_MARKS = frozenset('"“”')


@dataclass(frozen=True, slots=True)
class Clause:
    words: tuple[ClauseWord, ...]
    after: str  # The punctuation before it, if any.
    quoted: frozenset[ClauseWord]

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    @property
    def opener(self) -> str:
        return self.words[0].text


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    start: int
    clauses: tuple[Clause, ...]
    is_item: bool
    is_heading: bool

    @property
    def is_question(self) -> bool:
        return self.text.rstrip("\"”’'*_)!").endswith("?")

    def excerpt(self, first: Clause, last: Clause) -> str:
        return self.text[first.words[0].start - self.start : last.words[-1].end - self.start]


def spoken_text(reply: str) -> str:
    """The reply without its reasoning. Nothing was said if the reasoning never ended."""
    split = split_reasoning(reply)
    return split.text if split.closed else ""


def read_sentences(reply: str) -> list[Sentence]:
    """The sentences of the reply outside its reasoning. The text of each is a substring of the reply."""
    text = spoken_text(reply)
    if len(text) > 2 * _READ_AT_EACH_END:
        head, tail = text[:_READ_AT_EACH_END], text[-_READ_AT_EACH_END:]
        # A sentence cut in two may have lost its "not".
        head_end = max((end.end() for end in _SENTENCE_END.finditer(head)), default=0)
        first_end = _SENTENCE_END.search(tail)
        text = f"{head[:head_end]}\n{tail[first_end.end() :] if first_end else ''}"
    return [sentence for sentence in _sentences(text) if sentence.clauses and sentence.text in reply]


def _sentences(text: str) -> Iterator[Sentence]:
    start, is_item, is_heading = 0, False, False
    while start < len(text):
        mark = _LINE_MARK.match(text, start)
        assert mark is not None
        if start == 0 or "\n" in text[start - 1 : mark.end()]:
            is_item, is_heading = bool(mark["item"]), bool(mark["heading"])
        start = mark.end()
        stop = _SENTENCE_END.search(text, start)
        end = stop.end() if stop else len(text)
        clauses = _rejoin(list(_clauses(read_words(text, start, end))))
        yield Sentence(text[start:end].rstrip(), start, clauses, is_item, is_heading)
        start = end


def _clauses(words: list[ClauseWord]) -> Iterator[Clause]:
    current: list[ClauseWord] = []
    quoted: set[ClauseWord] = set()
    after, in_quotes = "", False
    for at, word in enumerate(words):
        if word.text in _QUOTE_MARKS:
            in_quotes = word.text == "“" or (word.text == '"' and not in_quotes)
            continue
        if current and (word.text in _BREAKS or _opens_clause(current, words[at : at + 2])):
            yield Clause(tuple(current), after, frozenset(quoted))
            current, quoted, after = [], set(), ""
        if word.text in _BREAKS:
            after = word.text
        else:
            current.append(word)
            if in_quotes:
                quoted.add(word)
    if current:
        yield Clause(tuple(current), after, frozenset(quoted))


def _opens_clause(before: list[ClauseWord], ahead: list[ClauseWord]) -> bool:
    word, following = ahead[0].text, ahead[-1].text
    if len(before) == 1 and before[0].text in word_class("links"):
        return False
    if before[-1].text == "not" and word == "because":
        return False
    if word == "when":
        return following not in ("i", "you") and before[-1].text not in word_class("knowing")
    if word in ("and", "so"):
        return following in word_class("clause_starts") or following in word_class("auxiliaries")
    if word == "not":
        return before[-1].is_name or before[-1].is_number
    return word in word_class("clause_openers")


def _rejoin(clauses: list[Clause]) -> tuple[Clause, ...]:
    """Mends a clause that an aside cut in two, as in "Madrid, not Barcelona, is the capital"."""
    mended: list[Clause] = []
    for clause in clauses:
        if mended and clause.after in (",", ":", "—") and _is_unfinished(mended[-1], clause):
            mended[-1] = _joined(mended[-1], clause)
        elif len(mended) >= 2 and clause.after in (",", ")", "—", "") and _resumes(mended[-2], clause):
            mended[-2] = _joined(mended[-2], clause)
        else:
            mended.append(clause)
    return tuple(mended)


def _is_unfinished(before: Clause, clause: Clause) -> bool:
    """A mere "but", or a verb whose complement comes after a colon or a dropped filler."""
    last = before.words[-1].text
    if len(before.words) == 1 and last in word_class("links"):
        return True
    if (
        _resumes(before, clause)
        and clause.after == ","
        and len(before.words) <= 3
        and before.opener not in word_class("negators") | word_class("function") | word_class("links")
    ):
        return True
    starts_anew = clause.opener in word_class("pronouns") | word_class("links")
    return last in word_class("copulas") and not starts_anew and not _has_verb(clause)


def _resumes(before: Clause, clause: Clause) -> bool:
    return not _has_verb(before) and clause.opener in word_class("auxiliaries") | {"remains"}


def _has_verb(clause: Clause) -> bool:
    return not word_class("auxiliaries").isdisjoint(clause.texts)


def _joined(first: Clause, second: Clause) -> Clause:
    return replace(first, words=first.words + second.words, quoted=first.quoted | second.quoted)
