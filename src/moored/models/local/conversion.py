"""Llama-family safetensors to a Q8_0 GGUF file, without PyTorch."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 - teaches NumPy the bfloat16 that safetensors asks it for
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from moored.errors import InputError
from moored.files.text import read_text

_USE_GGUF = "Name a GGUF file or a hub repository of GGUF files instead."
_Q8_BLOCK = 32
_ROWS_AT_ONCE = 4096
_ARCHITECTURES = ("llama", "smollm3")
"""Transformers and llama.cpp give these the same name, and both have Llama's tensors."""


def convert(folder: Path, target: Path) -> None:
    shards = sorted(folder.glob("model*.safetensors"))
    if not shards:
        raise InputError(f"{folder} holds neither GGUF nor safetensors weights. {_USE_GGUF}")
    try:
        config = json.loads(read_text(folder / "config.json"))
        with closing(gguf.GGUFWriter(target, _architecture(config), use_temp_file=True)) as writer:
            _describe_model(writer, config)
            _describe_tokenizer(writer, folder, config)
            for name, tensor in _tensors(shards, config):
                _add_tensor(writer, name, tensor)
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_tensors_to_file()
    except (KeyError, TypeError, json.JSONDecodeError, SafetensorError) as error:
        raise InputError(f"Cannot convert {folder} ({type(error).__name__}: {error}). {_USE_GGUF}") from error


def _architecture(config: dict[str, Any]) -> str:
    name = str(config.get("model_type"))
    if name not in _ARCHITECTURES:
        raise InputError(f"Only Llama-family and SmolLM3 weights are converted, not '{name}'. {_USE_GGUF}")
    # llama.cpp leaves positions out of every fourth layer of SmolLM3, whatever the file says.
    if any(rotates != (number % 4 > 0) for number, rotates in enumerate(config.get("no_rope_layers", ()), 1)):
        raise InputError(f"Weights with another pattern of rotary layers are not converted. {_USE_GGUF}")
    return name


def _describe_model(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    if rope.get("rope_type", rope.get("type", "default")) != "default":
        raise InputError(f"Weights with scaled rotary positions are not converted. {_USE_GGUF}")
    heads = config["num_attention_heads"]
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads", heads))
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(config.get("rope_theta") or rope.get("rope_theta", 10000.0))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads(read_text(folder / "tokenizer.json"))
    tokens = [f"[PAD{index}]" for index in range(config["vocab_size"])]
    types = [gguf.TokenType.UNUSED] * len(tokens)
    for token, index in tokenizer["model"]["vocab"].items():
        tokens[index], types[index] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        types[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_pre_tokenizer(tokenizer.get("pre_tokenizer") or {}))
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _pre_tokenizer(description: dict[str, Any]) -> str:
    """llama.cpp's name for the way that text is split. A wrong guess would quietly harm the model."""
    match description.get("pretokenizers", [description]):
        case [{"type": "Digits", "individual_digits": True}, {"type": "ByteLevel"}]:
            return "smollm"
        case [{"type": "Split", "pattern": {"Regex": str(pattern)}}, {"type": "ByteLevel"}] if (
            pattern.startswith("(?i:'s|") and r"\p{N}{1,3}" in pattern
        ):
            return "llama-bpe"
        case _:
            raise InputError(f"Only SmolLM's and Llama 3's tokenizers are converted. {_USE_GGUF}")


def _tensors(shards: list[Path], config: dict[str, Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    query_heads = config["num_attention_heads"]
    heads = {"q_proj": query_heads, "k_proj": config.get("num_key_value_heads", query_heads)}
    for shard in shards:
        with safe_open(shard, framework="numpy") as file:
            for source in file.keys():  # noqa: SIM118 - not a dict
                if source.endswith("inv_freq"):
                    continue
                name = names.get_name(source, try_suffixes=(".weight", ".bias"))
                if name is None:
                    raise InputError(f"The weights hold an unknown tensor, {source}. {_USE_GGUF}")
                tensor = file.get_tensor(source)
                projection = source.split(".")[-2]
                yield name, _interleaved(tensor, heads[projection]) if projection in heads else tensor


def _interleaved(tensor: NDArray[Any], heads: int) -> NDArray[Any]:
    """Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbours."""
    return tensor.reshape(heads, 2, -1, *tensor.shape[1:]).swapaxes(1, 2).reshape(tensor.shape)


def _add_tensor(writer: gguf.GGUFWriter, name: str, tensor: NDArray[Any]) -> None:
    if tensor.ndim == 1 or tensor.shape[-1] % _Q8_BLOCK:
        writer.add_tensor(name, tensor.astype(np.float32))
        return
    kind = gguf.GGMLQuantizationType.Q8_0
    parts = [
        gguf.quantize(tensor[start : start + _ROWS_AT_ONCE].astype(np.float32), kind)
        for start in range(0, len(tensor), _ROWS_AT_ONCE)
    ]
    writer.add_tensor(name, np.concatenate(parts), raw_dtype=kind)
