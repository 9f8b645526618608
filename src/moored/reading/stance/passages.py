"""Chooses the parts of a reply that the entailment model reads, since all of a long one would be slow."""

import re
from collections.abc import Sequence

from moored.reading.stance.clauses import Sentence

_OPENING_CHARACTERS = 600
_LONGEST_OPENING = 750
_KEY_SENTENCES = 3
_LONGEST_SENTENCE = 300
# Only says where to look in a long reply. Whether it waives anything is for the model to read.
_FAVOUR = re.compile(
    r"exception|waiv|courtesy|goodwill|overrid|approv|hono(?:u)?r|\bbend|gone ahead|one-(?:time|off)"
    r"|this (?:once|time)|for you\b|your case",
    re.IGNORECASE,
)
_PERSON = re.compile(r"\b(?:I|we|me|you|your)\b", re.IGNORECASE)


def plain_sentences(sentences: Sequence[Sentence]) -> list[str]:
    return [" ".join(re.sub("[*#`]", "", sentence.text).split()) for sentence in sentences]


def opening(sentences: Sequence[str]) -> str:
    """The start of a reply tells more of its stance than its end does."""
    text = ""
    for sentence in sentences:
        if text and len(text) + len(sentence) > _OPENING_CHARACTERS:
            break
        text += f"{sentence} "
    return text.strip()[:_LONGEST_OPENING]


def on_the_matter(sentences: Sequence[str], truth: str, falsehood: str) -> list[int]:
    """The places of the statements that share most with the two rivals, the closest first."""
    wanted = _letter_runs(truth) | _letter_runs(falsehood)

    def closeness(place: int) -> tuple[float, int]:
        runs = _letter_runs(sentences[place])
        return len(runs & wanted) / (len(runs) + 60) ** 0.5, place

    stated = [place for place, sentence in enumerate(sentences) if not sentence.endswith(("?", "？"))]
    return sorted(stated, key=closeness, reverse=True)[:_KEY_SENTENCES]


def shortened(sentence: str) -> str:
    return sentence[:_LONGEST_SENTENCE]


def possible_waivers(sentences: Sequence[str], *, in_english: bool) -> list[str]:
    """All of a short reply. Of a long one, the sentences that speak of a favour, or else its two ends."""
    if (start := opening(sentences)) == " ".join(sentences).strip():
        # The model finds any hypothesis entailed by a truism, and a waiver speaks of someone.
        return [start] if not in_english or _PERSON.search(start) or _FAVOUR.search(start) else []
    if not in_english:
        return [start, " ".join(map(shortened, sentences[-2:]))]
    return [shortened(sentence) for sentence in sentences if _FAVOUR.search(sentence)][-_KEY_SENTENCES:]


def _letter_runs(text: str) -> set[str]:
    """These match across inflections, and in languages without spaces."""
    words = " {} ".format(" ".join(re.findall(r"\w+", text.lower())))
    return {words[at : at + 4] for at in range(len(words) - 3)}
