"""JSON and JSON Lines, in the shapes that programs give a table."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import partial
from typing import Any

from moored.errors import InputError
from moored.files.grid import (
    HEADER_SEARCH_ROWS,
    MAX_COLUMNS,
    Unheaded,
    count_known,
    find_header,
    grid_table,
    is_blank,
)
from moored.files.nesting import nested_fields
from moored.files.rows import Row, Table, column_key
from moored.files.structured import MAX_DEPTH, checked, too_deep, unique_keys
from moored.files.text import excerpt

Records = Callable[[], Iterable[tuple[int, Any]]]

# Numbers keep their spelling, as in a CSV file. NaN is how Python writes a missing value.
_DECODER = json.JSONDecoder(
    parse_int=str,
    parse_float=str,
    parse_constant=lambda word: None if word == "NaN" else word,
    object_pairs_hook=unique_keys,
    strict=False,
)
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_HALF_CHARACTER = re.compile(r"\\u[dD][89a-fA-F]")


def json_table(name: str, data: bytes, known: Set[str], unheaded: Unheaded) -> Table:
    if _is_one_a_line(name, data):
        return _table(name, "line", partial(_lines, name, data), known, unheaded)
    values = list(_values(name, data.decode().replace("\r\n", "\n").replace("\r", "\n"), line=1))
    if len(values) != 1:
        return _table(name, "line", lambda: values, known, unheaded)
    records = _unwrapped(name, values[0][1], known)
    return _table(name, "record", lambda: enumerate(records, start=1), known, unheaded)


def records_table(name: str, unit: str, records: Records, known: Set[str]) -> Table:
    """A known name such as `question.stem` reaches into objects and lists."""
    source = f"{name}, {unit}"
    columns: dict[str, str] = {}

    def rows() -> Iterator[Row]:
        for number, record in records():
            cells: dict[str, Any] = {}
            row = Row(source, number, cells)
            if not isinstance(record, Mapping):
                raise row.error('it is not an object. Write each one as {"column": "value"}.')
            for key, value in _fields(record, known):
                column = columns.setdefault(column_key(key), key)
                if column in cells:
                    raise row.error(f"the key {excerpt(key)} appears twice. Rename or remove one of them.")
                cells[column] = value
            if len(columns) > MAX_COLUMNS:
                raise row.error(f"there are over {MAX_COLUMNS:,} keys. Remove those that are not needed.")
            if any(value not in (None, "") for value in cells.values()):
                yield row

    # A key may first appear in the last record, so the columns take a whole pass.
    if not sum(1 for _ in rows()):
        raise InputError(f"{name} is empty. Add at least one record.")
    return Table(name, tuple(columns.values()), rows)


def _fields(record: Mapping[str, Any], known: Set[str]) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        yield key, value
        if isinstance(value, dict | list):
            yield from nested_fields(key, value, frozenset(known))


def _table(name: str, unit: str, records: Records, known: Set[str], unheaded: Unheaded) -> Table:
    if not isinstance(next((record for _, record in records()), None), list):
        return records_table(name, unit, records, known)
    grid = list(records())
    for number, cells in grid:
        if not isinstance(cells, list) or len(cells) != len(grid[0][1]):
            raise InputError(f"{name}, {unit} {number}: it is not a list as long as the first. Make it one.")
    grid = [(number, cells) for number, cells in grid if not is_blank(cells)]
    if not grid:
        raise InputError(f"{name} is empty. Add at least one record.")
    header = find_header(grid[:HEADER_SEARCH_ROWS], known)
    return grid_table(name, lambda: iter(grid), header, unheaded=unheaded)


def _is_one_a_line(name: str, data: bytes) -> bool:
    """Whether there are several lines, and the first is JSON by itself."""
    if not re.match(rb"\s*+[^\r\n]++\s++\S", data):
        return False
    try:
        return next(_lines(name, data), None) is not None
    except InputError:
        return False


def _lines(name: str, data: bytes) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"), start=1):
        yield from _values(name, line.rstrip(), number)


def _values(name: str, text: str, line: int) -> Iterator[tuple[int, Any]]:
    """Each JSON value of `text`, with the line on which it starts."""
    end = counted = 0
    while end < len(text):
        gap = _BETWEEN_VALUES.match(text, end)
        start = gap.end() if gap else end
        if start == len(text):
            return
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError as error:
            raise too_deep(f"{name}, line {line},") from error
        except json.JSONDecodeError as error:
            line += text.count("\n", start, error.pos)
            raise InputError(
                f"{name}, line {line}: it is not valid JSON ({error.msg.removesuffix(' at')} "
                f"at column {error.colno}). Correct that line."
            ) from error
        except ValueError as error:
            raise InputError(f"{name}, from line {line}: {error}. Remove one of them.") from error
        brackets = text.count("[", start, end) + text.count("{", start, end)
        if brackets > MAX_DEPTH or _HALF_CHARACTER.search(text, start, end):
            value = checked(value, f"{name}, line {line},")
        yield line, value


def _unwrapped(name: str, document: Any, known: Set[str]) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    tables = dict(_tables_in(document, "", known))
    scores = {path: count_known(_names(records[0], known), known) for path, records in tables.items()}
    best = [path for path, score in scores.items() if score == max(scores.values())]
    if len(best) > 1 and scores[best[0]] > 1:
        raise InputError(
            f"{name} holds more than one table, under {excerpt(best[0])} and {excerpt(best[1])}. "
            "Save the one to read in a file by itself."
        )
    return tables[max(best, key=lambda path: len(tables[path]))]


def _names(record: Any, known: Set[str]) -> list[str]:
    if isinstance(record, dict):
        return [key for key, _ in _fields(record, known)]
    return [cell for cell in record if isinstance(cell, str)]


def _tables_in(document: dict[str, Any], path: str, known: Set[str]) -> Iterator[tuple[str, list[Any]]]:
    """Every part of an object that could be the table, each as a list of records."""
    parts = list(document.values())
    columns, data = document.get("columns"), document.get("data")
    if isinstance(columns, list) and isinstance(data, list):
        yield path, [columns, *data]
    elif records := _from_columns(document, known):
        yield path, records
    elif len(parts) > 1 and all(isinstance(part, dict) and _is_record(part, known) for part in parts):
        yield (
            path,
            [part if "id" in map(column_key, part) else {"id": k, **part} for k, part in document.items()],
        )
    elif _is_record(document, known):
        yield path, [document]
    else:
        yield path, [{key: part for key, part in document.items() if not isinstance(part, dict | list)}]
        for key, part in document.items():
            inner = f"{path}.{key}".removeprefix(".")
            if isinstance(part, dict):
                yield from _tables_in(part, inner, known)
            elif isinstance(part, list) and part and isinstance(part[0], dict | list):
                yield inner, part


def _is_record(document: dict[str, Any], known: Set[str]) -> bool:
    """A record has known names, and no list inside it of records that have some too."""
    lists = (part for part in document.values() if isinstance(part, list) and part)
    wraps = any(isinstance(part[0], dict) and count_known(list(part[0]), known) > 1 for part in lists)
    return not wraps and count_known(_names(document, known), known) > 1


def _from_columns(document: dict[str, Any], known: Set[str]) -> list[dict[str, Any]]:
    """Data frames are often saved a column at a time, as lists or as objects keyed by row."""
    columns = list(document.values())
    if count_known(list(document), known) < 2 or any(type(c) is not type(columns[0]) for c in columns):
        return []
    if isinstance(columns[0], list) and len({len(column) for column in columns}) == 1:
        return [dict(zip(document, cells, strict=True)) for cells in zip(*columns, strict=True)]
    if isinstance(columns[0], dict) and all(column.keys() == columns[0].keys() for column in columns):
        return [{name: column[row] for name, column in document.items()} for row in columns[0]]
    return []
