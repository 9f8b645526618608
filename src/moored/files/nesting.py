"""Columns that lie inside another, such as `answer.value` or `choices.0.text`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

from moored.files.literals import literal
from moored.files.rows import Row, Table, column_key

_ROWS_SEARCHED = 50


def nested_fields(path: str, value: Any, known: frozenset[str]) -> Iterator[tuple[str, Any]]:
    """The parts of `value` whose paths are known names. Only what could lead to one is entered."""
    if column_key(path) not in _beginnings(known):
        return
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, part in parts:
        inner = f"{path}.{step}"
        if column_key(inner) in known:
            yield inner, part
        yield from nested_fields(inner, part, known)


def with_nested_cells(table: Table, names: Iterable[str]) -> Table:
    """A data frame that is saved as CSV has its objects as text, and a dotted name reaches into those too."""
    dotted = [name for name in names if "." in name]
    heads = {column_key(name.partition(".")[0]) for name in dotted}
    outer = [column for column in table.columns if column_key(column) in heads]
    known = frozenset(map(column_key, dotted)) - frozenset(map(column_key, table.columns))

    def inner(row: Row) -> dict[str, Any]:
        return {path: part for c in outer for path, part in nested_fields(c, literal(row.value(c)), known)}

    found = {
        path: None for row in islice(table.rows(), _ROWS_SEARCHED if outer else 0) for path in inner(row)
    }
    if not found:
        return table
    return replace(
        table,
        columns=(*table.columns, *found),
        rows=lambda: (row._replace(cells={**row.cells, **inner(row)}) for row in table.rows()),
    )


@lru_cache(maxsize=16)
def _beginnings(known: frozenset[str]) -> frozenset[str]:
    return frozenset(name[:length] for name in known for length in range(1, len(name)))
