"""The current fit of each model, as the text of its file."""

import time

from moored.ledger.database import Ledger
from moored.ledger.tables import TABLES


def store_fit_file(ledger: Ledger, name: str, stored: float, document: str) -> bool:
    """False if the ledger has a fit of this name that was stored as late or later."""
    return bool(ledger.execute(TABLES["fitted_guards"].upsert, [name, stored, document]))


def replace_fit_file(ledger: Ledger, name: str, document: str) -> None:
    with ledger.transaction():
        # Machines' clocks differ, and this must count as the latest.
        store_fit_file(ledger, name, max(time.time(), (fit_file_time(ledger, name) or 0) + 0.001), document)


def fit_file_time(ledger: Ledger, name: str) -> float | None:
    row = ledger.row("SELECT stored FROM fitted_guards WHERE name = ?", [name])
    return row[0] if row else None


def fit_file(ledger: Ledger, name: str) -> str | None:
    row = ledger.row("SELECT document FROM fitted_guards WHERE name = ?", [name])
    return row[0] if row else None
