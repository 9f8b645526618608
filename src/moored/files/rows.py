"""A table and its rows, whichever format they came from."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from moored.errors import InputError
from moored.files.cells import parse_boolean, parse_number
from moored.files.text import excerpt

_SEPARATORS = re.compile(r"[\s_.:*?\-\u200b\ufeff]+")
_UNIT = re.compile(r"(\([^()]*\)|\[[^\[\]]*\]|%)$")


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """The same for `Best Answer`, `best_answer`, `bestAnswer` and `Best answer:`."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", name).casefold()) or name.strip()


def check_column_keys(chosen: Iterable[str], known: Sequence[str]) -> None:
    """For the `columns` argument of the Python API."""
    if unknown := [key for key in chosen if key not in known]:
        raise InputError(f"`columns` cannot name {unknown[0]!r}. Its keys are {', '.join(known)}.")


def without_unit(key: str) -> str:
    """`Confidence (0-100)` is a confidence column."""
    return _UNIT.sub("", key)


def cell_text(value: Any) -> str:
    """A list or an object from a JSON file comes back as JSON."""
    if isinstance(value, str):
        if value.isascii():
            return value.strip()
        # Text that looks the same should be the same, whether it was typed, pasted or saved on a Mac.
        return unicodedata.normalize("NFC", value).replace("\xa0", " ").replace("\u200b", "").strip()
    return "" if value is None else json.dumps(value, ensure_ascii=False, default=str)


class Row(NamedTuple):
    """Each reader takes None for a column that the table lacks, and treats it as an empty cell."""

    source: str
    """The file and what `number` counts in it, such as `quiz.csv, row`."""
    number: int
    """As a spreadsheet or an editor shows it."""
    cells: Mapping[str, Any]
    """Text, or from JSON also None, a boolean, a list or an object."""

    @property
    def place(self) -> str:
        """Such as `row 7`, `line 7` or `record 7`."""
        return f"{self.source.rpartition(' ')[2]} {self.number}"

    def value(self, column: str | None) -> Any:
        return None if column is None else self.cells.get(column)

    def text(self, column: str | None) -> str:
        return "" if column is None else cell_text(self.cells.get(column))

    def numeric(self, column: str | None, *, at_most: float | None = None) -> float | None:
        """See `parse_number`."""
        try:
            return parse_number(self.text(column), at_most)
        except InputError as error:
            raise self.error(f"in the column {excerpt(column or '')}, {error}") from None

    def boolean(self, column: str | None) -> bool | None:
        """See `parse_boolean`."""
        try:
            return parse_boolean(self.text(column))
        except InputError as error:
            raise self.error(f"in the column {excerpt(column or '')}, {error}") from None

    def error(self, cause_and_fix: str) -> InputError:
        return InputError(f"{self.source} {self.number}: {cause_and_fix}")


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: tuple[str, ...]
    rows: Callable[[], Iterator[Row]]
    """Each call streams the rows from the start, without the blank ones."""
    notes: tuple[str, ...] = ()
    """Sentences for the user about what had to be assumed."""
    decimal_commas: bool = False
    """Spreadsheets part cells with semicolons where the comma is the decimal mark."""

    def find(self, *names: str) -> str | None:
        """The column that has the earliest of these names, whatever its case, spacing and unit."""
        keys = {column_key(column): column for column in self.columns}
        for name in map(column_key, names):
            if name in keys:
                return keys[name]
            alike = [column for key, column in keys.items() if without_unit(key) == name]
            if len(alike) > 1:
                raise InputError(
                    f"{self.name} has the columns {_listed(alike)}, and it is unclear which to read. "
                    "Rename all but one."
                )
            if alike:
                return alike[0]
        return None

    def require(self, *names: str, chosen: str | None = None, flag: str | None = None) -> str:
        """Like `find`, but a missing column is an error. `chosen` is the name that `flag` passed in."""
        column = self.find(chosen) if chosen else self.find(*names)
        if column is None:
            fix = f"Name the right one with {flag}." if flag else "Add or rename one."
            raise InputError(
                f"{self.name} has no column named {excerpt(chosen or names[0])}. "
                f"Its columns are {_listed(self.columns)}. {fix}"
            )
        return column


def _listed(columns: Iterable[str]) -> str:
    names = [excerpt(column) for column in columns]
    return ", ".join(names[:20]) + (" and more" if len(names) > 20 else "")
