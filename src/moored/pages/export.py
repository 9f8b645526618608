"""Rows as CSV or JSON Lines."""

import csv
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from moored.errors import InputError
from moored.files.formulas import neutralised
from moored.files.writing import replacing
from moored.pages.plain import printable

_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl"}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(
            f"The name {path} does not tell the format. End it in .csv or .jsonl, or add --format."
        )
    return _FORMATS[path.suffix.lower()]


def write_rows(path: Path, form: str, rows: Iterable[Mapping[str, object]]) -> int:
    """How many were written."""
    count = 0
    with replacing(path) as stream:
        writer = csv.writer(stream, lineterminator="\n")
        for count, row in enumerate(rows, start=1):
            if form == "jsonl":
                stream.write(json.dumps(row, allow_nan=False) + "\n")
                continue
            if count == 1:
                writer.writerow(row)
            writer.writerow(map(_cell, row.values()))
        if count == 0:
            raise InputError("The run has no observations yet. Repeat its command to go on with it.")
    return count


def _cell(value: object) -> object:
    if isinstance(value, str):
        return neutralised(printable(value.replace("\r\n", "\n")))
    return int(value) if isinstance(value, bool) else value
