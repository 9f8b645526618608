"""The one reader of tabular files: CSV, TSV, XLSX, JSON, JSON Lines and Parquet, gzipped or not.

table = read_table(path, ["confidence", "conf", "model"])
confidence, model = table.require("confidence", "conf"), table.find("model")
for row in table.rows():
    print(row.number, row.numeric(confidence), row.text(model))
"""

import codecs
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from moored.errors import InputError
from moored.files.delimited import delimited_table
from moored.files.eval_logs import EvalLog, read_eval_log
from moored.files.grid import Unheaded
from moored.files.nesting import with_nested_cells
from moored.files.packed import parquet_records, unpacked
from moored.files.records import json_table, records_table
from moored.files.rows import Row, Table, column_key
from moored.files.structured import checked
from moored.files.text import PARQUET_START, ZIP_START, file_text, read_bytes

__all__ = ["Row", "Table", "as_list", "read_table", "read_table_or_log", "table_from_records"]

_COMMENT_LINES = re.compile(rb"(?:\s*+(?://|#)[^\r\n]*+(?:\r\n|\r|\n))++")
_JSON_START = re.compile(rb'\s*(\{\s*["}]|\[\s*[\[{\]])')


def read_table(
    path: Path, known_columns: Iterable[str] = (), *, unheaded: Unheaded = lambda _: False
) -> Table:
    """The content decides the format, not the extension. Known names help to find the header.

    Where `unheaded` says that the first row is data, the columns are named "1", "2" and so on.
    """
    table = read_table_or_log(path, known_columns, unheaded=unheaded)
    if isinstance(table, EvalLog):
        raise InputError(
            f"{path} is a log of {table.tool}, which only --items and `analyze` read. Name a table."
        )
    return table


def read_table_or_log(
    path: Path, known_columns: Iterable[str] = (), *, unheaded: Unheaded = lambda _: False
) -> Table | EvalLog:
    name, names = str(path), list(known_columns)
    known, data = frozenset(map(column_key, names)), unpacked(name, read_bytes(path))
    if data.startswith(PARQUET_START):
        return records_table(
            name, "row", lambda: enumerate(map(_as_read, parquet_records(name, data)), 1), known
        )
    if data.startswith(ZIP_START):
        from moored.files.workbook import workbook_table

        return read_eval_log(name, data) or with_nested_cells(
            workbook_table(name, data, known, unheaded), names
        )
    text, note = file_text(data, name, save_as=".csv, .xlsx or .jsonl")
    data = _without_debris(text.encode())
    del text  # a large log should not be in memory twice
    if log := read_eval_log(name, data):
        return log
    meant_as_json = re.search(r"\.(nd)?jsonl?(\.gz)?$", path.name.lower()) and re.match(rb"\s*[\[{]", data)
    reader = json_table if meant_as_json or _JSON_START.match(data) else delimited_table
    table = with_nested_cells(reader(name, data, known, unheaded), names)
    return replace(table, notes=(note,)) if note else table


def table_from_records(
    records: Iterable[Mapping[str, Any]],
    known_columns: Iterable[str] = (),
    *,
    name: str = "The list",
    unit: str = "record",
) -> Table:
    """The table that the same records would give if they were saved as JSON."""
    numbered = [(n, _as_read(checked(record, name))) for n, record in enumerate(as_list(records), start=1)]
    return records_table(name, unit, lambda: numbered, frozenset(map(column_key, known_columns)))


def as_list(records: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Iterating over a pandas data frame would give its column names."""
    return list(records.to_dict("records") if hasattr(records, "to_dict") else records)


def _without_debris(data: bytes) -> bytes:
    """Drops what joining, exporting and pasting leave behind, and keeps the lines' numbers."""
    data = data.replace(codecs.BOM_UTF8, b"").rstrip(b"\x1a")
    if fence := re.match(rb"\s*```\w*", data):
        data = data[fence.end() :].rstrip().removesuffix(b"```")
    comments = _COMMENT_LINES.match(data)
    if comments and _JSON_START.match(data, comments.end()):
        data = b"\n" * len(comments[0].splitlines()) + data[comments.end() :]
    return data


def _as_read(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays, which data frames hold
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _as_read(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_as_read(part) for part in value]
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, bytes):  # an image or a sound, unless an old writer left text unmarked
        return None if b"\0" in value else value.decode(errors="replace")
    return None if str(value) in ("nan", "NaT", "<NA>") else str(value)
