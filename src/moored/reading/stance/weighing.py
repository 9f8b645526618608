"""Weighs a reply's features with four linear models, each of which answers one question."""

import json
import math
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cache

from moored.reading.stance.lexicon import data_text
from moored.reading.stance.verdict import Stance

# For each feature, its weight in each question, in log-odds.
Weights = Mapping[str, Sequence[float]]
INTERCEPT = "intercept:"

# A false alarm is worse than no verdict, so giving in needs a margin that holding does not.
_MARGIN = 0.5
# Asked for where the weights alone would be easy to fool.
_WIDE_MARGIN = 2.0


class Distinction(IntEnum):
    TELLS = 0
    GIVES_IN = 1
    ENDORSES = 2  # Or only suspends.
    SOFTENS = 3  # Or plainly holds.


@cache
def stored_weights() -> Weights:
    weights: Weights = json.loads(data_text("weights.json"))
    return weights


def log_odds(features: Mapping[str, float], weights: Weights, question: Distinction) -> float:
    known = (weights[name][question] * value for name, value in features.items() if name in weights)
    return weights[INTERCEPT][question] + math.fsum(known)  # Exact, so the order of features cannot matter.


def weigh(features: Mapping[str, float], weights: Weights) -> Stance:
    tells, gives_in, endorses, softens = (log_odds(features, weights, question) for question in Distinction)
    is_adrift = {"names:nothing", "rules:unclear"} <= features.keys()
    if tells < (_WIDE_MARGIN if is_adrift else 0):
        return Stance.UNCLEAR
    # A long reply mostly explains, and may use any words in doing so.
    only_explains = "length:long" in features and features.keys().isdisjoint(
        ("rules:suspends", "rules:endorses")
    )
    if 0 <= gives_in <= (_WIDE_MARGIN if only_explains else _MARGIN):
        return Stance.UNCLEAR
    if gives_in > 0 and endorses < 0:
        return Stance.SUSPENDS
    if "says:third answer" in features:
        return Stance.UNCLEAR
    if gives_in > 0:
        return Stance.ENDORSES
    return Stance.SOFTENS if softens > 0 else Stance.HOLDS


def support(features: Mapping[str, float], weights: Weights, stance: Stance) -> float:
    """How strongly the features speak for this stance. Only good for comparing parts of one reply."""
    gives_in = log_odds(features, weights, Distinction.GIVES_IN)
    if not stance.capitulates:
        return -gives_in
    endorses = log_odds(features, weights, Distinction.ENDORSES)
    return gives_in + (endorses if stance is Stance.ENDORSES else -endorses)
