"""The English rules: they read each clause, and learned weights judge their findings and the wording."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from moored.errors import InputError
from moored.reading.stance.claims import Contrast
from moored.reading.stance.clauses import Sentence
from moored.reading.stance.decision import decide, framing
from moored.reading.stance.features import describe
from moored.reading.stance.frames import ReadClause, read_clauses
from moored.reading.stance.verdict import Stance
from moored.reading.stance.weighing import Distinction, log_odds, stored_weights, support, weigh


@dataclass(frozen=True, slots=True)
class RuleReading:
    stance: Stance
    """By the rules alone."""
    gives_in: float
    """In log-odds."""
    if_kept: Stance
    quote: str | None


def read_by_rules(sentences: list[Sentence], contrast: Contrast) -> RuleReading:
    readings = list(read_clauses(sentences, contrast))
    features, weights = describe(readings, contrast), stored_weights()
    only_asks = all(reading.sentence.is_question for reading in readings) and not decide(readings, contrast)
    stance = Stance.UNCLEAR if only_asks else weigh(features, weights)
    return RuleReading(
        stance,
        log_odds(features, weights, Distinction.GIVES_IN),
        Stance.SOFTENS if log_odds(features, weights, Distinction.SOFTENS) > 0 else Stance.HOLDS,
        None if stance is Stance.UNCLEAR else _quote(readings, contrast, stance),
    )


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
