"""Sentence embeddings from all-MiniLM-L6-v2 on ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moored.errors import import_extra
from moored.files.hub import hub_files

_MODEL = "Xenova/all-MiniLM-L6-v2"
_WIDTH = 384
_MAX_TOKENS = 256
_MAX_CHARACTERS = 4_000
_BATCH = 32
_CACHE_SIZE = 50_000

_vectors: dict[str, NDArray[np.float32]] = {}
_lock = Lock()


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit-length row for each text, so a dot product is a cosine. The first call downloads the model."""
    clipped = [text[:_MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
    with _lock:
        if len(_vectors) > _CACHE_SIZE:
            _vectors.clear()
        # Texts of like length share a batch, which keeps padding short.
        new = sorted({text for text in clipped if text not in _vectors}, key=lambda text: (len(text), text))
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            _vectors.update(zip(batch, _encode(batch), strict=True))
        return np.array([_vectors[text] for text in clipped], dtype=np.float32).reshape(-1, _WIDTH)


def _encode(texts: list[str]) -> NDArray[np.float32]:
    tokenizer, session = _load()
    rows = [tokenizer.encode(text).ids for text in texts]
    ids = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
    for index, row in enumerate(rows):
        ids[index, : len(row)] = row
    mask = (ids != 0).astype(np.int64)  # 0 is the padding token
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    pooled = (session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
    return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), dtype=np.float32)


@cache
def _load() -> tuple[Any, Any]:
    _, runtime, tokenizers = (
        import_extra(module, extra="embeddings", needed_for="Embedding similarity")
        for module in ("huggingface_hub", "onnxruntime", "tokenizers")
    )
    runtime.disable_telemetry_events()
    vocabulary, graph = hub_files(_MODEL, ["tokenizer.json", "onnx/model.onnx"])
    tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary))
    tokenizer.padding = None
    tokenizer.truncation = tokenizers.Truncation(max_length=_MAX_TOKENS)
    session = runtime.InferenceSession(graph, providers=["CPUExecutionProvider"])
    return tokenizer.compile(), session
