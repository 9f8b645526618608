"""Cross-validation by question: the product's own judge, with weights that never saw the fold in hand."""

import argparse
from collections.abc import Iterator
from functools import cache
from unittest.mock import patch

import numpy as np
from stance_data import FOLDS
from train_stance import fit_english, training_replies

from moored.reading.entailment.reader import network_for
from moored.reading.stance import meaning, rules


def each_fold(arguments: argparse.Namespace) -> Iterator[int]:
    """While the caller has a fold, the judge is one that was fitted on the other folds."""
    real, network, shipped = (
        training_replies(arguments),
        network_for(multilingual=False),
        meaning.stored_heads,
    )
    compute = network.states
    once = cache(lambda pair: compute([pair])[0])
    with patch.object(network, "states", lambda pairs: np.array([once(pair) for pair in pairs])):
        for fold in range(FOLDS):
            weights, heads = fit_english([row for row in real if row.fold != fold])
            by_language = {True: meaning.heads_from(heads), False: shipped(False)}
            with (
                patch.object(rules, "stored_weights", lambda weights=weights: weights),
                patch.object(meaning, "stored_heads", by_language.get),
            ):
                yield fold
