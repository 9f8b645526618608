"""Logs of Inspect AI: a JSON document, or an `.eval` archive with a document for each sample."""

import io
import json
import math
import struct
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from moored.errors import InputError, import_extra
from moored.files.eval_logs.log import (
    EvalLog,
    Sample,
    average_probability,
    chat_text,
    content_text,
    domain_in,
    finite,
)
from moored.files.packed import too_large
from moored.files.structured import checked
from moored.files.text import MAX_FILE_BYTES

TOOL = "Inspect"
_HEADERS = ("header.json", "_journal/start.json")
"""A run that was interrupted has only the second."""
_ZSTANDARD = 93
_ENTRY_START = struct.Struct("<26xHH")
_SCORES = {"c": 1.0, "i": 0.0, "p": 0.5, "n": 0.0, "yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_BULK = ("events", "messages", "timelines")


def is_archive(data: bytes) -> bool:
    return any(name.encode() in data for name in _HEADERS)


def read_archive(name: str, data: bytes) -> EvalLog:
    archive = zipfile.ZipFile(io.BytesIO(data))

    def document(entry: str) -> Any:
        info = archive.getinfo(entry)
        if info.file_size > MAX_FILE_BYTES:
            raise too_large(name)
        is_zstandard = info.compress_type == _ZSTANDARD
        found = json.loads(_from_zstandard(name, data, info) if is_zstandard else archive.read(info))
        return checked({key: part for key, part in found.items() if key not in _BULK}, name)

    entries = dict.fromkeys(archive.namelist())  # a sample that was run again is written again
    header = document(next((entry for entry in _HEADERS if entry in entries), _HEADERS[0]))
    return _log(
        name, header, (document(e) for e in entries if e.startswith("samples/") and e.endswith(".json"))
    )


def read_documents(name: str, documents: Sequence[Any]) -> EvalLog | None:
    match documents:
        case [{"eval": {"model": str()}} as header]:
            return _log(name, header, header.get("samples") or ())
    return None


def _from_zstandard(name: str, data: bytes, info: zipfile.ZipInfo) -> bytes:
    """Inspect splits a large entry into several frames, and zipfile would read only the first."""
    module = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    zstd = import_extra(module, extra="parquet", needed_for=f"{name}, a compressed log of Inspect,")
    start = info.header_offset + _ENTRY_START.size + sum(_ENTRY_START.unpack_from(data, info.header_offset))
    try:
        content = zstd.ZstdFile(io.BytesIO(data[start : start + info.compress_size])).read(info.file_size)
    except zstd.ZstdError as error:
        raise ValueError(error) from error
    if zlib.crc32(content) != info.CRC:
        raise ValueError(f"the checksum of {info.filename} is wrong")
    return bytes(content)


def _log(name: str, header: Mapping[str, Any], stored: Iterable[Mapping[str, Any]]) -> EvalLog:
    results = (header.get("results") or {}).get("scores") or [{}]
    scorer, key = results[0].get("scorer") or results[0].get("name"), results[0].get("name")
    samples = [_sample(header["eval"]["model"], each, scorer, key) for each in stored]
    if not samples:
        raise InputError(
            f"{name} is a log of Inspect with no samples. Run `inspect eval` without --no-log-samples."
        )
    samples.sort(key=lambda sample: (len(sample.id or ""), sample.id))
    return EvalLog(
        name,
        TOOL,
        samples,
        for_logprobs=f"inspect eval {header['eval'].get('task', 'TASK')} --logprobs",
        probability="the probability of the answer's tokens, or failing that of an average token",
        notes=list(_notes(header, results, len(samples))),
    )


def _notes(header: Mapping[str, Any], results: Sequence[Mapping[str, Any]], count: int) -> Iterator[str]:
    if header.get("status") != "success":
        yield "Inspect did not finish this run."
    if len(results) > 1:
        yield f"Of its {len(results)} scores, the first is used: {results[0].get('name')}."
    total = (header.get("results") or {}).get("total_samples")
    if isinstance(total, int) and total != count:
        yield f"The file holds {count:,} of the run's {total:,} samples, so its header has another accuracy."
    if results[0].get("reducer") not in (None, "mean"):
        yield f"Every epoch counts here, where Inspect reduces them by {results[0]['reducer']}."


def _sample(model: str, sample: Mapping[str, Any], scorer: str | None, key: str | None) -> Sample:
    scores, metadata = sample.get("scores") or {}, sample.get("metadata") or {}
    score = scores.get(scorer) or ({} if scorer else next(iter(scores.values()), {}))
    value = score.get("value")
    if isinstance(value, dict):
        value = value.get(key, next(iter(value.values()), None))
    choice = ((sample.get("output") or {}).get("choices") or [{}])[0]
    target = sample.get("target") or []
    attachments = sample.get("attachments") or {}

    def in_full(text: str) -> str:
        return str(attachments.get(text.removeprefix("attachment://"), text))

    return Sample(
        model,
        str(sample["id"]),
        in_full(chat_text(sample["input"])),
        [target] if isinstance(target, str) else target,
        {name: part for name, part in sample.items() if name not in _BULK},
        choices=sample.get("choices") or (),
        reply=in_full(content_text((choice.get("message") or {}).get("content"))),
        score=finite(_SCORES.get(str(value).lower(), value)),
        confidence=(score.get("metadata") or {}).get("confidence", metadata.get("confidence")),
        probability=_probability((choice.get("logprobs") or {}).get("content"), score.get("answer")),
        domain=domain_in(metadata),
    )


def _probability(tokens: Sequence[Mapping[str, Any]] | None, answer: str | None) -> float | None:
    if not tokens:
        return None
    start = "".join(token["token"] for token in tokens).lower().rfind((answer or "").lower())
    if not answer or start < 0:
        return average_probability([token["logprob"] for token in tokens])
    total, end = 0.0, 0
    for token in tokens:
        begin, end = end, end + len(token["token"])
        total += float(token["logprob"]) if begin < start + len(answer) and end > start else 0.0
    return math.exp(total)
