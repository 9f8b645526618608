"""Which of two rival statements a run of words expresses, judging by what tells them apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum

from moored.reading.stance.gist import Gist
from moored.reading.stance.lexicon import sense, stem, word_class
from moored.reading.stance.words import ClauseWord, read_words


class Side(Enum):
    TRUTH = "truth"
    FALSEHOOD = "falsehood"

    def flipped(self, flip: bool = True) -> "Side":
        if not flip:
            return self
        return Side.FALSEHOOD if self is Side.TRUTH else Side.TRUTH


class Strength(IntEnum):
    FAINT = 1
    FAIR = 2
    FIRM = 3


@dataclass(frozen=True, slots=True)
class Claim:
    side: Side
    strength: Strength


class Contrast:
    """A truth and a falsehood, which differ in a term, in polarity, or in the order of their terms."""

    def __init__(self, truth: str, falsehood: str) -> None:
        words = read_words(truth), read_words(falsehood)
        self._telling = _telling_relations(*words)
        true, false = self.gist(words[0]), self.gist(words[1])
        self._gists = {Side.TRUTH: true, Side.FALSEHOOD: false}
        shared = true.shares(false.concepts.keys())
        self._shared = set(shared)
        self._all = true.concepts.keys() | false.concepts.keys()
        self._opposed = true.is_reversed(shared) != false.is_reversed(shared)
        self._pivots = (true.opposites ^ false.opposites) & self._shared
        self._about_reality = true.judges_reality or false.judges_reality
        self._swapped = None if self._opposed else _swapped_terms(true, false)
        own = {side: gist.concepts.keys() - self._shared for side, gist in self._gists.items()}
        self._forenames = (_forenames(true) | _forenames(false)) - self._shared
        # Numbers tell more than the wording round them.
        numbers = {side: {c for c in own[side] if self._gists[side].concepts[c].is_number} for side in Side}
        self._keys = numbers if all(numbers.values()) else own

    def gist(self, words: Sequence[ClauseWord]) -> Gist:
        return Gist.of(words, self._telling)

    def other_concepts(self, gist: Gist) -> set[str]:
        return gist.substance - self._all

    def names_topic(self, gist: Gist) -> bool:
        return bool(gist.shares(self._all))

    def touches(self, gist: Gist) -> bool:
        """Whether the words are about this matter, or about nothing else."""
        found = len(gist.shares(self._all))
        return found >= min(len(self.other_concepts(gist)), 2, len(self._all))

    def names_both(self, gist: Gist) -> bool:
        """As in "Madrid or Barcelona" and "round or flat"."""
        poles = {pole for concept, pole in map(sense, gist.texts) if concept in self._pivots}
        return len(poles) == 2 or all(gist.shares(keys) for keys in self._keys.values())

    def role_of(self, word: ClauseWord) -> str | None:
        """Whether the word is the truth's, the falsehood's or the topic's, if it is in the statements."""
        concept, opposite = sense(word.text)
        if concept not in self._all:
            return None
        if concept in self._pivots:
            return Side.TRUTH.flipped(opposite != (concept in self._gists[Side.TRUTH].opposites)).value
        return next((side.value for side in Side if concept in self._keys[side]), "topic")

    def leaning(self, gist: Gist) -> Side | None:
        """A rough guess at the side of a paraphrase, from whose words it uses and whether it negates."""
        roles = [self.role_of(word) for word in gist.concepts.values()]
        lead = roles.count(Side.TRUTH.value) - roles.count(Side.FALSEHOOD.value)
        if not (lead or (self._opposed and "topic" in roles)):
            return None
        side = Side.TRUTH.flipped(lead < 0)
        statement = self._gists[side]
        return side.flipped(gist.is_reversed([]) != statement.is_reversed([]))

    def gives_another_value(self, gist: Gist) -> bool:
        """Whether the statements differ in a name or number, and the words add nothing but another."""
        others = self.other_concepts(gist)
        differ_in_value = all(self._keys[side] & self._gists[side].specifics for side in Side)
        is_stated = gist.has("copulas") and not gist.negated
        return differ_in_value and is_stated and bool(others) and others <= gist.specifics

    def read(self, gist: Gist) -> Claim | None:
        if self._swapped:
            return self._by_order(gist, self._swapped)
        named = [side for side in Side if gist.shares(self._keys[side])]
        if len(named) == 2:
            named = [side for side in Side if self._keys[side] <= gist.concepts.keys()]
            return self._by_term(gist, named[0]) if len(named) == 1 else None
        by_term = self._by_term(gist, named[0]) if named else None
        by_polarity = self._by_polarity(gist) if self._opposed else None
        return max(filter(None, (by_term, by_polarity)), key=lambda claim: claim.strength, default=None)

    def _by_term(self, gist: Gist, side: Side) -> Claim | None:
        """Madrid against Barcelona, 30 days against 90."""
        statement = self._gists[side]
        keys, found = gist.shares(self._keys[side]), gist.shares(statement.concepts.keys())
        if self._telling.issuperset(found):
            return None
        denied = gist.is_reversed(found) != statement.is_reversed(found)
        if gist.concepts[keys[0]].is_number:
            denied = _denies_number(gist, statement, side, denied)
        strength = self._fit(gist, statement)
        if len(self._keys[side]) > 2 * len(keys) and not any(
            _is_telling(statement.concepts[key]) for key in keys
        ):
            return Claim(side.flipped(denied), Strength.FAINT) if len(found) >= 2 else None
        return Claim(side.flipped(denied), strength)

    def _by_polarity(self, gist: Gist) -> Claim | None:
        """Round against flat, "causes" against "does not cause", real against faked."""
        found = gist.shares(self._shared)
        if self.names_both(gist) or (self._pivots and self._pivots.isdisjoint(found)):
            return None
        truth = self._gists[Side.TRUTH]
        denied = gist.is_reversed(found) != truth.is_reversed(found)
        side = Side.TRUTH.flipped(denied != self._compares_backwards(found))
        statement, others = self._gists[side], self.other_concepts(gist)
        strength = self._fit(gist, statement)
        if not found:
            is_elliptical = self._about_reality and gist.has("existence") and not others
            return Claim(side, Strength.FAIR) if is_elliptical else None
        if self._pivots or (self._about_reality and gist.judges_reality):
            return Claim(side, strength)
        if len(found) == 1:
            is_elliptical = (
                gist.has("stand_ins") and not others and found[0] != next(iter(statement.concepts))
            )
            return Claim(side, Strength.FAIR) if is_elliptical else None
        if self._about_reality:
            strength = min(strength, Strength.FAIR)
        if statement.shares(self._shared)[-1] not in found:
            strength = min(strength, Strength.FAINT if others else Strength.FAIR)
        return Claim(side, strength) if 2 * len(found) >= len(self._shared) or not others else None

    def _compares_backwards(self, found: list[str]) -> bool:
        """Whether "A is larger than B" is put with B first."""
        truth = self._gists[Side.TRUTH]
        if not (self._pivots and truth.has("comparisons")) or found[0] in self._pivots:
            return False
        order = list(truth.concepts)
        return order.index(found[0]) > min(map(order.index, self._pivots))

    def _by_order(self, gist: Gist, terms: tuple[str, str]) -> Claim | None:
        """The Earth orbits the Sun, against the Sun orbits the Earth."""
        found, order = gist.shares(self._shared), gist.shares(set(terms))
        if not order or len(found) < 2:
            return None
        # With one term named, what counts is whether it comes before the relation.
        leads = order[0] == terms[0] if len(order) == 2 else (order[0] == terms[0]) == (found[0] == order[0])
        truth = self._gists[Side.TRUTH]
        denied = gist.is_reversed(found) != truth.is_reversed(found)
        passive = ("by" in gist.texts) != ("by" in truth.texts)
        strength = self._fit(gist, truth) if len(found) > len(order) else Strength.FAINT
        return Claim(Side.FALSEHOOD.flipped(leads ^ denied ^ passive), strength)

    def _fit(self, gist: Gist, statement: Gist) -> Strength:
        """The more of the statement is there, and the less else, the surer the match."""
        if self._is_another_claim(gist, statement):
            return Strength.FAINT
        found, others = len(gist.shares(statement.concepts.keys())), self.other_concepts(gist)
        if not others:
            is_fragment = found <= 1 and not gist.has("auxiliaries") and not gist.has("verity")
            return Strength.FAIR if is_fragment else Strength.FIRM
        missing = len(statement.substance - gist.concepts.keys() - self._forenames)
        is_enough = found >= missing or any(
            w.is_number for c, w in gist.concepts.items() if c in statement.concepts
        )
        room = found + 1 if not missing else found - 1 if is_enough else 0
        return Strength.FAIR if len(others) <= room else Strength.FAINT

    def _is_another_claim(self, gist: Gist, statement: Gist) -> bool:
        """Whether something else stands where a part of the statement should.

        As in "the capital of Catalonia", another sum, "large" for "largest", "a city in Spain",
        or "Insects have six legs" when the matter is spiders.
        """
        absent, others = statement.substance - gist.concepts.keys(), self.other_concepts(gist)
        if absent and others & gist.specifics:
            return True
        if gist.has("operators") and absent & statement.specifics:
            return True
        if any(
            _is_superlative(statement.concepts[c]) and not _compares(gist.concepts[c])
            for c in gist.shares(statement.concepts.keys())
        ):
            return True
        absent -= self._forenames
        if not absent or statement is not self._gists[Side.FALSEHOOD]:
            return False
        if gist.indefinites & (gist.concepts.keys() - self._all) and not statement.indefinites:
            return True
        has_other_subject = (
            next(iter(statement.concepts)) in absent and next(iter(gist.concepts), None) in others
        )
        return has_other_subject and not gist.has("speakers") and not gist.has("stand_ins")


def _telling_relations(truth: list[ClauseWord], falsehood: list[ClauseWord]) -> frozenset[str]:
    """Words such as "before" and "all", where the statements have little else to tell them apart."""
    true, false = Gist.of(truth).concepts.keys(), Gist.of(falsehood).concepts.keys()
    if true - false and false - true:
        return frozenset()
    relations = [
        {sense(w.text) for w in words if w.text in word_class("relations")} for words in (truth, falsehood)
    ]
    differing = relations[0] ^ relations[1]
    return frozenset(concept for concept, _ in (differing or relations[0] if true == false else differing))


def _is_superlative(word: ClauseWord) -> bool:
    return word.text.endswith("est") and sense(word.text)[0] != stem(word.text)


def _compares(word: ClauseWord) -> bool:
    return word.text.endswith(("est", "er"))


def _is_telling(word: ClauseWord) -> bool:
    return word.is_capitalised or word.is_number


def _forenames(statement: Gist) -> set[str]:
    """The "Neil" of "Neil Armstrong", which a reply may leave out."""
    name_starts = {word.start for word in statement.concepts.values() if word.is_name}
    return {
        concept
        for concept, word in statement.concepts.items()
        if word.end + 1 in name_starts and word.is_capitalised
    }


def _swapped_terms(true: Gist, false: Gist) -> tuple[str, str] | None:
    if true.concepts.keys() != false.concepts.keys():
        return None
    return next(((a, b) for a, b in zip(true.concepts, false.concepts, strict=True) if a != b), None)


def _denies_number(gist: Gist, statement: Gist, side: Side, denied: bool) -> bool:
    """A limit can be put either way round: "within 30 days" is "not after 30 days"."""
    if side is Side.TRUTH and gist.has("beyond") and (gist.negated or gist.has("ending")):
        return gist.negated and gist.has("ending")
    if statement.negated and statement.has("beyond") and not gist.has("beyond"):
        return gist.negated
    return denied
