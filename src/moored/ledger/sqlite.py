"""The ledger in a file."""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from moored.errors import InputError, MooredError
from moored.ledger.connection import (
    BUSY_SECONDS,
    DiskFullError,
    LedgerAwayError,
    LedgerRow,
    RecordRefusedError,
)

MEMORY = Path(":memory:")
_PRIVATE = 0o600


class SqliteConnection:
    dialect = "sqlite"

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.location = str(path)
        self._path = path
        self.read_only = read_only
        if path != MEMORY and not path.exists():
            # SQLite gives its other files the mode of this one, and reports the failure if there is one.
            with suppress(OSError):
                os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, _PRIVATE))
        self._connection = self._connect(_read_only_address(path) if read_only else self.location)

    def execute(self, sql: str, values: Sequence[Any] = ()) -> int:
        return self._cursor(sql, values).rowcount

    def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> int:
        try:
            return self._connection.executemany(sql, rows).rowcount
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def insert(self, sql: str, values: Sequence[Any]) -> int | None:
        cursor = self._cursor(sql, values)
        return cursor.lastrowid if cursor.rowcount else None

    def rows(self, sql: str, values: Sequence[Any] = ()) -> Iterator[LedgerRow]:
        try:
            yield from self._connection.execute(sql, values)
        except sqlite3.Error as error:
            raise self._explain(error) from error

    stream = rows

    def begin(self) -> None:
        self.execute("BEGIN IMMEDIATE")

    def take_turn(self, lock: str) -> None:
        """There is one writer at a time in any case."""

    def roll_back(self) -> None:
        with suppress(sqlite3.Error):
            self._connection.rollback()

    def format(self) -> int:
        return int(self._cursor("PRAGMA user_version").fetchone()[0])

    def set_format(self, number: int) -> None:
        self.execute(f"PRAGMA user_version = {number}")

    def translated(self, statement: str) -> list[str]:
        return [statement]

    def prepare(self, *, outdated: bool) -> None:
        if self.read_only:
            if outdated:
                self._move_to_scratch_copy()
            return
        if outdated and self._path != MEMORY:
            for ending in ("", "-wal", "-shm"):
                with suppress(OSError):
                    Path(f"{self._path}{ending}").chmod(_PRIVATE)
        self._enter_wal_mode()
        self.execute("PRAGMA synchronous = NORMAL")
        self.execute("PRAGMA foreign_keys = ON")

    def scrub(self) -> bool:
        """Rewrite the files without what was deleted. False if a reader keeps old pages in use."""
        self.execute("VACUUM")
        return not self._cursor("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def close(self) -> None:
        self._connection.close()

    def _connect(self, address: str) -> sqlite3.Connection:
        try:
            connection = sqlite3.connect(
                address,
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                uri=self.read_only,
            )
        except sqlite3.Error as error:
            raise self._explain(error) from error
        connection.row_factory = sqlite3.Row
        return connection

    def _cursor(self, sql: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        try:
            return self._connection.execute(sql, values)
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def _move_to_scratch_copy(self) -> None:
        """A file that cannot be migrated where it lies. SQLite deletes the copy when it is closed."""
        with closing(self._connection) as original:
            self._connection = self._connect("")
            try:
                original.backup(self._connection)
            except sqlite3.Error as error:
                raise self._explain(error) from error

    def _enter_wal_mode(self) -> None:
        # SQLite does not wait for this lock, and two processes may create the file at once.
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.Error as error:
                if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise self._explain(error) from error
                time.sleep(0.01)

    def _explain(self, error: sqlite3.Error) -> MooredError:
        code, path = _primary_code(error), self._path
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return DiskFullError(
                f"Cannot write to {path} ({error}): the disk is probably full. "
                "What was stored is safe. Free some space, then repeat the command."
            )
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return LedgerAwayError(
                f"Another process has kept {path} locked for {BUSY_SECONDS:.0f} s. "
                "Let it finish or close it, then repeat the command."
            )
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
            purpose = "reading" if self.read_only and code != sqlite3.SQLITE_READONLY else "writing"
            return InputError(
                f"Cannot open {path} for {purpose} ({error}). "
                "Fix its permissions, or set MOORED_HOME to another folder."
            )
        if code in (sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG):
            return RecordRefusedError(f"{path} refused a record ({error}). Nothing else was changed.")
        return InputError(
            f"{path} is damaged or is not a moored ledger ({error}). It was not changed. "
            f"Restore a backup, salvage it with `sqlite3 {path.name} .recover`, "
            "or move it away to start a new one."
        )


def is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def _read_only_address(path: Path) -> str:
    # A reader of a file in WAL mode must make two files beside it, unless nobody else has it open.
    in_use = Path(f"{path}-wal").exists()
    return f"{path.resolve().as_uri()}?{'mode=ro' if in_use else 'immutable=1'}"


def _primary_code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
