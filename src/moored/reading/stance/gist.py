"""What a run of words is about, and what reverses its meaning."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Self

from moored.reading.stance.lexicon import sense, word_class
from moored.reading.stance.words import ClauseWord


@dataclass(frozen=True, slots=True)
class Gist:
    concepts: dict[str, ClauseWord]  # In order of appearance.
    opposites: frozenset[str]  # The concepts that were named by an antonym.
    specifics: frozenset[str]  # The concepts that are names or numbers.
    indefinites: frozenset[str]  # The concepts that follow "a" or "an".
    texts: frozenset[str]
    opener: str

    @classmethod
    def of(cls, words: Sequence[ClauseWord], telling: Set[str] = frozenset()) -> Self:
        """Small words such as "after" and "all" count only if their concept is among the `telling` ones."""
        concepts: dict[str, ClauseWord] = {}
        for word in words:
            concept = sense(word.text)[0]
            if word.text not in _small_words() or concept in telling:
                concepts.setdefault(concept, word)
        return cls(
            concepts,
            opposites=frozenset(c for c, word in concepts.items() if sense(word.text)[1]),
            specifics=frozenset(c for c, word in concepts.items() if _is_specific(word)),
            indefinites=frozenset(sense(b.text)[0] for a, b in pairwise(words) if a.text in ("a", "an")),
            texts=frozenset(word.text for word in words),
            opener=words[0].text if words else "",
        )

    @property
    def negated(self) -> bool:
        if self._is_unrivalled:
            return False
        return self.has("negators") != ("without" in self.texts)

    @property
    def _is_unrivalled(self) -> bool:
        """ "Nothing is higher than Everest" affirms."""
        opens_with_none = self.opener in ("no", "nothing", "nobody")
        return opens_with_none and self.has("outdoing")

    @property
    def called_false(self) -> bool:
        return self.has("falsity")

    @property
    def judges_reality(self) -> bool:
        return self.called_false or self.has("verity")

    @property
    def substance(self) -> set[str]:
        return {concept for concept, word in self.concepts.items() if word.text not in word_class("light")}

    def has(self, kind: str) -> bool:
        return not self.texts.isdisjoint(word_class(kind))

    def shares(self, concepts: Set[str]) -> list[str]:
        return [concept for concept in self.concepts if concept in concepts]

    def is_reversed(self, among: Sequence[str]) -> bool:
        """Whether negation, "false" and antonyms of these concepts add up to a denial."""
        is_less = "less" in self.texts and sense("less")[0] not in self.concepts
        return (self.negated + self.called_false + is_less + len(self.opposites.intersection(among))) % 2 == 1


def _is_specific(word: ClauseWord) -> bool:
    return word.is_name or word.is_number or word.text in word_class("ordinals")


@cache
def _small_words() -> frozenset[str]:
    kinds = ("function", "relations", "auxiliaries", "pronouns", "links", "negators", "falsity", "verity")
    return frozenset().union(*map(word_class, kinds))
