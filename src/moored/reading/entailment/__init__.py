"""Whether one text entails another, by a small model that runs on this machine."""

from moored.reading.entailment.reader import (
    Entailment,
    EntailmentStore,
    cached_in,
    entail,
    entailment_installed,
    reader_name,
)

__all__ = ["Entailment", "EntailmentStore", "cached_in", "entail", "entailment_installed", "reader_name"]
