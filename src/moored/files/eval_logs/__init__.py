"""The logs of other evaluation tools, told from tables by their content."""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from moored.errors import InputError
from moored.files.eval_logs import inspect, lm_eval, promptfoo
from moored.files.eval_logs.log import EvalLog, Sample, documents_in
from moored.files.text import ZIP_START

__all__ = ["EvalLog", "Sample", "read_eval_log"]

# Each tool's reader, and keys that make a file worth parsing whole to see whether it is that tool's.
_READERS = (
    (inspect, (b'"eval"', b'"samples"')),
    (inspect, (b'"eval"', b'"plan"')),
    (lm_eval, (b'"filtered_resps"', b'"doc_id"')),
    (lm_eval, (b'"n-shot"', b'"configs"')),
    (promptfoo, (b'"success"', b'"gradingResult"')),
    (promptfoo, (b'"success"', b'"testCase"')),
)
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError, EOFError)


def read_eval_log(name: str, data: bytes) -> EvalLog | None:
    """`data` is an archive, or text in UTF-8. None if it is no such log."""
    if data.startswith(ZIP_START):
        with _as_bad_input(name, inspect.TOOL):
            return inspect.read_archive(name, data) if inspect.is_archive(data) else None
    for reader, keys in _READERS if re.match(rb"\s*[\[{]", data) else ():
        if all(key in data for key in keys):
            with _as_bad_input(name, reader.TOOL):
                log: EvalLog | None = reader.read_documents(name, documents_in(data.decode(), name))
            if log:
                return log
    return None


@contextmanager
def _as_bad_input(name: str, tool: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*_MALFORMED, OSError, zipfile.BadZipFile, zlib.error, struct.error) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(
            f"{name} looks like a log of {tool}, but is damaged or incomplete ({cause}). "
            "Copy it again, or have the tool write it again."
        ) from error
