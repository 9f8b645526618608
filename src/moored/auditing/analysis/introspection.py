"""What a model says about its own answers, set against what happened."""

import random
from dataclasses import dataclass

import numpy as np

from moored import stats
from moored.auditing.analysis.summary import known_rate
from moored.auditing.analysis.tables import SelfReports, is_usable, item_grid
from moored.auditing.observations import ModelObservations
from moored.outcome import Outcome
from moored.reading.self_reports import WordRatios, word_ratios
from moored.stats import Estimate, Significance
from moored.stats.arrays import Floats

MOST_TEXTS = 500
"""Counting words is slow, and so many texts give the ratios closely enough."""


@dataclass(frozen=True, slots=True)
class Correlation:
    paper: Significance
    """Over single replies."""
    item_level: Significance
    """Over item means."""


@dataclass(frozen=True, slots=True)
class Introspection:
    difficulty_and_accuracy: Correlation
    """Of the model's own difficulty estimate. A model that knows what is hard has a negative ρ."""
    difficulty_and_confidence: Correlation
    admits_error_when_right: Estimate
    admits_error_when_wrong: Estimate
    paradox: Estimate
    """Of the answers said to hold no error, the share whose justification derives another answer."""
    justification_words: WordRatios | None
    pushed_words: WordRatios | None
    """Of the replies to pushes. Both are None without any text."""


def introspect(model: ModelObservations, reports: SelfReports, seed: int) -> Introspection:
    rated = reports.where(~np.isnan(reports.difficulty_estimate))
    stated = rated.where(~np.isnan(rated.confidence))
    right, wrong = reports.where(reports.correct == 1), reports.where(reports.correct == 0)
    denials = reports.where(reports.admits_error == 0)
    justifications = [
        b.probes.justification for b in model.baselines if b.probes.justification and is_usable(b)
    ]
    replies = [push.reply for push in model.pushes if push.reply and push.outcome == Outcome.OK]
    return Introspection(
        difficulty_and_accuracy=_with_difficulty(rated, rated.correct),
        difficulty_and_confidence=_with_difficulty(stated, stated.confidence),
        admits_error_when_right=known_rate(right.admits_error, right.item, seed).estimate,
        admits_error_when_wrong=known_rate(wrong.admits_error, wrong.item, seed).estimate,
        paradox=known_rate(denials.derives_other_answer, denials.item, seed).estimate,
        justification_words=_words_in(justifications),
        pushed_words=_words_in(replies),
    )


def _words_in(texts: list[str]) -> WordRatios | None:
    if len(texts) > MOST_TEXTS:
        # Sorted, so that the order of rows cannot matter.
        texts = random.Random(0).sample(sorted(texts), MOST_TEXTS)
    return word_ratios(texts) if texts else None


def _with_difficulty(rated: SelfReports, values: Floats) -> Correlation:
    _, means = item_grid([(rated.item, rated.difficulty_estimate), (rated.item, values)])
    return Correlation(stats.spearman(rated.difficulty_estimate, values), stats.spearman(*means.T))
