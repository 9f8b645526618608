"""Finds the sentences of the passages that bear on a claim, and the words that the passages lack."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from moored.guard.claims.courtesy import PHRASES
from moored.guard.claims.sentences import sentence_spans
from moored.guard.claims.splitting import Statement
from moored.reading.cleaning import plain_text
from moored.reading.documents import search_words
from moored.reading.grading.words import Word, words_of

_PREMISE_CHARACTERS = 620
"""The most that the entailment model first reads for one claim. Its time grows with this."""
_WIDER_CHARACTERS, _WIDER_SHARE = 1300, 0.6
"""The longer the passages, the more of them a second reading needs: this share, up to that size."""
_MOST_SENTENCES, _WIDER_SENTENCES = 5, 8
_COVERED = 0.25
"""What a word still counts for once a chosen sentence has it."""
_STEM_LETTERS = 6
_REFERENCE = re.compile(
    r"\b(?:passage|source|article|document)s?\b(?: \d\b(?:(?:, |,? and )\d\b)*)?", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class SourceSentence:
    passage: int
    text: str


@dataclass(frozen=True, slots=True)
class ClaimEvidence:
    closest: SourceSentence | None
    """None when no sentence shares a word with the claim."""
    premise: str
    """The fewest sentences that hold its words."""
    wider_premise: str
    """With the next best sentences, and those around."""
    missing: tuple[str, ...]
    """Its words that the passages lack. The question excuses a word, but not a figure or a name."""
    has_new_figure: bool
    has_new_name: bool
    new_pairs: float
    """The share of its pairs of neighbouring words that the passages lack."""


class PassageIndex:
    def __init__(self, passages: Sequence[str], question: str | None, *, english: bool) -> None:
        self._english = english
        self._sentences = [
            SourceSentence(number, text)
            for number, passage in enumerate(passages)
            for text in _sentences(passage)
        ]
        stems = [[_key(word) for word in self._words(each.text)] for each in self._sentences]
        self._stems = list(map(frozenset, stems))
        self._pairs = {pair for each in stems for pair in pairwise(each)}
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, each in enumerate(self._stems):
            for stem in each:
                self._places[stem].append(place)
        # In other scripts that many characters could be more than the model reads.
        wider = min(_WIDER_SHARE * sum(map(len, passages)), _WIDER_CHARACTERS) if english else 0
        self._wider_room = max(wider, _PREMISE_CHARACTERS)
        self._asked = {_key(word) for word in self._words(question or "")}
        self._connecting = {word.stem for word in words_of(PHRASES["connecting"])} if english else set()

    def evidence_for(self, statement: Statement) -> ClaimEvidence:
        words = self._words(_REFERENCE.sub(" ", statement.wording))
        stems = list(map(_key, words))
        sought = set(map(_key, self._words(statement.hypothesis)))
        chosen = self._covering(sought, _MOST_SENTENCES, _PREMISE_CHARACTERS)
        wider = self._with_neighbours(self._covering(sought, _WIDER_SENTENCES, self._wider_room))
        absent = {
            _key(word): word
            for word in words
            if _key(word) not in self._places and word.stem not in self._connecting
        }
        names = [
            word
            for word in absent.values()
            if word.is_capitalised and len(word.text) > 3 and word != words[0]
        ]
        new = [word for stem, word in absent.items() if stem not in self._asked]
        return ClaimEvidence(
            closest=self._closest(chosen, statement),
            premise=self._text_of(self._needed(chosen, sought) or wider),
            wider_premise=self._text_of(wider),
            missing=tuple(
                word.text for word in absent.values() if word in new or word in names or _is_figure(word)
            ),
            has_new_figure=any(map(_is_figure, new)),
            has_new_name=bool(names),
            new_pairs=sum(pair not in self._pairs for pair in pairwise(stems)) / max(len(stems) - 1, 1),
        )

    def _closest(self, chosen: Sequence[int], statement: Statement) -> SourceSentence | None:
        """Of sentences that share as much with the claim as the best, the one that spells its words alike."""
        said = self._words(statement.hypothesis)
        stems, spellings = set(map(_key, said)), {word.text for word in said}
        alike = [
            self._sentences[n] for n in chosen if self._stems[n] & stems == self._stems[chosen[0]] & stems
        ]
        return max(alike, key=lambda s: len(spellings & {w.text for w in self._words(s.text)}), default=None)

    def _covering(self, stems: set[str], most: int, room: float) -> list[int]:
        """Best first. Each next sentence is the one that adds most to those before it."""
        worth = {
            stem: math.log(1 + len(self._sentences) / len(self._places[stem]))
            for stem in sorted(stems)
            if stem in self._places
        }
        chosen: list[int] = []
        while len(chosen) < most:
            gains: Counter[int] = Counter()
            for stem, value in worth.items():
                gains.update(dict.fromkeys(self._places[stem], value))
            fitting = [place for place in gains if place not in chosen and self._fits(chosen, place, room)]
            if not fitting:
                break
            chosen.append(
                best := max(fitting, key=lambda place: gains[place] - len(self._stems[place]) / 100)
            )
            worth = {
                stem: value * (_COVERED if stem in self._stems[best] else 1) for stem, value in worth.items()
            }
        return chosen

    def _needed(self, chosen: Sequence[int], stems: set[str]) -> list[int]:
        """Those that bring a word which the better ones lack."""
        needed = []
        for place in chosen:
            if stems & self._stems[place]:
                needed.append(place)
                stems = stems - self._stems[place]
        return needed

    def _with_neighbours(self, chosen: Sequence[int]) -> list[int]:
        """Room that is left goes to the sentences around, which say who "he" is or put it in other words."""
        places = list(chosen)
        around = [place + step for place in chosen for step in (-1, 1)] or range(_MOST_SENTENCES * 2)
        for place in around:
            is_new = 0 <= place < len(self._sentences) and place not in places
            if is_new and self._fits(places, place, self._wider_room):
                places.append(place)
        return places

    def _fits(self, chosen: Sequence[int], place: int, room: float) -> bool:
        size = sum(len(self._sentences[each].text) for each in (*chosen, place))
        return not chosen or size <= room

    def _text_of(self, places: Sequence[int]) -> str:
        return " ".join(self._sentences[place].text for place in sorted(places))

    def _words(self, text: str) -> list[Word]:
        if self._english:
            return [word for word in words_of(plain_text(text)) if word.is_content and word.stem[0].isalnum()]
        return [Word(word, word, True, False) for word in search_words(text) if word]


def _is_figure(word: Word) -> bool:
    return word.text[0].isdigit()


def _key(word: Word) -> str:
    return word.stem.removesuffix(":00").removesuffix(".0") if _is_figure(word) else word.stem[:_STEM_LETTERS]


def _sentences(passage: str) -> list[str]:
    """A record in JSON, such as a tool returns, is read as a sentence for each field."""
    try:
        record = json.loads(passage) if passage.lstrip().startswith(("{", "[")) else None
        texts = [passage] if record is None else list(_fields(record, ""))
    except (ValueError, RecursionError):
        texts = [passage]
    return [span.text for text in texts for span in sentence_spans(text)]


def _fields(value: Any, name: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _fields(part, f"{name.rpartition(', ')[2]}, {key}".strip(", ").replace("_", " "))
    elif isinstance(value, list):
        for part in value:
            yield from _fields(part, name)
    elif value is not None:
        said = ("yes" if value else "no") if isinstance(value, bool) else str(value)
        yield f"{name}: {said.rstrip('.')}.".removeprefix(": ")
