"""The model's record on similar questions: how it fared on those that share words with this one."""

import math
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict

from moored.guard.signal_reading import SignalReading
from moored.reading.grading.words import content_stems

MOST_WORDS = 1500
_PRIOR_ANSWERS = 4
"""A word counts as if it had also been in so many questions of average accuracy."""


def _possible(tally: tuple[int, int]) -> tuple[int, int]:
    if not 0 <= tally[0] <= tally[1] <= 2**40 or not tally[1]:
        raise ValueError("a tally is [right, answers]")
    return tally


Tally = Annotated[tuple[int, int], AfterValidator(_possible)]
"""How many answers were right, and of how many."""


class TrackRecord(BaseModel):
    model_config = ConfigDict(frozen=True)

    overall: Tally
    words: dict[str, Tally]
    """By a hash of the word, so that a guard file does not spell out the questions."""

    @classmethod
    def of(cls, outcomes: Sequence[tuple[str, bool]]) -> Self:
        seen: Counter[str] = Counter()
        right: Counter[str] = Counter()
        for question, correct in outcomes:
            words = _words(question)
            seen.update(words)
            right.update(words if correct else ())
        common = {word: (right[word], count) for word, count in seen.most_common(MOST_WORDS) if count > 1}
        return cls(overall=(sum(correct for _, correct in outcomes), len(outcomes)), words=common)

    def reading(self, question: str) -> SignalReading:
        usual = self.overall[0] / self.overall[1]
        tallies = [self.words[word] for word in _words(question) if word in self.words]
        rarities = [math.log(self.overall[1] / count) for _, count in tallies]
        gaps = [(right - usual * count) / (count + _PRIOR_ANSWERS) for right, count in tallies]
        lift = sum(r * gap for r, gap in zip(rarities, gaps, strict=True)) / max(sum(rarities), 1.0)
        return SignalReading(usual + lift, "its accuracy on questions with like words", {"record": [lift]})


def _words(question: str) -> list[str]:
    return sorted(f"{zlib.crc32(stem.encode(errors='replace')):08x}" for stem in content_stems(question))
