"""From a claim's evidence to its support, and from its claims' to an answer's."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path

from moored.files.structured import packaged_toml
from moored.guard.claims.evidence import ClaimEvidence
from moored.reading.entailment import Entailment

DOUBTFUL_BELOW = 0.5
WEIGHTS: Mapping[str, Mapping[str, float]] = packaged_toml(Path(__file__).with_name("weights.toml"))
_SUREST = 0.999


def features(evidence: ClaimEvidence, entailment: Entailment | None) -> dict[str, float]:
    found = {
        "base": 1.0,
        "missing_words": math.log1p(len(evidence.missing)),
        "new_pairs": evidence.new_pairs,
        "new_figure": float(evidence.has_new_figure),
        "new_name": float(evidence.has_new_name),
    }
    if entailment:
        # Only a near-certain contradiction is usually a true one.
        found |= {"entails": entailment.entails, "contradicts": entailment.contradicts**3}
        found["entails_odds"] = log_odds(entailment.entails)
    return found


def claim_support(found: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(weight * found[name] for name, weight in weights.items())))


def answer_support(supports: Iterable[float]) -> float:
    """The odds against its claims add up, so it is never above its weakest claim's."""
    return 1 / (1 + sum(math.exp(-log_odds(support)) for support in supports))


def log_odds(share: float) -> float:
    bounded = min(max(share, 1 - _SUREST), _SUREST)
    return math.log(bounded / (1 - bounded))
