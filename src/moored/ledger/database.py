"""Opening the ledger: numbered migrations, transactions, and storage faults in plain words."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from moored.errors import InputError, MooredError, StoppedError
from moored.project import LEDGER_FILE, ensure_home, home_path

BUSY_SECONDS = 30.0
# Folder N holds the SQL that takes format N - 1 to format N. A released folder never changes.
MIGRATIONS = Path(__file__).with_name("migrations")
FORMAT = 2

Row = sqlite3.Row


class Ledger:
    """One connection to the ledger. The modules beside this one hold each product's queries."""

    def __init__(self, path: Path, home: Path | None = None) -> None:
        self.path = path
        self.home = home or home_path()
        """This machine's folder for locks and caches. The ledger need not be in it."""
        with self._plain_errors():
            self._connection = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    @classmethod
    def open(cls, start: Path | None = None) -> Self:
        """The ledger of the project around `start`, or the one in `$MOORED_HOME`."""
        home = ensure_home(start)
        return cls(home / LEDGER_FILE, home)

    @classmethod
    def local(cls, start: Path | None = None) -> Self:
        """This machine's own file, for caches and for work that must not wait on a network."""
        return cls.open(start)

    @classmethod
    def open_or_empty(cls) -> Self:
        """For a mere look, which must not leave an empty ledger behind."""
        path = home_path() / LEDGER_FILE
        return cls(path if path.exists() else Path(":memory:"))

    @classmethod
    def open_existing(cls) -> Self:
        """For commands that read a run, to which a missing ledger is an error."""
        path = home_path() / LEDGER_FILE
        if not path.exists():
            raise InputError(
                f"There is no run yet: {path} does not exist. "
                "Make one with `moored audit`, or set MOORED_HOME."
            )
        return cls(path)

    def execute(self, sql: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        """Run one statement. Outside `transaction` it is committed before this returns."""
        try:
            return self._connection.execute(sql, values)
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        with self._plain_errors():
            self._connection.executemany(sql, rows)

    def rows(self, sql: str, values: Sequence[Any] = ()) -> Iterator[sqlite3.Row]:
        with self._plain_errors():
            yield from self._connection.execute(sql, values)

    def row(self, sql: str, values: Sequence[Any] = ()) -> sqlite3.Row | None:
        return next(self.rows(sql, values), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("BEGIN IMMEDIATE")
        with self._plain_errors(), self._connection:
            yield

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepare(self) -> None:
        self._connection.row_factory = sqlite3.Row
        # Checked before anything is written, so that a newer or foreign file stays untouched.
        found = self._format()
        self._enter_wal_mode()
        self.execute("PRAGMA synchronous = NORMAL")
        self.execute("PRAGMA foreign_keys = ON")
        if found < FORMAT:
            self._migrate()

    def _format(self) -> int:
        found: int = self.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            raise InputError(
                f"{self.path} has format {found}, and this moored reads up to format {FORMAT}. "
                "Upgrade moored, or set MOORED_HOME to another folder. The file was not changed."
            )
        return found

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

    def _migrate(self) -> None:
        with self.transaction():
            for number in range(self._format() + 1, FORMAT + 1):
                for script in sorted((MIGRATIONS / f"{number:03}").glob("*.sql")):
                    # `executescript` would commit, and a half-applied migration must not be kept.
                    for statement in _statements(script.read_text(encoding="utf-8")):
                        self.execute(statement)
                self.execute(f"PRAGMA user_version = {number}")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def _explain(self, error: sqlite3.Error) -> MooredError:
        code = _primary_code(error)
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return StoppedError(
                f"Cannot write to {self.path} ({error}): the disk is probably full. "
                "What was stored is safe. Free some space, then repeat the command."
            )
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return StoppedError(
                f"Another process has kept {self.path} locked for {BUSY_SECONDS:.0f} s. "
                "Let it finish or close it, then repeat the command."
            )
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
            return InputError(
                f"Cannot open {self.path} for writing ({error}). "
                "Fix its permissions, or set MOORED_HOME to another folder."
            )
        return InputError(
            f"{self.path} is damaged or is not a moored ledger ({error}). It was not changed. "
            f"Restore a backup, salvage it with `sqlite3 {self.path.name} .recover`, "
            "or move it away to start a new one."
        )


def _primary_code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
