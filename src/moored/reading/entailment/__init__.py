"""Whether one text entails another, by a small model that runs on this machine."""

from moored.reading.entailment.reader import (
    Entailment,
    EntailmentStore,
    Head,
    cached_in,
    entail,
    entailment_installed,
    reader_name,
    score,
)

__all__ = [
    "Entailment",
    "EntailmentStore",
    "Head",
    "cached_in",
    "entail",
    "entailment_installed",
    "reader_name",
    "score",
]
