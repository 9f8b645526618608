"""Opening the ledger, wherever it is: numbered migrations, queries and transactions."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from moored.errors import InputError, import_extra
from moored.ledger.connection import Connection, LedgerRow
from moored.ledger.sqlite import MEMORY, SqliteConnection, is_writable
from moored.project import LEDGER_FILE, ensure_home, home_path

Row = LedgerRow
ADDRESS_VARIABLE = "MOORED_LEDGER"
TEXT_VARIABLE = "MOORED_STORE_TEXT"
# Folder N holds the SQL that takes format N - 1 to format N. A released folder never changes.
MIGRATIONS = Path(__file__).with_name("migrations")
FORMAT = 2
_SWITCH = {"true": True, "1": True, "yes": True, "on": True, "": True}
_SWITCH |= {"false": False, "0": False, "no": False, "off": False}


class Ledger:
    """One connection to the ledger. The modules beside this one hold each product's queries."""

    def __init__(self, where: Path | str, home: Path | None = None, *, read_only: bool = False) -> None:
        """`where` is the path of an SQLite file, or as text the address of a PostgreSQL database."""
        self.home = home or home_path()
        """This machine's folder for locks and caches. The ledger need not be in it."""
        self.stores_text = _stores_text()
        self.connection = _connect(where, read_only)
        self._in_transaction = False
        try:
            # Checked before anything is written, so that a newer or foreign ledger stays untouched.
            outdated = self._format() < FORMAT
            self.connection.prepare(outdated=outdated)
            if outdated:
                self._migrate()
            if read_only:
                self.execute("PRAGMA query_only = ON")
        except BaseException:
            self.close()
            raise

    @classmethod
    def open(cls, start: Path | None = None) -> Self:
        """The one at `$MOORED_LEDGER`, or else the file of the project around `start`."""
        if address := shared_address():
            return cls(address, ensure_home(start))
        from moored.ledger.mounts import warn_if_remote

        warn_if_remote(home_path(start) / LEDGER_FILE)
        return cls.local(start)

    @classmethod
    def local(cls, start: Path | None = None) -> Self:
        """This machine's own file, for caches and for work that must not wait on a network."""
        home = ensure_home(start)
        return cls(home / LEDGER_FILE, home)

    @classmethod
    def open_or_empty(cls) -> Self:
        """For a mere look, which must not leave an empty ledger behind."""
        return cls.open_existing() if shared_address() or has_local_file() else cls(MEMORY)

    @classmethod
    def open_existing(cls) -> Self:
        """For commands that read a run, to which a missing ledger is an error and a read-only one is not."""
        path = home_path() / LEDGER_FILE
        if not (shared_address() or has_local_file()):
            raise InputError(
                f"There is no run yet: {path} does not exist. "
                "Make one with `moored audit`, or set MOORED_HOME."
            )
        return cls.open() if shared_address() or is_writable(path) else cls(path, read_only=True)

    @property
    def is_shared(self) -> bool:
        """Whether other machines may use it too."""
        return not isinstance(self.connection, SqliteConnection)

    def execute(self, sql: str, values: Sequence[Any] = ()) -> int:
        """How many rows the statement changed. Outside `transaction` it is committed before this returns."""
        return self.connection.execute(sql, values)

    def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> int:
        return self.connection.execute_many(sql, rows) if rows else 0

    def insert(self, sql: str, values: Sequence[Any]) -> int | None:
        """The new row's `id`, or None if the statement chose to insert nothing."""
        return self.connection.insert(sql, values)

    def rows(self, sql: str, values: Sequence[Any] = ()) -> Iterator[Row]:
        return self.connection.rows(sql, values)

    def stream(self, sql: str, values: Sequence[Any] = ()) -> Iterator[Row]:
        """`rows`, where there may be more than fit in memory."""
        return self.connection.stream(sql, values)

    def row(self, sql: str, values: Sequence[Any] = ()) -> Row | None:
        return next(self.rows(sql, values), None)

    @contextmanager
    def transaction(self, lock: str | None = "ledger") -> Iterator[None]:
        """Transactions with the same `lock` take turns, and in SQLite all do. They may be nested."""
        is_outer, self._in_transaction = not self._in_transaction, True
        try:
            if is_outer:
                self.connection.begin()
            if lock:
                self.connection.take_turn(lock)
            yield
            if is_outer:
                self.execute("COMMIT")
        except BaseException:
            if is_outer:
                self.connection.roll_back()
            raise
        finally:
            self._in_transaction = not is_outer

    def try_writing(self) -> None:
        """Raises unless the ledger can be written to. It changes nothing."""
        with self.transaction():
            self.connection.set_format(self.connection.format())

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __str__(self) -> str:
        return self.connection.location

    def _format(self) -> int:
        found = self.connection.format()
        if found > FORMAT:
            other = (
                f"{ADDRESS_VARIABLE} to another database"
                if self.is_shared
                else "MOORED_HOME to another folder"
            )
            raise InputError(
                f"{self} has format {found}, and this moored reads up to format {FORMAT}. "
                f"Upgrade moored, or set {other}. The ledger was not changed."
            )
        return found

    def _migrate(self) -> None:
        with self.transaction():
            for number in range(self._format() + 1, FORMAT + 1):
                for statement in _statements(MIGRATIONS / f"{number:03}", self.connection.dialect):
                    for translated in self.connection.translated(statement):
                        self.execute(translated)
                self.connection.set_format(number)


def shared_address() -> str | None:
    return os.environ.get(ADDRESS_VARIABLE, "").strip() or None


def has_local_file() -> bool:
    path = home_path() / LEDGER_FILE
    try:
        return path.exists()
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Fix its permissions, or set MOORED_HOME."
        ) from error


def _connect(where: Path | str, read_only: bool) -> Connection:
    if isinstance(where, Path):
        return SqliteConnection(where, read_only=read_only)
    if not where.startswith(("postgresql://", "postgres://")):
        raise InputError(
            "The ledger's address must have the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
            f"For an SQLite file, leave {ADDRESS_VARIABLE} unset and name its folder in MOORED_HOME."
        )
    import_extra("psycopg", extra="postgres", needed_for="A ledger in PostgreSQL")
    from moored.ledger.postgres import PostgresConnection

    return PostgresConnection(where)


def _stores_text() -> bool:
    setting = os.environ.get(TEXT_VARIABLE, "").strip().lower()
    if setting not in _SWITCH:
        raise InputError(f"{TEXT_VARIABLE} is {setting[:40]!r}. Set it to true or false.")
    return _SWITCH[setting]


def _statements(folder: Path, dialect: str) -> Iterator[str]:
    """Of the scripts NAME.sql by name, then of NAME.DIALECT.sql, for one database only."""
    shared = [script for script in folder.glob("*.sql") if len(script.suffixes) == 1]
    for script in [*sorted(shared), *sorted(folder.glob(f"*.{dialect}.sql"))]:
        statement = ""
        for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += "" if line.lstrip().startswith("--") else line
            if sqlite3.complete_statement(statement):
                yield statement.strip()
                statement = ""
