import sqlite3
import subprocess
from contextlib import closing

import pytest

from moored.errors import InputError
from moored.ledger import database
from moored.ledger.database import Ledger
from moored.ledger.runs import begin_run, find_run, finish_run, list_runs


def begin(ledger, design):
    return begin_run(ledger, "audit", design, models=["python:a:b"], command=None, versions={})[0]


@pytest.fixture
def path():
    with Ledger.open() as ledger:
        begin(ledger, {})
        return ledger.path


def test_a_newer_format_is_refused_and_left_alone(path, moored_cli):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    result = moored_cli("runs")
    assert (result.exit_code, path.read_bytes()) == (2, before)
    assert "format 99" in result.stderr
    assert "Upgrade moored" in result.stderr


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[:5000],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    ],
    ids=["foreign", "cut short", "overwritten"],
)
def test_a_damaged_ledger_is_named_and_left_alone(path, moored_cli, damage):
    path.write_bytes(damaged := damage(path.read_bytes()))
    result = moored_cli("runs")
    assert (result.exit_code, path.read_bytes()) == (2, damaged)
    assert "Restore a backup" in result.stderr


def test_a_migration_applies_whole_or_not_at_all(path, tmp_path, monkeypatch):
    script = tmp_path / "migrations" / f"{database.FORMAT + 1:03}" / "next.sql"
    script.parent.mkdir(parents=True)
    monkeypatch.setattr(database, "MIGRATIONS", script.parent.parent)
    monkeypatch.setattr(database, "FORMAT", database.FORMAT + 1)
    script.write_text("CREATE TABLE later (x);\nNOT SQL;\n")
    with pytest.raises(InputError):
        Ledger(path)
    script.write_text("CREATE TABLE later (x);\n")
    with Ledger(path) as ledger:
        assert ledger.row("PRAGMA user_version")[0] == database.FORMAT
        assert len(list_runs(ledger)) == 1


def test_only_an_unfinished_run_with_the_same_design_is_resumed():
    with Ledger.open() as ledger:
        first = begin(ledger, {"seed": 0})
        assert begin(ledger, {"seed": 0}).id == first.id != begin(ledger, {"seed": 1}).id
        finish_run(ledger, first.id)
        assert begin(ledger, {"seed": 0}).id != first.id
        assert find_run(ledger, first.id.removeprefix("audit-")[:6]).id == first.id
        with pytest.raises(InputError, match="3 runs match"):
            find_run(ledger, "audit")
        with pytest.raises(InputError, match="No run matches"):
            find_run(ledger, "'; DROP TABLE runs; --")


def test_the_ledger_is_at_the_projects_root_and_ignores_itself(tmp_path, monkeypatch):
    monkeypatch.delenv("MOORED_HOME")
    subprocess.run(["git", "init", "-q"], check=True)
    (tmp_path / "deep").mkdir()
    monkeypatch.chdir(tmp_path / "deep")
    with Ledger.open() as ledger:
        assert ledger.home == tmp_path.resolve() / ".moored"
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""
