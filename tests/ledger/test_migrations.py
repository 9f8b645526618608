import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from moored.errors import InputError
from moored.ledger import database
from moored.ledger.database import Ledger
from moored.ledger.tables import TABLES
from tests.ledger.databases import contents, write_released

# Opens the ledger, and on coming to record the new format, says so and waits for a line.
PAUSING = """
from moored.ledger import database, postgres, sqlite
for kind in (sqlite.SqliteConnection, postgres.PostgresConnection):
    def pause(self, number, record=kind.set_format):
        if number == database.FORMAT:
            print("migrating", flush=True)
            input()
        record(self, number)
    kind.set_format = pause
print("opening", flush=True)
database.Ledger.open().close()
"""


def start_pausing():
    process = subprocess.Popen(
        [sys.executable, "-c", PAUSING], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    assert process.stdout.readline() == "opening\n"
    return process


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def test_a_migration_that_is_killed_loses_nothing(tmp_path, either_database):
    before = dump(path := write_released(tmp_path, 1))
    with start_pausing() as process:
        assert process.stdout.readline() == "migrating\n"
        process.kill()
    assert dump(path) == before
    assert len(contents()["calls"]) == (0 if either_database else 63)


def test_two_processes_may_start_a_migration_at_once(tmp_path, either_database):
    write_released(tmp_path, 1)
    with start_pausing() as first:
        assert first.stdout.readline() == "migrating\n"
        with start_pausing() as second:
            with pytest.raises(subprocess.TimeoutExpired):
                second.wait(0.5)
            assert first.communicate("\n")[0] == second.communicate("\n")[0] == ""
    assert (first.returncode, second.returncode) == (0, 0)


def test_a_migration_applies_whole_or_not_at_all(tmp_path, monkeypatch, either_database):
    Ledger.open().close()
    shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(database, "MIGRATIONS", tmp_path / "migrations")
    monkeypatch.setattr(database, "FORMAT", database.FORMAT + 1)
    script = database.MIGRATIONS / f"{database.FORMAT:03}" / "next.sql"
    script.parent.mkdir()
    script.write_text("CREATE TABLE later (x TEXT);\nNOT SQL;\n")
    with pytest.raises(InputError):
        Ledger.open()
    script.write_text("CREATE TABLE later (x TEXT);\n")
    Ledger.open().close()
    monkeypatch.setattr(database, "FORMAT", database.FORMAT - 1)
    with pytest.raises(InputError, match="Upgrade moored"):
        Ledger.open()


def test_every_table_and_column_is_known_to_copy_and_forget(either_database):
    listed = (
        "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = current_schema()"
        " AND table_name != 'ledger_format' AND column_name != 'rowid'"
        if either_database
        else "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
    )
    with Ledger.open() as ledger:
        found = {tuple(row) for row in ledger.rows(listed)}
    known = {(table.name, column) for table in TABLES.values() for column in table.columns}
    assert found == known, "Describe it in ledger/tables.py."


def test_all_text_is_tied_to_something_that_can_be_forgotten():
    loose = [t.name for t in TABLES.values() if t.text and not (t.run or t.answer or t.record)]
    assert loose == ["agent_evidence"], "forgetting.py empties this cache by name."
