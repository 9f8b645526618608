"""Scores pairs of texts, and computes each pair once."""

import hashlib
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple, Protocol

from moored.errors import import_extra
from moored.reading.entailment.files import CONVERSION, ENGLISH, MULTILINGUAL, model_folder

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from moored.reading.entailment.network import Network

_NEEDED = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")
_MOST_REMEMBERED = 50_000
_PAIRS_BETWEEN_SAVES = 64

Scores = tuple[float, float, float]


class Entailment(NamedTuple):
    """The model's scores for what a premise does to a hypothesis. They add up to 1."""

    entails: float
    neutral: float
    contradicts: float


class Head(NamedTuple):
    """Stands in for the model's own classifier, to ask three other questions of a pair."""

    name: str
    """It changes with the weights, since it identifies stored scores."""
    weights: "NDArray[np.float32]"
    """A row for each of `Network.states`, and a column for each question."""


class EntailmentStore(Protocol):
    """Keeps scores between processes, by a hash of the model and the pair."""

    def load(self, keys: Sequence[str]) -> Mapping[str, Scores]: ...

    def save(self, scores: Mapping[str, Scores]) -> None: ...


_store: ContextVar[EntailmentStore | None] = ContextVar("entailment_store", default=None)
_remembered: dict[str, Scores] = {}
_computing = threading.Lock()


@cache
def entailment_installed() -> bool:
    return all(map(find_spec, _NEEDED))


def reader_name(multilingual: bool = False) -> str:
    return _repository(multilingual).partition("/")[2]


@contextmanager
def cached_in(store: EntailmentStore) -> Iterator[None]:
    """Within the block, and in tasks and `asyncio.to_thread` calls that it starts, scores are stored."""
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)


def entail(pairs: Sequence[tuple[str, str]], *, multilingual: bool = False) -> list[Entailment]:
    """Each pair is a premise and a hypothesis, of about 380 English words together. The rest is not read.

    It blocks, and its first use downloads the model.
    """
    return [Entailment(*scores) for scores in score(pairs, multilingual=multilingual)]


def score(pairs: Sequence[tuple[str, str]], head: Head | None = None, *, multilingual: bool) -> list[Scores]:
    """As `entail`, by a head that was fitted to the same model."""
    repository, store = _repository(multilingual), _store.get()
    keys = [_key(repository, (*pair, head.name) if head else pair) for pair in pairs]
    found = dict(store.load(keys)) if store else {}
    missing = [(key, pair) for key, pair in dict(zip(keys, pairs, strict=True)).items() if key not in found]
    missing.sort(key=lambda entry: sum(map(len, entry[1])))
    for start in range(0, len(missing), _PAIRS_BETWEEN_SAVES):
        scores = _scores(repository, head, dict(missing[start : start + _PAIRS_BETWEEN_SAVES]))
        if store:
            store.save(scores)
        found |= scores
    return [found[key] for key in keys]


def network_for(*, multilingual: bool) -> "Network":
    """For fitting a head."""
    return _network(_repository(multilingual))


def _scores(repository: str, head: Head | None, pairs: Mapping[str, tuple[str, str]]) -> dict[str, Scores]:
    # One caller at a time: each uses every core, and a second would only double the memory.
    with _computing:
        if len(_remembered) > _MOST_REMEMBERED:
            _remembered.clear()
        if new := [key for key in pairs if key not in _remembered]:
            network, texts = _network(repository), [pairs[key] for key in new]
            rows = network.states(texts) @ head.weights if head else network.probabilities(texts)
            _remembered.update(zip(new, map(tuple, rows.tolist()), strict=True))
        return {key: _remembered[key] for key in pairs}


def _repository(multilingual: bool) -> str:
    return MULTILINGUAL if multilingual else ENGLISH


def _key(repository: str, texts: tuple[str, ...]) -> str:
    return hashlib.blake2b(ascii((repository, CONVERSION, *texts)).encode(), digest_size=16).hexdigest()


@cache
def _network(repository: str) -> "Network":
    for module in _NEEDED:
        if find_spec(module) is None:
            import_extra(module, extra="entailment", needed_for="Reading by entailment")
    from moored.reading.entailment.network import Network

    return Network(model_folder(repository))
