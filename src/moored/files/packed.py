"""Files that are not text as they lie on disk: gzip and Parquet."""

import gzip
import io
import pickle
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE
from typing import Any

from moored.errors import InputError, import_extra
from moored.files.text import GZIP_START, MAX_FILE_BYTES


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
    """Read in a process of its own, because the library can end its process on a damaged file."""
    import_extra("arro3.io", extra="parquet", needed_for=f"{name}, a Parquet file,")
    command, size = [sys.executable, "-P", str(Path(__file__).with_name("parquet_worker.py"))], 0
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=subprocess.DEVNULL) as worker:
        assert worker.stdin
        assert worker.stdout
        with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
            with worker.stdin:
                worker.stdin.write(data)
            while True:
                batch_size, records = pickle.load(worker.stdout)
                if (size := size + batch_size) > MAX_FILE_BYTES:
                    raise too_large(name)
                yield from records
    if worker.returncode:
        raise InputError(f"{name} is a damaged or incomplete Parquet file. Copy it again.")


def too_large(name: str) -> InputError:
    return InputError(f"{name} unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
