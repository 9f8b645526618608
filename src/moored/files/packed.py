"""Files that are not text as they lie on disk: gzip and Parquet."""

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import Any

from moored.errors import InputError, import_extra
from moored.files.text import GZIP_START, MAX_FILE_BYTES

_ROWS_AT_ONCE = 1024


def unpacked(name: str, data: bytes) -> bytes:
    """What a gzip file holds. Any other comes back as it is."""
    if not data.startswith(GZIP_START):
        return data
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged or incomplete gzip file ({error}). Copy it again.") from error
    if len(content) > MAX_FILE_BYTES:
        raise too_large(name)
    return content


def parquet_records(name: str, data: bytes) -> Iterator[dict[str, Any]]:
    arrow = import_extra("pyarrow", extra="parquet", needed_for=f"{name}, a Parquet file,")
    parquet = import_extra("pyarrow.parquet", extra="parquet", needed_for=name)
    size = 0
    try:
        for batch in parquet.ParquetFile(arrow.BufferReader(data)).iter_batches(
            _ROWS_AT_ONCE, use_threads=False
        ):
            if (size := size + batch.nbytes) > MAX_FILE_BYTES:
                raise too_large(name)
            yield from batch.to_pylist()
    except InputError:
        raise
    except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"{name} is a damaged or incomplete Parquet file ({error}). Copy it again."
        ) from error


def too_large(name: str) -> InputError:
    return InputError(f"{name} unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
