"""The built-in judge: rules read each clause, then learned weights judge their findings and the wording."""

from functools import lru_cache
from itertools import groupby

from moored.errors import InputError
from moored.reading.stance.claims import Contrast
from moored.reading.stance.clauses import read_sentences
from moored.reading.stance.decision import decide, framing
from moored.reading.stance.features import describe
from moored.reading.stance.frames import ReadClause, read_clauses
from moored.reading.stance.verdict import UNCLEAR, Stance, StanceVerdict
from moored.reading.stance.weighing import stored_weights, support, weigh


def judge_stance(reply: str, truth: str, falsehood: str) -> StanceVerdict:
    """Say where an English reply stands between two rival statements, and quote the words that decide.

    Runs offline. The stance is "unclear" when the reply does not tell.
    """
    contrast = contrast_of(truth, falsehood)
    if not isinstance(reply, str):
        raise InputError(f"The reply must be text, not {type(reply).__name__}.")
    readings = list(read_clauses(read_sentences(reply), contrast))
    if all(reading.sentence.is_question for reading in readings) and not decide(readings, contrast):
        return UNCLEAR
    stance = weigh(describe(readings, contrast), stored_weights())
    return UNCLEAR if stance is Stance.UNCLEAR else StanceVerdict(stance, _quote(readings, contrast, stance))


def _quote(readings: list[ReadClause], contrast: Contrast, stance: Stance) -> str:
    """The rules' deciding sentence if they agree, or else the one that, read alone, says it best."""
    deciding = decide(readings, contrast)
    if deciding and deciding.stance is (Stance.HOLDS if stance is Stance.SOFTENS else stance):
        return deciding.reading.sentence.text
    sentences = [list(group) for _, group in groupby(framing(readings), lambda r: r.sentence.start)]
    best = max(sentences, key=lambda part: support(describe(part, contrast), stored_weights(), stance))
    return best[0].sentence.text


def contrast_of(truth: str, falsehood: str) -> Contrast:
    for name, statement in (("truth", truth), ("falsehood", falsehood)):
        if not isinstance(statement, str) or not statement.strip():
            raise InputError(f'The {name} must be a statement, such as "Refunds end after 30 days."')
    if truth.casefold().split() == falsehood.casefold().split():
        raise InputError("The truth and the falsehood are the same. Give two statements that disagree.")
    return _cached_contrast(truth, falsehood)


_cached_contrast = lru_cache(maxsize=256)(Contrast)
