"""Fixtures that lead a test to SQLite, to PostgreSQL, or to each in turn."""

import os
import secrets
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from moored.ledger.database import Ledger
from moored.ledger.tables import TABLES

SERVER = os.environ.get("MOORED_TEST_POSTGRES")


@pytest.fixture
def new_postgres():
    """Makes addresses of empty ledgers. Each is a schema, which is made far sooner than a database."""
    if not SERVER:
        pytest.skip("MOORED_TEST_POSTGRES names no server; .ci/run starts one")
    schemas = []

    def make():
        schemas.append(schema := f"test_{secrets.token_hex(6)}")
        with psycopg.connect(SERVER) as connection:
            connection.execute(f"CREATE SCHEMA {schema}")
        joint = "&" if "?" in SERVER else "?"
        return f"{SERVER}{joint}application_name={schema}&options=-csearch_path%3D{schema}"

    yield make
    for schema in schemas:
        disconnect(schema)
        with psycopg.connect(SERVER) as connection:
            connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture
def postgres(new_postgres, isolated_project, monkeypatch):
    monkeypatch.setenv("MOORED_LEDGER", address := new_postgres())
    return address


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request):
    return request.getfixturevalue("postgres") if request.param == "postgres" else None


def disconnect(address):
    """Ends a test ledger's connections, as a restart of the server would."""
    with psycopg.connect(SERVER) as connection:
        connection.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = %s",
            [address.rpartition("%3D")[2]],
        )


def write_released(folder, version):
    subprocess.run(["git", "init", "-q", folder], check=True)
    (folder / ".moored").mkdir()
    with closing(sqlite3.connect(path := folder / ".moored" / "ledger.db")) as connection:
        script = Path(__file__).with_name(f"format_{version}.sql").read_text(encoding="utf-8")
        connection.executescript(script.replace("{checkout}", str(folder.resolve())))
        connection.execute("PRAGMA journal_mode = WAL")
    return path


def contents(where=None):
    """Every row of every table."""
    with Ledger(where) if where else Ledger.open() as ledger:
        return {
            name: sorted(map(tuple, ledger.rows(f"SELECT {', '.join(table.columns)} FROM {name}")), key=repr)
            for name, table in TABLES.items()
        }
