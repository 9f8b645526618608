"""What the guard keeps as whole documents: the proxy's `trust` fields, and the figures of fits."""

import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from moored.ledger.database import Ledger


def store_trust(ledger: Ledger, answer_id: str, reply_id: str | None, trust: Mapping[str, Any]) -> None:
    asked = datetime.now(UTC).isoformat(timespec="milliseconds")
    ledger.execute(
        "INSERT INTO guard_trust (id, reply, asked, document) VALUES (?, ?, ?, ?)",
        [answer_id, _hashed(reply_id) if reply_id else None, asked, json.dumps(trust)],
    )


def find_trust(ledger: Ledger, reference: str) -> dict[str, Any] | None:
    """By the answer's id, or by the upstream's id of its reply if no other reply had that too."""
    for column, value in (("id", reference), ("reply", _hashed(reference))):
        rows = list(ledger.rows(f"SELECT document FROM guard_trust WHERE {column} = ? LIMIT 2", [value]))
        if len(rows) == 1:
            return dict(json.loads(rows[0][0])) or None
    return None


def store_fit(ledger: Ledger, run_id: str, record: Mapping[str, Any]) -> None:
    """A fit that reuses a run's replies takes the place of the one before."""
    ledger.execute(
        "INSERT INTO guard_fits (run, document) VALUES (?, ?) "
        "ON CONFLICT (run) DO UPDATE SET document = excluded.document",
        [run_id, json.dumps(record)],
    )


def find_fit(ledger: Ledger, run_id: str) -> dict[str, Any] | None:
    row = ledger.row("SELECT document FROM guard_fits WHERE run = ?", [run_id])
    return dict(json.loads(row[0])) or None if row else None


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
