"""Runs: what was planned, and whether it finished."""

import hashlib
import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from moored.errors import InputError
from moored.ledger.database import TEXT_VARIABLE, Ledger, Row
from moored.ledger.tables import TABLES

ANSWERS_KIND = "ask"
"""Of the runs that guards add their answers to, for as long as they serve."""
_COLUMNS = "id, kind, started, finished, command, models, versions"


@dataclass(frozen=True, slots=True)
class Run:
    id: str
    kind: str
    started: str
    finished: str | None
    command: str | None
    """The command line that repeats it; None for a run started from Python."""
    models: tuple[str, ...]
    versions: Mapping[str, str]


def begin_run(
    ledger: Ledger,
    kind: str,
    design: Mapping[str, Any],
    *,
    models: Sequence[str],
    command: str | None,
    versions: Mapping[str, str],
) -> tuple[Run, bool]:
    """The unfinished run with this design, or else a new one, and whether it is being resumed."""
    if not ledger.stores_text and kind != ANSWERS_KIND:
        raise InputError(
            f"`moored {kind}` reads its questions and replies back from the ledger, and {TEXT_VARIABLE} "
            f"forbids storing them. Run it with {TEXT_VARIABLE}=true, then use `moored ledger forget`."
        )
    text = json.dumps(design)
    fingerprint = _fingerprint(kind, text)
    with ledger.transaction():
        unfinished = ledger.row(
            f"SELECT {_COLUMNS} FROM runs WHERE fingerprint = ? AND finished IS NULL ORDER BY rowid",
            [fingerprint],
        )
        if unfinished:
            return _run(unfinished), True
        run = Run(f"{kind}-{secrets.token_hex(4)}", kind, now(), None, command, tuple(models), versions)
        ledger.execute(
            "INSERT INTO runs (id, kind, fingerprint, started, command, models, versions, design) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                run.id,
                kind,
                fingerprint,
                run.started,
                command,
                json.dumps(run.models),
                json.dumps(versions),
                text,
            ],
        )
    return run, False


def replace_design(ledger: Ledger, run_id: str, kind: str, design: Mapping[str, Any]) -> None:
    text = json.dumps(design)
    ledger.execute(
        "UPDATE runs SET design = ?, fingerprint = ? WHERE id = ?", [text, _fingerprint(kind, text), run_id]
    )


def finish_run(ledger: Ledger, run_id: str) -> None:
    ledger.execute("UPDATE runs SET finished = ? WHERE id = ?", [now(), run_id])


def list_runs(ledger: Ledger) -> list[Run]:
    """Newest first."""
    return [
        _run(row) for row in ledger.rows(f"SELECT {_COLUMNS} FROM runs ORDER BY started DESC, rowid DESC")
    ]


def find_run(ledger: Ledger, reference: str | None, kinds: Sequence[str] = ()) -> Run:
    """The run with this id or start of an id. None or `latest` is the one started or finished last.

    With `kinds`, only runs of those kinds are considered.
    """
    listed = list_runs(ledger)
    kinds = kinds or [run.kind for run in listed] or ["audit"]
    if other := next((run for run in listed if run.id == reference and run.kind not in kinds), None):
        raise InputError(f"{other.id} is a run of `moored {other.kind}`. Name one of {' or '.join(kinds)}.")
    runs = [run for run in listed if run.kind in kinds]
    if not runs:
        raise InputError(f"{ledger} holds no run yet. Make one with `moored {kinds[0]}`, or set MOORED_HOME.")
    if reference in (None, "latest"):
        return max(runs, key=lambda run: run.finished or run.started)
    matches = [run for run in runs if reference and f"-{reference}" in f"-{run.id}"]
    if len(matches) != 1:
        cause = f"{len(matches)} runs match" if matches else "No run matches"
        raise InputError(f"{cause} '{reference}'. `moored runs` lists their ids.")
    return matches[0]


def latest_run(ledger: Ledger, kind: str, design: Mapping[str, Any]) -> Run | None:
    """The newest run with this design, finished or not."""
    row = ledger.row(
        f"SELECT {_COLUMNS} FROM runs WHERE fingerprint = ? ORDER BY rowid DESC LIMIT 1",
        [_fingerprint(kind, json.dumps(design))],
    )
    return _run(row) if row else None


def load_design(ledger: Ledger, run_id: str) -> dict[str, Any]:
    row = ledger.row("SELECT design FROM runs WHERE id = ?", [run_id])
    if row is None:
        raise InputError(f"{run_id} has just been forgotten. `moored runs` lists the others.")
    design: dict[str, Any] = json.loads(row[0])
    return design


def keep_decisions(ledger: Ledger, run_id: str, decisions: Mapping[str, Any]) -> None:
    """What a run decided while it ran, by name. The first decision under a name stands."""
    with ledger.transaction():
        for name, document in decisions.items():
            ledger.execute(TABLES["decisions"].upsert, [run_id, name, json.dumps(document)])


def load_decisions(ledger: Ledger, run_id: str) -> dict[str, Any]:
    """In the order of their names."""
    rows = ledger.rows("SELECT name, document FROM decisions WHERE run = ?", [run_id])
    return {name: json.loads(document) for name, document in sorted(map(tuple, rows))}


def _fingerprint(kind: str, design: str) -> str:
    return hashlib.sha256(f"{kind}{design}".encode()).hexdigest()


def _run(row: Row) -> Run:
    return Run(**{**row, "models": tuple(json.loads(row["models"])), "versions": json.loads(row["versions"])})


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
