"""Records of coding agents' work, their notes, and the cache of evidence.

Work is recorded in the machine's own file, beside its snapshots. A team's ledger is sent the results.
"""

import json
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from moored.errors import MooredError
from moored.ledger.agent_documents import PostflightResult, Stated, WorkState
from moored.ledger.database import Ledger, Row, shared_address

CACHED_RUNS = 100
# An open record that has been quiet for this long was abandoned, and shares the checkout with nobody.
ABANDONED_SECONDS = 6 * 3600
_OWN_WORDS = ("reasoning", "declared", "accepted")
"""The keys under which documents hold what an agent wrote."""
_NOT_STORED = "(not stored)"


@dataclass(frozen=True, slots=True)
class Worker:
    """Whose record it is. Hooks keep their own, so that an agent's commands cannot move their snapshot."""

    checkout: str
    agent: str
    session: str = ""
    by_hook: bool = False


@dataclass(frozen=True, slots=True)
class WorkRecord:
    id: int
    worker: Worker
    base_kind: str
    base_tree: str
    started_at: float
    active_at: float | None
    finished_at: float | None
    after_tree: str | None
    after_head: str | None
    preflight: Stated
    state: WorkState
    result: PostflightResult | None

    @property
    def is_open(self) -> bool:
        return self.finished_at is None


@dataclass(frozen=True, slots=True)
class Note:
    id: int
    kind: str
    text: str
    resolution: str | None


def start_record(
    ledger: Ledger,
    worker: Worker,
    base_kind: str,
    base_tree: str,
    *,
    preflight: Stated | None = None,
    state: WorkState | None = None,
    active: bool = True,
) -> WorkRecord:
    now = time.time()
    uid = os.urandom(12).hex()
    ledger.execute(
        "INSERT INTO agent_records (uid, checkout, agent, session, by_hook, base_kind, base_tree, started_at,"
        " active_at, preflight, state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            uid,
            *_key(worker),
            base_kind,
            base_tree,
            now,
            now if active else None,
            _document(ledger, preflight or {}),
            _document(ledger, state or {}),
        ),
    )
    return _records(ledger, "uid = ?", (uid,))[0]


def update_record(ledger: Ledger, record: WorkRecord) -> None:
    ledger.execute(
        "UPDATE agent_records SET base_kind = ?, base_tree = ?, started_at = ?, active_at = ?,"
        " finished_at = ?, after_tree = ?, after_head = ?, preflight = ?, state = ?, result = ?,"
        " revision = revision + 1 WHERE id = ?",
        (
            record.base_kind,
            record.base_tree,
            record.started_at,
            record.active_at,
            record.finished_at,
            record.after_tree,
            record.after_head,
            _document(ledger, record.preflight),
            _document(ledger, record.state),
            None if record.result is None else _document(ledger, record.result),
            record.id,
        ),
    )


def latest_record(ledger: Ledger, worker: Worker) -> WorkRecord | None:
    """The worker's open record, else the one that was finished last."""
    found = _records(
        ledger,
        "checkout = ? AND agent = ? AND session = ? AND by_hook = ?"
        " ORDER BY finished_at IS NULL DESC, finished_at DESC, id DESC LIMIT 1",
        _key(worker),
    )
    return found[0] if found else None


def records_active_since(ledger: Ledger, checkout: str, since: float) -> list[WorkRecord]:
    """The records that were being worked on in the checkout at some time after `since`, newest first."""
    return _records(
        ledger,
        "checkout = ? AND (finished_at > ? OR (finished_at IS NULL AND active_at > ?)) ORDER BY id DESC",
        (checkout, since, since - ABANDONED_SECONDS),
    )


def judged_records(ledger: Ledger, agent: str | None, limit: int) -> list[WorkRecord]:
    """The newest records that have a result, oldest first."""
    where = "result IS NOT NULL AND agent = coalesce(?, agent)"
    return _records(ledger, f"{where} ORDER BY active_at DESC NULLS LAST, id DESC LIMIT ?", (agent, limit))[
        ::-1
    ]


def share_records(ledger: Ledger) -> str | None:
    """Send the results that it lacks to the team's ledger, if there is one. A failure gives a warning."""
    if not (address := shared_address()):
        return None
    from moored.ledger.copying import send_records

    try:
        send_records(ledger, address)
    except MooredError as error:
        return f"This result is stored here, and will be sent to the team's ledger with the next. {error}"
    return None


def add_note(ledger: Ledger, record_id: int, kind: str, text: str) -> int:
    note_id = ledger.insert(
        "INSERT INTO agent_notes (record_id, record_uid, kind, text)"
        " VALUES (?, (SELECT uid FROM agent_records WHERE id = ?), ?, ?)",
        (record_id, record_id, kind, _words(ledger, text)),
    )
    return note_id or 0


def resolve_note(ledger: Ledger, note_id: int, resolution: str) -> None:
    ledger.execute(
        "UPDATE agent_notes SET resolution = ? WHERE id = ?", (_words(ledger, resolution), note_id)
    )


def notes_of(ledger: Ledger, record: WorkRecord) -> list[Note]:
    """The notes on the record, and on the worker's earlier attempts from the same snapshot and start."""
    rows = ledger.rows(
        "SELECT n.id, kind, text, resolution FROM agent_notes n JOIN agent_records r ON r.id = record_id"
        " WHERE checkout = ? AND agent = ? AND session = ? AND by_hook = ? AND started_at = ? ORDER BY n.id",
        (*_key(record.worker), record.started_at),
    )
    return [Note(*row) for row in rows]


def cached_evidence(ledger: Ledger, key: str) -> Any:
    row = ledger.row("SELECT evidence FROM agent_evidence WHERE key = ?", (key,))
    return None if row is None else json.loads(row[0])


def cache_evidence(ledger: Ledger, entries: dict[str, Any]) -> None:
    with ledger.transaction():
        for key, evidence in entries.items():
            ledger.execute(
                "INSERT INTO agent_evidence (key, stored_at, evidence) VALUES (?, ?, ?) ON CONFLICT (key)"
                " DO UPDATE SET stored_at = excluded.stored_at, evidence = excluded.evidence",
                (key, time.time(), json.dumps(evidence)),
            )
        ledger.execute(
            "DELETE FROM agent_evidence WHERE key NOT IN"
            " (SELECT key FROM agent_evidence ORDER BY stored_at DESC LIMIT ?)",
            (CACHED_RUNS,),
        )


def _words(ledger: Ledger, text: str) -> str:
    return text if ledger.stores_text or not text else _NOT_STORED


def _document(ledger: Ledger, document: Mapping[str, Any]) -> str:
    return json.dumps(document if ledger.stores_text else _without_words(document))


def _without_words(value: Any, *, is_words: bool = False) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_words(v, is_words=is_words or key in _OWN_WORDS) for key, v in value.items()}
    if isinstance(value, list):
        return [_without_words(each, is_words=is_words) for each in value]
    return _NOT_STORED if is_words and value and isinstance(value, str) else value


def _key(worker: Worker) -> tuple[str, str, str, bool]:
    return (worker.checkout, worker.agent, worker.session, worker.by_hook)


def _records(ledger: Ledger, where: str, values: tuple[Any, ...]) -> list[WorkRecord]:
    return [_record(row) for row in ledger.rows(f"SELECT * FROM agent_records WHERE {where}", values)]


def _record(row: Row) -> WorkRecord:
    return WorkRecord(
        id=row["id"],
        worker=Worker(row["checkout"], row["agent"], row["session"], bool(row["by_hook"])),
        base_kind=row["base_kind"],
        base_tree=row["base_tree"],
        started_at=row["started_at"],
        active_at=row["active_at"],
        finished_at=row["finished_at"],
        after_tree=row["after_tree"],
        after_head=row["after_head"],
        preflight=json.loads(row["preflight"]),
        state=json.loads(row["state"]),
        result=None if row["result"] is None else json.loads(row["result"]),
    )
