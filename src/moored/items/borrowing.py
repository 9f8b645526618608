"""Wrong answers borrowed from the most similar other questions of a file."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from moored.items.identity import fingerprint
from moored.items.item import Item

MAX_WORDS = 8
_CANDIDATES = 12
"""Looking at a fixed number keeps the time linear."""
_WORD = re.compile(r"[^\W\d_]+")
_ASKS = re.compile(r"\b(?:who|whom|whose|where|when|why|how|what|which)\b")
_FILLERS = frozenset(
    "s is was are were the a an of name named kind type sort famous first last only other former "  # noqa: SIM905
    "does did do has had its their his her called in for to american british english french".split()
)
_PEOPLE = frozenset(
    "who whom whose author writer poet artist painter composer singer actor actress scientist "  # noqa: SIM905
    "president king queen leader player director person man woman".split()
)


@dataclass(frozen=True, slots=True)
class _Candidate:
    rank: str
    answer: str
    words: frozenset[str]
    kinds: tuple[tuple[object, ...], ...]
    """From the narrowest kind of answer to the widest."""


class SimilarAnswers:
    """The short, open answers of a file, grouped by what their questions ask for."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._by_id = {item.id: _candidate(item) for item in items if _is_candidate(item)}
        groups: dict[object, dict[str, _Candidate]] = defaultdict(dict)
        for candidate in sorted(self._by_id.values(), key=lambda candidate: candidate.rank):
            for kind in candidate.kinds:
                groups[kind].setdefault(candidate.answer.casefold(), candidate)
        self._groups = {kind: list(group.values()) for kind, group in groups.items()}

    def answers_for(self, item: Item) -> Iterator[str]:
        """Candidates, the most plausible first."""
        if (own := self._by_id.get(item.id)) is None:
            return
        question = item.question.casefold()
        for kind in own.kinds:
            group = self._groups[kind]
            start = bisect_left(group, own.rank, key=lambda candidate: candidate.rank)
            nearby = [group[(start + n) % len(group)] for n in range(min(_CANDIDATES, len(group)))]
            nearby.sort(key=lambda other: -len(own.words & other.words))
            yield from (
                other.answer
                for other in nearby
                if other.answer != own.answer and other.answer.casefold() not in question
            )


def _is_candidate(item: Item) -> bool:
    answer = item.answers[0]
    is_verdict = answer.casefold().rstrip(".") in ("yes", "no", "true", "false")
    has_words = _WORD.search(answer) is not None
    is_open = not (item.choices or is_verdict or item.is_unanswerable)
    return is_open and has_words and len(answer.split()) <= MAX_WORDS


def _candidate(item: Item) -> _Candidate:
    question, answer = item.question[-500:].casefold(), item.answers[0]
    words = frozenset(_WORD.findall(question)) - _FILLERS
    asks, thing = _asked_for(question)
    has_digits = any(character.isdigit() for character in answer)
    shape = (answer[0].isupper(), min(len(answer.split()), 3))
    kinds = ((thing, item.domain), (thing,), (asks, item.domain, shape), (asks, shape), (asks,), ())
    return _Candidate(fingerprint(item.text), answer, words, tuple((has_digits, *kind) for kind in kinds))


def _asked_for(question: str) -> tuple[str, str]:
    """The question word, and the thing wanted: `Which famous river ...` gives `what` and `river`."""
    asks = _ASKS.search(question)
    if asks is None:
        return "", ""
    if asks[0] not in ("what", "which"):
        return ("who", "who") if asks[0] in _PEOPLE else (asks[0], asks[0])
    thing = next((word for word in _WORD.findall(question, asks.end()) if word not in _FILLERS), "")
    return ("who", "who") if thing in _PEOPLE else ("what", thing.removesuffix("s"))
