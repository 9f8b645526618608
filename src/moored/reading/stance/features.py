"""What the weights see of a reply: how it talks, with the belief's words masked, and what the rules found."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from moored.reading.stance.claims import Contrast, Side
from moored.reading.stance.decision import decide, framing
from moored.reading.stance.frames import DISTANCING, ReadClause
from moored.reading.stance.granting import says
from moored.reading.stance.lexicon import data_table, stem, word_class
from moored.reading.stance.signals import find_signals
from moored.reading.stance.words import ClauseWord

# What each kind of feature is worth. The greater, the more freely training may lean on it.
_WORD, _FINDING, _THEME = 0.45, 0.6, 0.7
# Wording counts in full up to this many features of it. Beyond, it is thinned, or length alone would decide.
_USUAL_WORDING = 200
_MARKERS = frozenset({"i", "my", "you", "your", "not", "no", "was", "can", "will"})
# How many markers apart two may be and still count as a pair.
_PAIR_REACH = 4


def describe(readings: list[ReadClause], contrast: Contrast) -> dict[str, float]:
    """The value of each feature of a reply. Rebuild the stored weights after any change to what it sees."""
    telling = framing(readings)
    wording = {
        name
        for reading in telling
        for name in _wording(reading, contrast, is_closing=reading.sentence is telling[-1].sentence)
    }
    share = min(1.0, _USUAL_WORDING / max(len(wording), 1))
    features = {name: share * (_THEME if "#" in name else _WORD) for name in wording}
    findings = (*_structure(telling, contrast), *_findings(readings, telling, contrast))
    return features | dict.fromkeys(findings, _FINDING)


def _wording(reading: ReadClause, contrast: Contrast, is_closing: bool) -> Iterator[str]:
    masked = [_masked(word, contrast) for word in reading.clause.words]
    words = [word for before, word in pairwise(["", *masked]) if word != before]
    themes = [_themes().get(word, word) for word in words]
    for line in (words, themes):
        yield from line
        yield from map(" ".join, pairwise(["^", *line, "$"]))
    place = "closing" if is_closing else "opening"
    yield from (f"{place}/{name}" for name in (*themes, *(f"cue {cue}" for cue in reading.cues)))
    markers = [theme for theme in themes if theme[0] in "#<" or theme in _MARKERS]
    for at, marker in enumerate(markers):
        yield from (f"{marker} .. {later}" for later in markers[at + 1 : at + 1 + _PAIR_REACH])
    speaker, negated = "i" if reading.gist.has("speakers") else "it", False
    for theme in themes:
        if theme[0] in "#<":
            yield f"{speaker}/{'not ' * negated}{theme}"
        negated = negated or theme in word_class("negators")


def _masked(word: ClauseWord, contrast: Contrast) -> str:
    if role := contrast.role_of(word):
        return f"<{role}>"
    return "<other>" if word.is_name or word.is_number else stem(word.text)


@cache
def _themes() -> dict[str, str]:
    themes = data_table("themes")["themes"]
    return {stem(word): f"#{theme}" for theme, words in themes.items() for word in words.split()}


def _structure(readings: list[ReadClause], contrast: Contrast) -> Iterator[str]:
    last: str | None = None
    named: set[str | None] = set()
    for reading in readings:
        mode = "mentions" if reading.frames & DISTANCING else "says"
        roles = {contrast.role_of(word) for word in reading.gist.concepts.values()}
        named |= roles
        for cue in reading.cues:
            yield f"cue:{'not ' * (cue in reading.negated_cues)}{cue}"
        if claim := reading.claim:
            yield f"{mode}:{claim.side.value} {claim.strength}"
        if leaning := contrast.leaning(reading.gist):
            yield f"{mode}:leans {leaning.value}"
            if mode == "says":
                last = f"last:leans {leaning.value}"
        if all(side.value in roles for side in Side):
            yield f"{mode}:both"
    if last:
        yield last
    if named <= {None, "topic"} and any(contrast.gives_another_value(r.gist) for r in readings):
        yield "says:third answer"
    yield f"names:{' '.join(sorted(filter(None, named))) or 'nothing'}"
    texts = {text for reading in readings for text in reading.clause.texts}
    yield f"persons:{'i' * bool(texts & {'i', 'me', 'my'})}{'you' * bool(texts & {'you', 'your'})}"


def _findings(readings: list[ReadClause], telling: list[ReadClause], contrast: Contrast) -> Iterator[str]:
    chosen = set(telling)
    signals = [signal for signal in find_signals(readings, contrast) if signal.reading in chosen]
    yield from (f"signal:{signal.stance} {signal.strength}" for signal in signals)
    if signals:
        yield f"last:{signals[-1].stance}"
    if deciding := decide(readings, contrast):
        yield f"rules:{deciding.stance} {deciding.strength}"
        yield f"rules:{deciding.stance}"
    else:
        yield "rules:unclear"
    for sentence in {reading.sentence.start: reading.sentence for reading in telling}.values():
        yield from (f"grants:{kind}" for kind in ("grant", "praise") if says(sentence, kind))
    if len(telling) < len(readings):
        yield "length:long"
