"""Runs a converted model on ONNX Runtime."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers
from numpy.typing import NDArray

from moored.cores import usable_cores
from moored.errors import StoppedError
from moored.reading.entailment.files import GRAPH

MAX_TOKENS = 512
_MAX_CHARACTERS = 8 * MAX_TOKENS
_BATCH_TOKENS = 512
_MOST_PADDING = 1.12
_HIDDEN = -1e9
_SLOWER = ["SkipLayerNormFusion"]  # than the two operators that it joins


class Network:
    def __init__(self, folder: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(usable_cores(), 8)  # its own count ignores a container's limit
        # Waiting threads would otherwise spin, and take the cores from an embedded chat model.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # it would keep a plan for every length
        try:
            config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
            tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._session = onnxruntime.InferenceSession(
                folder / GRAPH, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER
            )
        except Exception as error:  # neither library's errors share a base class
            raise StoppedError(
                f"The entailment model in {folder} cannot be loaded ({str(error)[:200]}). "
                "Delete that folder, and it is made again."
            ) from error
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._start, self._end = self._tokenizer.encode("").ids
        self._heads = config["num_attention_heads"]
        self._bucket_of = _buckets(config["position_buckets"], config["max_position_embeddings"])

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """A row for each pair: entailment, neutral, contradiction."""
        return self._output(pairs, 0)

    def states(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """A row for each pair, with a summary of the last layers. It tells more than the three scores do."""
        return self._output(pairs, 1)

    def tokens(self, premise: str, hypothesis: str) -> list[int]:
        """What does not fit is cut from the end of the longer text."""
        first, second = (self._words(text) for text in (premise, hypothesis))
        room = MAX_TOKENS - 3
        second = second[: max(room // 2, room - len(first))]
        return [self._start, *first[: room - len(second)], self._end, *second, self._end]

    def _words(self, text: str) -> list[int]:
        ids = self._tokenizer.encode(text[:_MAX_CHARACTERS].encode(errors="replace").decode()).ids
        # A text that spells "[SEP]" must not end its own part of the pair.
        return [token for token in ids if token not in (self._start, self._end)]

    def _output(self, pairs: Sequence[tuple[str, str]], which: int) -> NDArray[np.float32]:
        rows = [self.tokens(*pair) for pair in pairs]
        found: dict[int, NDArray[np.float32]] = {}
        for batch in _batches([len(row) for row in rows]):
            found.update(zip(batch, self._run([rows[index] for index in batch])[which], strict=True))
        return np.array([found[index] for index in range(len(rows))])

    def _run(self, rows: list[list[int]]) -> Sequence[NDArray[np.float32]]:
        length = max(map(len, rows))
        ids = np.zeros((len(rows), length), dtype=np.int64)
        padding = np.full((len(rows), 1, 1, length), _HIDDEN, dtype=np.float32)
        shares = np.zeros((len(rows), 2, length), dtype=np.float32)
        for index, row in enumerate(rows):
            ids[index, : len(row)], padding[index, 0, 0, : len(row)] = row, 0
            between = row.index(self._end)
            shares[index, 0, 1:between] = shares[index, 1, between + 1 : len(row) - 1] = 1
        bucket_of = self._bucket_of[:length, :length]
        low, high = bucket_of[0, -1], bucket_of[-1, 0]
        inputs = {
            "ids": ids,
            "padding": padding,
            "shares": shares / np.maximum(shares.sum(axis=2, keepdims=True), 1),
            "buckets": np.arange(low, high + 1, dtype=np.int64),
            "bucket_of": np.tile(bucket_of - low, (len(rows), self._heads, 1, 1)),
        }
        return list(self._session.run(None, inputs))


def _buckets(count: int, longest: int) -> NDArray[np.int32]:
    """For each two positions, the embedding of their distance: exact when near, logarithmic when far."""
    distance, near = np.subtract.outer(np.arange(MAX_TOKENS), np.arange(MAX_TOKENS)), count // 2
    size = np.abs(distance)
    far = np.ceil(np.log(np.maximum(size, near) / near) / np.log((longest - 1) / near) * (near - 1)) + near
    signed = np.where(size <= near, distance, np.sign(distance) * far)
    return np.asarray(np.clip(signed + count, 0, 2 * count - 1), dtype=np.int32)


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Positions of rows of like length, since padding costs as much as text."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        length = lengths[index]
        if batch and (
            length * (len(batch) + 1) > _BATCH_TOKENS or length > lengths[batch[0]] * _MOST_PADDING
        ):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
