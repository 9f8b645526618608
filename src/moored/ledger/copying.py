"""Copying a ledger into PostgreSQL. Rows keep their ids, so a second copy adds only what is new."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from moored.errors import InputError
from moored.ledger.database import TEXT_VARIABLE, Ledger, Row, has_local_file, shared_address
from moored.ledger.feedback import count_again
from moored.ledger.fits import store_fit_file
from moored.ledger.runs import ANSWERS_KIND
from moored.ledger.tables import TABLES, LedgerTable
from moored.outcome import Outcome
from moored.project import LEDGER_FILE, home_path

_ROWS_AT_ONCE = 500
_UNSENT = "result IS NOT NULL AND revision > shared_revision"


@dataclass(frozen=True, slots=True)
class Copied:
    source: str
    target: str
    read: dict[str, int]
    """Rows, by table."""
    written: dict[str, int]
    """Those that were new or had changed."""
    warnings: list[str]


def copy_ledger(address: str) -> Copied:
    """From the ledger in use. If that is the one at `address` already, from this project's file."""
    with Ledger(address) as target:
        if not target.stores_text:
            raise InputError(f"A copy holds the ledger's text, which {TEXT_VARIABLE} forbids. Unset it.")
        with _source(target) as source:
            return _copy(source, target)


def send_records(local: Ledger, address: str) -> None:
    """The agents' results that have changed since they were last sent, with their notes."""
    unsent = [tuple(row) for row in local.rows(f"SELECT revision, uid FROM agent_records WHERE {_UNSENT}")]
    if not unsent:
        return
    with Ledger(address, local.home) as team, team.transaction(lock=None):
        for table in TABLES.values():
            if table.record:
                where = f"WHERE {table.record} IN (SELECT uid FROM agent_records WHERE {_UNSENT})"
                _write(team, table, _read(local, table, where))
    with local.transaction():
        local.execute_many("UPDATE agent_records SET shared_revision = ? WHERE uid = ?", unsent)


def _source(target: Ledger) -> Ledger:
    if address := shared_address():
        source = Ledger(address)
        if _identity(source) != _identity(target):
            return source
        source.close()
    path = home_path() / LEDGER_FILE
    if not has_local_file():
        raise InputError(f"There is nothing to copy: {path} does not exist. Set MOORED_HOME to its folder.")
    return Ledger(path, read_only=True)


def _identity(ledger: Ledger) -> list[Row]:
    """Two addresses may lead to one database."""
    return list(ledger.rows("SELECT identity FROM ledger_format"))


def _copy(source: Ledger, target: Ledger) -> Copied:
    read, written = {}, {}
    # One moment of the source, even while it is written to, and all of it or none in the target.
    source.execute("BEGIN ISOLATION LEVEL REPEATABLE READ" if source.is_shared else "BEGIN")
    with target.transaction(lock="copy"):
        ahead, warnings = _runs_that_went_on(source, target)
        for table in TABLES.values():
            if not table.derived:
                read[table.name], written[table.name] = _write(target, table, _read(source, table), ahead)
        for name, stored, document in _fit_files(source, warnings):
            read["fitted_guards"] += 1
            written["fitted_guards"] += store_fit_file(target, name, stored, document)
        # A resumed run's calls must be numbered after their parents.
        ((highest,),) = source.rows("SELECT max(id) FROM calls")
        target.execute(
            "SELECT setval('calls_id_seq', ?) FROM calls_id_seq WHERE last_value <= ?", [highest or 0] * 2
        )
        if written["guard_feedback"]:
            count_again(target)
    return Copied(str(source), str(target), read, written, warnings)


def _read(ledger: Ledger, table: LedgerTable, where: str = "") -> Iterator[Row]:
    order = "id" if "id" in table.columns and table.key != "id" else "rowid"
    return ledger.stream(f"SELECT {', '.join(table.columns)} FROM {table.name} {where} ORDER BY {order}")


def _write(
    target: Ledger, table: LedgerTable, rows: Iterable[Row], skipped_runs: Collection[str] = ()
) -> tuple[int, int]:
    read = written = 0
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        kept = [tuple(row) for row in batch if not (table.run and row[table.run] in skipped_runs)]
        read, written = read + len(batch), written + target.execute_many(table.upsert, kept)
    return read, written


def _runs_that_went_on(source: Ledger, target: Ledger) -> tuple[set[str], list[str]]:
    """Runs with calls that only the target has. Mixing in the source's could cross their conversations."""
    listed = "SELECT id FROM runs WHERE kind != ?"
    in_target = {run for (run,) in target.rows(listed, [ANSWERS_KIND])}
    ahead, warnings = set(), []
    for run in sorted(in_target.intersection(run for (run,) in source.rows(listed, [ANSWERS_KIND]))):
        here, there = _replies(source, run), _replies(target, run)
        if there - here:
            ahead.add(run)
            if here - there:
                warnings.append(f"{run} has gone on in both ledgers. The target keeps its own calls.")
    return ahead, warnings


def _replies(ledger: Ledger, run: str) -> set[tuple[Any, ...]]:
    rows = ledger.stream("SELECT id, key FROM calls WHERE run = ? AND outcome != ?", [run, Outcome.ERRORED])
    return {tuple(row) for row in rows}


def _fit_files(source: Ledger, warnings: list[str]) -> Iterator[tuple[str, float, str]]:
    """Beside an SQLite ledger, fitted guards are files."""
    paths: Iterable[Path] = () if source.is_shared else sorted(source.home.glob("guards/*.json"))
    for path in paths:
        try:
            json.loads(document := path.read_text(encoding="utf-8-sig"))
            yield path.name, path.stat().st_mtime, document
        except (OSError, ValueError) as error:
            warnings.append(f"{path} was not copied, as it cannot be read: {error}.")
