"""The user's documents, cut into passages and searched with BM25."""

import hashlib
import json
import math
import re
import shutil
import tempfile
import unicodedata
import zlib
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from moored.errors import InputError
from moored.files.text import read_text
from moored.project import ensure_home, home_path

SUFFIXES = (".txt", ".md", ".markdown", ".rst")
MAX_FOLDER_BYTES = 64 * 2**20
_INDEX_FORMAT = 1
_PASSAGE_WORDS = 120
_UNSPACED_CHARACTERS = 400
_SATURATION, _LENGTH_WEIGHT = 1.5, 0.75
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t].*", re.MULTILINE)
# Scripts that put no space between words, or join endings to them: Thai to Khmer, kana, Han and Hangul.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
# Python's \w leaves out the vowel signs of Indic scripts, and so would cut their words apart.
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])+)")
_HAN = re.compile("[\u3400-\u9fff]")
_WIDE = re.compile("[\uff01-\uff9f]+")
_ASCII_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class IndexArrays:
    """Arrays that are mapped from disk, so that a search reads only its own words' postings."""

    words: NDArray[np.uint64]
    """Sorted hashes."""
    starts: NDArray[np.int64]
    """Where each word's postings begin in the next two."""
    passages: NDArray[np.uint32]
    weights: NDArray[np.float64]
    text: NDArray[np.uint8]
    offsets: NDArray[np.int64]
    """Where each passage begins in the text."""
    text_hash: NDArray[np.uint8]

    @classmethod
    def of(cls, passages: Sequence[str]) -> Self:
        hashes, counts, distinct, lengths = array("Q"), array("I"), [], []
        for passage in passages:
            counted = Counter(search_words(passage))
            hashes.extend(map(_hashed, counted))
            counts.extend(counted.values())
            distinct.append(len(counted))
            lengths.append(counted.total())
        order = np.argsort(hashes, kind="stable")
        words, starts = np.unique(np.asarray(hashes)[order], return_index=True)
        owners, times = (
            np.repeat(np.arange(len(passages), dtype=np.uint32), distinct)[order],
            np.asarray(counts)[order],
        )
        damping = _SATURATION * (
            1
            - _LENGTH_WEIGHT
            + _LENGTH_WEIGHT * np.array(lengths) / (sum(lengths) / max(len(lengths), 1) or 1)
        )
        encoded = [passage.encode(errors="replace") for passage in passages]
        return cls(
            words,
            np.append(starts, len(order)),
            owners,
            times * (_SATURATION + 1) / (times + damping[owners]),
            np.frombuffer(b"".join(encoded), np.uint8),
            np.cumsum([0, *map(len, encoded)]),
            np.frombuffer(hashlib.sha256(json.dumps(list(passages)).encode()).digest(), np.uint8),
        )


class DocumentIndex:
    def __init__(self, passages: Sequence[str] | IndexArrays) -> None:
        self.arrays = passages if isinstance(passages, IndexArrays) else IndexArrays.of(passages)

    @property
    def digest(self) -> str:
        """Of the passages, wherever their files lie."""
        return self.arrays.text_hash[:8].tobytes().hex()

    def search(self, query: str, limit: int) -> list[str]:
        """The best passages that share a word with the query, best first."""
        stored = self.arrays
        scores = np.zeros(len(stored.offsets) - 1)
        for word in map(_hashed, sorted(set(search_words(query)))):
            place = int(np.searchsorted(stored.words, np.uint64(word)))
            if place < len(stored.words) and int(stored.words[place]) == word:
                start, end = stored.starts[place : place + 2]
                rarity = math.log(1 + (len(scores) - (end - start) + 0.5) / (end - start + 0.5))
                scores[stored.passages[start:end]] += rarity * stored.weights[start:end]
        # Common words match most passages, and sorting them all would take longer than the search.
        least = np.partition(scores, -limit)[-limit] if 0 < limit < len(scores) else 0.0
        found = np.flatnonzero((scores >= least) & (scores > 0))
        best = found[np.argsort(-scores[found], kind="stable")[:limit]]
        return [stored.text[stored.offsets[n] : stored.offsets[n + 1]].tobytes().decode() for n in best]


def open_documents(folder: Path) -> DocumentIndex:
    """The index is kept on disk, and made again only when a file has changed."""
    files = _files_in(folder)
    states = [(str(path), (s := path.stat()).st_size, s.st_mtime_ns, s.st_ctime_ns) for path in files]
    place = home_path() / "indexes" / _name(str(folder.resolve())) / _name([_INDEX_FORMAT, states])
    with suppress(OSError, ValueError, EOFError):
        mapped = (np.load(place / f"{field.name}.npy", mmap_mode="r") for field in fields(IndexArrays))
        return DocumentIndex(IndexArrays(*mapped))
    index = DocumentIndex(read_passages(folder))
    # It is only a cache, so a disk that is full or read-only costs time and no result.
    with suppress(OSError, InputError):
        _save(index.arrays, place)
    return index


def read_passages(folder: Path) -> list[str]:
    """The passages of every text and Markdown file in and below `folder`, or of one such file."""
    passages = [passage for path in _files_in(folder) for passage in _passages(read_text(path))]
    if not passages:
        raise InputError(f"{folder} holds no text. Put files that end in {', '.join(SUFFIXES)} there.")
    return passages


def _save(index: IndexArrays, place: Path) -> None:
    ensure_home()
    shutil.rmtree(place.parent, ignore_errors=True)  # the folder's earlier indexes
    place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=place.parent) as scratch:
        (draft := Path(scratch, "draft")).mkdir()
        for field in fields(index):
            np.save(draft / field.name, getattr(index, field.name))
        draft.rename(place)


def _name(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def _hashed(word: str) -> int:
    data = word.encode(errors="replace")
    return zlib.crc32(data) << 32 | zlib.crc32(data[::-1])


def _files_in(folder: Path) -> list[Path]:
    if not folder.exists():
        raise InputError(f"There is no folder {folder}. Name one that holds text or Markdown files.")
    found = [folder] if folder.is_file() else sorted(folder.rglob("*"))
    files = [
        path
        for path in found
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if sum(path.stat().st_size for path in files) > MAX_FOLDER_BYTES:
        raise InputError(f"{folder} holds over {MAX_FOLDER_BYTES >> 20} MB of text. Name a smaller folder.")
    return files


def _passages(text: str) -> Iterator[str]:
    """Paragraphs, each under its heading, with the long ones cut."""
    heading: list[str] = []
    for paragraph in re.split(r"\n[ \t]*\n", _HEADING.sub(r"\n\g<0>\n", text)):
        words = paragraph.split()
        if _HEADING.fullmatch(paragraph.strip()):
            heading = words[1:20]
            continue
        for start in range(0, len(words), _PASSAGE_WORDS):
            for body in _cut_if_unspaced(" ".join(words[start : start + _PASSAGE_WORDS])):
                yield f"{' '.join(heading)}: {body}" if heading else body


def _cut_if_unspaced(text: str) -> Iterator[str]:
    """Without spaces a whole chapter would count as one word, so it is cut at the ends of sentences."""
    is_unspaced = not text.isascii() and 2 * sum(len(run) for run, _ in _WORD.findall(text)) > len(text)
    start = 0
    while is_unspaced and len(text) - start > _UNSPACED_CHARACTERS:
        limit = start + _UNSPACED_CHARACTERS
        ends = (text.rfind(mark, start + _UNSPACED_CHARACTERS // 2, limit) + 1 for mark in "。！？.、， ")
        end = next(filter(None, ends), limit)
        yield text[start:end].strip()
        start = end
    yield text[start:].strip()


def search_words(text: str) -> list[str]:
    """Where a script has no spaces, each two neighbouring characters stand for a word."""
    if text.isascii():
        return [word.removesuffix("s") for word in _ASCII_WORD.findall(text.lower())]
    words = []
    for run, word in _WORD.findall(
        _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text).casefold()
    ):
        words += [run[n : n + 2] for n in range(max(len(run) - 1, 1))] if run else [word.removesuffix("s")]
        words += _HAN.findall(run) if len(run) > 1 else ()  # one such character is often a word
    return words
