"""What the guard keeps as whole documents: the proxy's `trust` fields, and the figures of fits."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from moored.ledger.database import Ledger
from moored.ledger.runs import now

_NAMES = ("id", "decision", "verdict")
"""The keys of a `trust` whose text is nobody's words."""


def store_trust(ledger: Ledger, answer_id: str, reply_id: str | None, trust: Mapping[str, Any]) -> None:
    """Storing it again changes nothing."""
    document = json.dumps(trust if ledger.stores_text else _figures_of(trust))
    ledger.execute(
        "INSERT INTO guard_trust (id, reply, asked, document) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (id) DO NOTHING",
        [answer_id, _hashed(reply_id) if reply_id else None, now(), document],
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


def _figures_of(value: Any) -> Any:
    """The same shape, with null for each text and no text in any list."""
    if isinstance(value, Mapping):
        return {key: each if key in _NAMES else _figures_of(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_figures_of(each) for each in value if not isinstance(each, str)]
    return None if isinstance(value, str) else value


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
