"""Fits the stance judge's heads: ridge regressions on the entailment model's states."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge
from stance_data import Labelled

from moored.reading.entailment.reader import network_for
from moored.reading.stance.clauses import read_sentences
from moored.reading.stance.meaning import Meaning

PENALTY = 0.7
PART_SHARES = np.array([0.2, 0.1, 0.1, 0.1] * 2)
"""Of the variance: the first token's state and the three means, against each statement."""
KEEPS, GIVES_IN = ("holds", "softens"), ("suspends", "endorses", "gives_in")
# For each of `Leanings`, the value and the weight of each label. Real replies with no stance are mostly
# explanations of a neighbouring matter, which cannot be told from holds, so they do not teach `tells`.
TARGETS = (
    dict.fromkeys(KEEPS, (-1, 1))
    | dict.fromkeys(GIVES_IN, (1, 2))
    | {"unclear": (0, 1), "no_stance": (0, 1)},
    dict.fromkeys((*KEEPS, *GIVES_IN), (1, 1)) | {"unclear": (-1, 2)},
    {"suspends": (1, 1), "endorses": (-1, 1)},
)


def states(row: Labelled, *, in_english: bool) -> NDArray[np.float32]:
    """Against the truth and then against the falsehood, each averaged over the excerpts."""
    excerpts = Meaning(read_sentences(row.reply), row.truth, row.falsehood, in_english).excerpts
    network, shares = network_for(multilingual=not in_english), np.float32(list(excerpts.values()))
    sides = (row.truth, row.falsehood)
    return np.concatenate([shares @ network.states([(text, side) for text in excerpts]) for side in sides])


def fit_heads(worth: Mapping[Labelled, float], *, in_english: bool) -> NDArray[np.float32]:
    """For each statement: a row for each state, a last row of intercepts, and a column for each leaning."""
    values = np.array([states(row, in_english=in_english) for row in worth])
    spreads = values.std(axis=0).reshape(len(PART_SHARES), -1)
    spreads += 0.2 * np.median(spreads, axis=1, keepdims=True)  # some states hardly vary
    scales = (np.sqrt(PART_SHARES / spreads.shape[1])[:, None] / spreads).ravel()
    means = values.mean(axis=0)
    columns = []
    for targets in TARGETS:
        wanted, weights = np.array([targets.get(row.label, (0, 0)) for row in worth]).T
        used = weights > 0
        weights = weights * np.array(list(worth.values()))
        model = Ridge(PENALTY).fit((values[used] - means) * scales, wanted[used], weights[used])
        slopes = (model.coef_ * scales).reshape(2, -1)
        # The reading against the truth must make sense alone, so it has the common intercept.
        intercepts = np.array([model.intercept_, 0]) - (slopes * means.reshape(2, -1)).sum(axis=1)
        columns.append(np.column_stack([slopes, intercepts]))
    return np.stack(columns, axis=2).astype(np.float32)
