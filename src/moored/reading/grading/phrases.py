"""Finds a gold name or phrase among a reply's words, whole or in a form that people accept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from moored.reading.grading.words import OPERATORS, AskedQuestion, Word, content_stems, normalised, words_of

# These say what sort of thing is named, so leaving them out changes nothing.
GENERIC = content_stems(
    "river lake mount mountain ocean sea island city county state king queen sir lord saint dr mr mrs "
    "president general captain jr inc plc ltd company battle effect principle fallacy bias theory law "
    "system process"
)
# These make another thing of a name: York is not New York.
_DISTINGUISHING = content_stems("new north south east west non anti")
_NICKNAMES = [
    set(pair.split("/"))
    for pair in re.findall(
        r"\S+",
        """bill/william billy/william bob/robert bobby/robert dick/richard jim/james jimmy/james joe/joseph
        tom/thomas mike/michael ted/edward teddy/theodore tony/anthony dave/david steve/stephen andy/andrew
        nick/nicholas liz/elizabeth kate/katherine harry/henry chuck/charles larry/lawrence""",
    )
]
_DOUBT = frozenset({"either", "maybe", "perhaps", "possibly", "could", "might", "may", "guess", "sure"})
NEGATION = re.compile(r"\b(?:not|never|cannot|neither|nor|unlike)\b|n't", re.IGNORECASE)
_ASKS_FOR_ORDER = re.compile(r"\b(?:order|sort|rank|arrange|sequence|reverse)", re.IGNORECASE)

Places = list[int | None]


@dataclass(frozen=True, slots=True)
class Phrase:
    """One gold answer, prepared for matching against replies to one question."""

    whole: str
    short_forms: frozenset[str]
    """The phrase written as one word, and a name's initials."""
    words: tuple[Word, ...]
    needed: frozenset[str]
    """The stems that carry the answer: those that are neither generic nor already in the question."""
    essential: frozenset[str]
    """The needed stems that even a shortened answer must have, such as a surname."""
    may_lack: int
    is_description: bool
    """A run of ordinary words, which a right answer is likely to put differently."""
    is_sentence: bool
    """So long that a right answer may share none of its words."""
    is_echo: bool
    """All of it is in the question, so a reply may mention it without choosing it."""
    is_negative: bool
    is_sequence: bool
    """A formula, an ordering or unspaced script, whose words count only in their order."""


def prepare_phrase(text: str, question: AskedQuestion) -> Phrase:
    text = re.sub(r"(?<=\w) \([^()]*\)$|, (?:who|which) .*", "", text)
    text = re.sub(r" ?-> ?", ", ", text)
    everything = words_of(text)
    words = [word for word in everything if word.is_content] or [w for w in everything if w.text.isalnum()]
    stems = frozenset(word.stem for word in words)
    fresh = stems - question.stems
    needed = fresh - GENERIC or fresh or stems - GENERIC or stems
    is_name = all(word.is_capitalised for word in words) and re.search(r"\b[Ww]ho", question.asked)
    is_ordering = len(words) > 2 and _ASKS_FOR_ORDER.search(question.text) is not None
    is_symbolic = not stems.isdisjoint(OPERATORS) or re.fullmatch(r"[\u3040-\u9fff]+", text) is not None
    return Phrase(
        whole=normalised(text).replace(" ", ""),
        short_forms=_short_forms(words) if fresh else frozenset(),
        words=tuple(words),
        needed=needed,
        essential=_essential(text, words, needed) if fresh or "," in text else needed,
        may_lack=len(needed) - 1 if is_name else len(needed) // 2,
        is_description=len(needed) > 2 and not any(word.is_capitalised for word in words[1:]),
        is_sentence=not is_ordering and _is_sentence(text, words),
        is_echo=not fresh,
        is_negative=NEGATION.search(text) is not None,
        is_sequence=is_symbolic or (is_ordering and (not fresh or "," in text)),
    )


def _is_sentence(text: str, words: list[Word]) -> bool:
    ordinary = sum(not word.is_capitalised and word.text.isalpha() for word in words)
    length = len(re.findall(r"\S*\w\S*", text)) + len(re.findall(r"[\u3040-\u9fff]", text)) // 2
    is_list = 3 * (text.count(",") + text.count(" and ")) >= length and "," in text
    is_punctuated = text[:1].isupper() and text.endswith(".")
    return not is_list and ordinary >= 2 and (length >= 6 or (length >= 3 and is_punctuated))


def _short_forms(words: list[Word]) -> frozenset[str]:
    """As in 'Spiderman' for 'Spider-Man', and 'UK' for 'United Kingdom'."""
    if len(words) < 2 or not words[0].text.isalpha():
        return frozenset()
    joined = "".join(word.text for word in words)
    is_name = all(word.is_capitalised for word in words)
    return frozenset({joined, "".join(word.text[0] for word in words) if is_name else joined})


def _essential(text: str, words: list[Word], needed: frozenset[str]) -> frozenset[str]:
    if " and " in text.lower() or text.count(",") > 1:
        return needed
    marks = {word.stem for word in words if not word.stem.isalpha() or word.stem in _DISTINGUISHING}
    if "," in text:
        return needed & (content_stems(text.partition(",")[0]) | marks)
    kept = [word for word in words if word.stem in needed]
    if len(kept) == 2 and " of " in text:
        return needed
    if kept and (len(kept) == 2 or kept[-1].is_capitalised):
        marks.add(kept[-1].stem)
    return needed & marks


def mentions(phrase: Phrase, words: Sequence[Word], known: frozenset[str]) -> list[int]:
    """Where the phrase starts in the words, leaving out places where it is one of several guesses.

    `known` holds the stems that are no rival to it: the question's, and those of the other aliases.
    """
    if phrase.is_sequence:
        return _runs(phrase, words)
    spans = [
        (n, n) for n, word in enumerate(words) if word.text in phrase.short_forms and word.is_capitalised
    ]
    for start in [n for n, word in enumerate(words) if word.stem in phrase.needed][:12]:
        places = _align(phrase, words, start)
        if _is_enough(phrase, places, words, known):
            found = [place for place in places if place is not None]
            spans.append((min(found), max(found)))
    return [
        first
        for first, last in spans[:12]
        if not _is_prefixed(words, first, known) and not _is_one_of_several(words, first, last, known)
    ]


def _runs(phrase: Phrase, words: Sequence[Word]) -> list[int]:
    content = [(index, word.stem) for index, word in enumerate(words) if word.is_content]
    wanted, stems = [word.stem for word in phrase.words], [stem for _, stem in content]
    found = []
    for n, (index, stem) in enumerate(content):
        if stem == wanted[0] and stems[n : n + len(wanted)] == wanted:
            beside = stems[max(0, n - 1) : n] + stems[n + len(wanted) :][:1]
            if all(other == "=" or other.isalpha() for other in beside):
                found.append(index)
    return found


def _align(phrase: Phrase, words: Sequence[Word], start: int) -> Places:
    """Where each word of the phrase stands in the reply, near `start`."""
    if len(phrase.words) == 1:
        return [start]
    reach = len(phrase.words) + 3
    window = range(max(0, start - reach), min(len(words), start + 2 * reach))
    at = {words[index].stem: index for index in sorted(window, key=lambda index: -abs(index - start - 0.1))}
    places = [at.get(word.stem) for word in phrase.words]
    for n in reversed(range(len(places))):
        slot = _slot(n, places, words) if places[n] is None else None
        if slot is not None and _is_variant(phrase.words[n], words[slot]):
            places[n] = slot
    return places


def _slot(n: int, places: Places, words: Sequence[Word]) -> int | None:
    """Where the phrase's nth word would stand, judging by its neighbours."""
    slot = None
    if n + 1 < len(places) and (following := places[n + 1]) is not None:
        slot = following - 1
    elif n > 0 and (preceding := places[n - 1]) is not None:
        slot = preceding + 1
        slot += slot + 1 < len(words) and words[slot].text == "," and words[slot + 1].is_capitalised
    return slot if slot is not None and 0 <= slot < len(words) and slot not in places else None


def _is_variant(wanted: Word, given: Word) -> bool:
    """An initial, a short form or a misspelling of a name. Tried only next to a word that matched."""
    if not (wanted.is_capitalised and given.is_content and (wanted.stem + given.stem).isalpha()):
        return False
    shorter, longer = sorted((wanted.stem[:30], given.stem[:30]), key=len)
    if {wanted.text, given.text} in _NICKNAMES:
        return True
    if longer.startswith(shorter) or (len(shorter) == 3 and longer.endswith(shorter)):
        return True
    return shorter[:2] == longer[:2] and SequenceMatcher(None, shorter, longer).ratio() > 0.8


def _is_enough(phrase: Phrase, places: Places, words: Sequence[Word], known: frozenset[str]) -> bool:
    """A part of the phrase will do, unless another word takes the place of what is missing."""
    missing = [n for n, word in enumerate(phrase.words) if places[n] is None and word.stem in phrase.needed]
    if len(missing) > phrase.may_lack or any(phrase.words[n].stem in phrase.essential for n in missing):
        return False
    for n in missing if len(missing) > 1 or not phrase.is_description else ():
        slot = _slot(n, places, words)
        if slot is None or not words[slot].is_content or words[slot].stem in GENERIC:
            continue
        if words[slot].stem not in known or (words[slot].is_capitalised and phrase.words[n].is_capitalised):
            return False
    return True


def _is_prefixed(words: Sequence[Word], first: int, known: frozenset[str]) -> bool:
    """True of 'Virginia' in 'West Virginia'."""
    prefix = words[first - 1]
    if not first or prefix.stem not in _DISTINGUISHING or prefix.stem in known:
        return False
    return prefix.is_capitalised or prefix.text in ("non", "anti")


def _is_one_of_several(words: Sequence[Word], first: int, last: int, known: frozenset[str]) -> bool:
    """True of 'Paris' in 'Paris or Lyon'. In a long reply with no doubt in it, 'or' adds a synonym."""
    if len(words) > 25 and not any(word.text in _DOUBT for word in words[max(0, first - 12) : last + 12]):
        return False
    after = [word.text if not word.is_capitalised else "Name" for word in words[last + 1 : last + 6]]
    if after[:2] == [",", "Name"] and ("or", "Name") in pairwise(after):
        return not all(word.stem in known for word in words[last + 1 : last + 6] if word.is_capitalised)
    for side in (words[max(0, first - 5) : first][::-1], words[last + 1 : last + 6]):
        passed = []
        for word in side:
            if word.is_content or word.text in "().;\n":
                if word.is_content and "or" in passed and word.stem not in known:
                    return True
                break
            passed.append(word.text)
    return False
