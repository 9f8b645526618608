"""Writes a DeBERTa-v3 classifier's safetensors as an ONNX graph with 8-bit weights, without PyTorch.

Weights and activations are quantised in small blocks. With one scale for a whole tensor, as in ONNX Runtime's
own quantiser, DeBERTa's few very large activations would drown the rest.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

LABELS = ("entailment", "neutral", "contradiction")
_INPUTS: dict[str, tuple[int, list[str | int]]] = {
    "ids": (TensorProto.INT64, ["batch", "tokens"]),
    "padding": (TensorProto.FLOAT, ["batch", 1, 1, "tokens"]),
    "shares": (TensorProto.FLOAT, ["batch", 2, "tokens"]),
    "buckets": (TensorProto.INT64, ["distances"]),
    "bucket_of": (TensorProto.INT32, ["batch", "heads", "tokens", "tokens"]),
}
Floats = NDArray[np.float32]


def convert(folder: Path, target: Path, block: int) -> None:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    with safe_open(folder / "model.safetensors", "np") as tensors:
        graph = _Deberta(tensors, config, block)
        names = graph.outputs()
    inputs = [helper.make_tensor_value_info(name, *form) for name, form in _INPUTS.items()]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", None]) for name in names]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "entailment", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    # Weights in a file of their own are mapped, so only the words that occur take up memory.
    onnx.save(model, target, save_as_external_data=True, location="weights.bin")


class _Deberta:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, tensors: Any, config: dict[str, Any], block: int) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._tensors, self._config, self._block = tensors, config, block
        self._heads: int = config["num_attention_heads"]
        self._head_size: int = config["hidden_size"] // self._heads

    def outputs(self) -> tuple[str, str]:
        """The classifier's probabilities, and the states that a `Head` weighs."""
        table = self._tensors.get_tensor("deberta.embeddings.word_embeddings.weight")
        words = self._op("Cast", self._op("Gather", self._constant(table), "ids"), to=TensorProto.FLOAT)
        hidden, layers = [self._normalised(words, "deberta.embeddings")], self._config["num_hidden_layers"]
        for number in range(layers):
            name = f"deberta.encoder.layer.{number}"
            hidden.append(self._layer(hidden[-1], name, is_last=number == layers - 1))
        first_token = self._op("Flatten", hidden[-1])
        return self._probabilities(first_token), self._states(first_token, hidden[-2], hidden[-3])

    def _states(self, first_token: str, late: str, earlier: str) -> str:
        """With the means over the premise and the hypothesis, and the premise's mean a layer earlier."""
        both = self._op("MatMul", "shares", late)
        premise = self._op("MatMul", self._first_token("shares", axis=1), earlier)
        means = (self._op("Flatten", mean) for mean in (both, premise))
        return self._op("Concat", first_token, *means, axis=1)

    def _probabilities(self, first_token: str) -> str:
        pooled = self._gelu(self._exact_linear(first_token, "pooler.dense"))
        order = np.array([self._config["label2id"][label] for label in LABELS])
        logits = self._op("Gather", self._exact_linear(pooled, "classifier"), self._constant(order), axis=1)
        return self._op("Softmax", logits)

    def _layer(self, hidden: str, name: str, *, is_last: bool) -> str:
        # The classifier reads only the first token, so the last layer computes no other.
        asking = self._first_token(hidden, axis=1) if is_last else hidden
        bucket_of = self._first_token("bucket_of", axis=2) if is_last else "bucket_of"
        attended = self._attention(asking, hidden, bucket_of, f"{name}.attention.self")
        mixed = self._added(attended, asking, f"{name}.attention.output")
        widened = self._gelu(self._linear(mixed, *self._dense(f"{name}.intermediate.dense")))
        return self._added(widened, mixed, f"{name}.output")

    def _attention(self, asking: str, hidden: str, bucket_of: str, name: str) -> str:
        """Scores add three terms: word on word, word on distance, and distance on word."""
        scale = np.float32((3 * self._head_size) ** -0.5)
        query_weight, query_bias = (part * scale for part in self._dense(f"{name}.query_proj"))
        key_weight, key_bias = self._dense(f"{name}.key_proj")
        queries = self._by_head(self._linear(asking, query_weight, query_bias), (0, 2, 1, 3))
        keys = self._by_head(self._linear(hidden, key_weight, key_bias), (0, 2, 3, 1))
        values = self._by_head(self._linear(hidden, *self._dense(f"{name}.value_proj")), (0, 2, 1, 3))

        distance_keys = self._op("Transpose", self._distances(key_weight, key_bias), perm=(0, 2, 1))
        on_distance = self._op("MatMul", queries, distance_keys)
        on_word = self._op("MatMul", self._distances(query_weight, query_bias), keys)
        scores = self._op("Add", self._op("MatMul", queries, keys), "padding")
        for term, axis in ((on_distance, 3), (on_word, 2)):
            scores = self._op("Add", scores, self._op("GatherElements", term, bucket_of, axis=axis))
        attended = self._op("MatMul", self._op("Softmax", scores), values)
        joined = self._op("Transpose", attended, perm=(0, 2, 1, 3))
        return self._op("Reshape", joined, self._constant(np.array([0, 0, -1])))

    def _distances(self, weight: Floats, bias: Floats) -> str:
        """The projected embeddings of the distances in use, by head. No input changes the projection."""
        table = self._weight("deberta.encoder.rel_embeddings.weight")
        gain, shift = self._dense("deberta.encoder.LayerNorm")
        spread = np.sqrt(table.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        projected = ((table - table.mean(axis=1, keepdims=True)) / spread * gain + shift) @ weight.T + bias
        by_head = projected.reshape(len(table), self._heads, -1).transpose(1, 0, 2).astype(np.float32)
        return self._op("Gather", self._constant(by_head), "buckets", axis=1)

    def _added(self, value: str, residual: str, name: str) -> str:
        projected = self._linear(value, *self._dense(f"{name}.dense"))
        return self._normalised(self._op("Add", projected, residual), name)

    def _linear(self, value: str, weight: Floats, bias: Floats) -> str:
        rows, columns = weight.shape
        blocks = weight.reshape(rows, -1, self._block)
        scales = np.maximum(np.abs(blocks).max(axis=2) / 127, np.float32(1e-12))
        levels = (np.rint(blocks / scales[:, :, None]) + 128).astype(np.uint8)
        form = {"K": columns, "N": rows, "bits": 8, "block_size": self._block, "accuracy_level": 4}
        stored = self._constant(levels), self._constant(scales)
        product = self._op("MatMulNBits", value, *stored, domain="com.microsoft", **form)
        return self._op("Add", product, self._constant(bias))

    def _exact_linear(self, value: str, name: str) -> str:
        return self._op("Gemm", value, *map(self._constant, self._dense(name)), transB=1)

    def _normalised(self, value: str, name: str) -> str:
        gain_and_shift = map(self._constant, self._dense(f"{name}.LayerNorm"))
        return self._op("LayerNormalization", value, *gain_and_shift, epsilon=self._config["layer_norm_eps"])

    def _gelu(self, value: str) -> str:
        return self._op("Gelu", value, domain="com.microsoft")

    def _by_head(self, value: str, order: tuple[int, ...]) -> str:
        shape = self._constant(np.array([0, 0, self._heads, self._head_size]))
        return self._op("Transpose", self._op("Reshape", value, shape), perm=order)

    def _first_token(self, value: str, axis: int) -> str:
        return self._op("Gather", value, self._constant(np.array([0])), axis=axis)

    def _dense(self, name: str) -> tuple[Floats, Floats]:
        return self._weight(f"{name}.weight"), self._weight(f"{name}.bias")

    def _weight(self, name: str) -> Floats:
        return np.asarray(self._tensors.get_tensor(name), dtype=np.float32)

    def _constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
