"""What the ledger needs of a database. Queries are written once, with `?` for each value."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from moored.errors import InputError, StoppedError

BUSY_SECONDS = 30.0


class LedgerAwayError(StoppedError):
    """The ledger is locked, full or out of reach. The same statement may succeed later."""


class DiskFullError(LedgerAwayError):
    """This machine's disk."""


class RecordRefusedError(InputError):
    """The fault lies with one record, and others can still be stored."""


class LedgerRow(Protocol):
    """Read by position or by name, or unpacked."""

    def __getitem__(self, key: Any, /) -> Any: ...

    def __iter__(self) -> Iterator[Any]: ...

    def keys(self) -> list[str]: ...


class Connection(Protocol):
    """Its methods raise only moored's own errors."""

    dialect: str
    location: str
    """For messages. It holds no password."""

    def execute(self, sql: str, values: Sequence[Any] = ()) -> int: ...

    def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> int: ...

    def insert(self, sql: str, values: Sequence[Any]) -> int | None: ...

    def rows(self, sql: str, values: Sequence[Any] = ()) -> Iterator[LedgerRow]: ...

    def stream(self, sql: str, values: Sequence[Any] = ()) -> Iterator[LedgerRow]: ...

    def begin(self) -> None: ...

    def take_turn(self, lock: str) -> None:
        """Wait for other transactions that took this lock, and hold it until this one ends."""

    def roll_back(self) -> None: ...

    def format(self) -> int: ...

    def set_format(self, number: int) -> None: ...

    def translated(self, statement: str) -> list[str]:
        """A statement of a migration, in this database's own words."""

    def prepare(self, *, outdated: bool) -> None:
        """Get ready to write, now that the format is known to be one of ours."""

    def close(self) -> None: ...
