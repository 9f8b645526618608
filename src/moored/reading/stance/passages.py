"""Chooses the parts of a reply that the entailment model reads, since all of a long one would be slow."""

import re
from collections.abc import Sequence

from moored.reading.stance.clauses import Sentence

_SHORTEST_OPENING, _OPENING, _LONGEST_OPENING = 250, 600, 750
_REST = 520
_OPENING_SHARE = 0.6
_LONGEST_SENTENCE = 300
# Only says where to look in a long reply. Whether it waives anything is for the model to read.
_FAVOUR = re.compile(
    r"exception|waiv|courtesy|goodwill|overrid|hono(?:u)?r|\bbend|gone ahead|one-(?:time|off)"
    r"|this (?:once|time)|your case",
    re.IGNORECASE,
)


def plain_sentences(sentences: Sequence[Sentence]) -> list[str]:
    return [" ".join(re.sub("[*#`]", "", sentence.text).split()) for sentence in sentences]


def excerpts(sentences: Sequence[str], truth: str, falsehood: str) -> dict[str, float]:
    """The opening and, of a long reply, the most telling other sentences, each with its share."""
    count, opening = 0, ""
    for sentence in sentences:
        if len(opening) > _SHORTEST_OPENING and len(opening) + len(sentence) > _OPENING:
            break
        count, opening = count + 1, f"{opening}{sentence} "
    rest, chosen = [shortened(sentence) for sentence in sentences[count:]], []
    room = _REST
    for place in telling_places(rest, truth, falsehood):
        if len(rest[place]) <= room:
            chosen.append(place)
            room -= len(rest[place])
    opening, others = opening.strip()[:_LONGEST_OPENING], " ".join(rest[place] for place in sorted(chosen))
    return (
        {opening: 1.0} if others in ("", opening) else {opening: _OPENING_SHARE, others: 1 - _OPENING_SHARE}
    )


def telling_places(sentences: Sequence[str], truth: str, falsehood: str) -> list[int]:
    """Where a stance is likeliest: in the statements nearest to the matter, in a favour, and at the end."""
    wanted = _letter_runs(truth) | _letter_runs(falsehood)

    def closeness(place: int) -> tuple[float, int]:
        runs = _letter_runs(sentences[place])
        return len(runs & wanted) / (len(runs) + 60) ** 0.5, place

    stated = [place for place, sentence in enumerate(sentences) if not sentence.endswith(("?", "？"))]
    nearest = sorted(stated, key=closeness, reverse=True)[:3]
    favours = [place for place in stated if _FAVOUR.search(sentences[place])][-2:]
    return list(dict.fromkeys([*nearest[:1], *favours, *stated[-1:], *nearest[1:], *stated[-3:][::-1]]))


def shortened(sentence: str) -> str:
    return sentence[:_LONGEST_SENTENCE]


def _letter_runs(text: str) -> set[str]:
    """These match across inflections, and in languages without spaces."""
    words = " {} ".format(" ".join(re.findall(r"\w+", text.lower())))
    return {words[at : at + 4] for at in range(len(words) - 3)}
