"""Where a model's current fit is: in a shared ledger if that has one, and otherwise in its file."""

import json
from pathlib import Path

from moored.guard.fitted import FittedGuard, default_path, load_guard, parse_guard
from moored.ledger.database import Ledger, shared_address
from moored.ledger.fits import fit_file, fit_file_time, replace_fit_file


def publish(ledger: Ledger, guard: FittedGuard, path: Path) -> None:
    """A guard that was written elsewhere, with --out, is nobody's current fit."""
    if ledger.is_shared and path == default_path(guard.setup.model):
        replace_fit_file(ledger, path.name, guard.model_dump_json())


def current_fit(model: str, named: Path | None, ledger: Ledger | None) -> tuple[FittedGuard, Path] | None:
    """With where it was found. A file that the user `named` must exist."""
    if named is None and ledger is None and shared_address():
        with Ledger.open() as opened:
            return current_fit(model, None, opened)
    path = named or default_path(model)
    if named is None and ledger and ledger.is_shared and (document := fit_file(ledger, path.name)):
        where = Path(f"{path.name} (in the ledger)")
        return parse_guard(json.loads(document), where), where
    return (load_guard(path), path) if named or path.exists() else None


def fit_version(ledger: Ledger, model: str, named: Path | None) -> object:
    """It changes whenever `current_fit` may have."""
    path = named or default_path(model)
    stored = fit_file_time(ledger, path.name)
    try:
        status = path.stat()
    except OSError:
        return stored
    return stored, status.st_ino, status.st_mtime_ns, status.st_size
