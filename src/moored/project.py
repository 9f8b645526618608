"""Where the project, its settings file and its ledger are."""

import os
from pathlib import Path

from moored.errors import InputError

SETTINGS_FILE = "moored.toml"
LEDGER_FILE = "ledger.db"


def project_root(start: Path | None = None) -> Path:
    """The nearest folder upwards with a settings file or a git checkout, else `start` itself."""
    start = (start or Path.cwd()).resolve()
    for folder in (start, *start.parents):
        if (folder / SETTINGS_FILE).is_file() or (folder / ".git").exists():
            return folder
    return start


def home_path(start: Path | None = None) -> Path:
    """The folder for reports, locks, caches, fitted guards and the default ledger. It may not exist yet."""
    named = os.environ.get("MOORED_HOME")
    return Path(named).expanduser().resolve() if named else project_root(start) / ".moored"


def report_path(name: str) -> Path:
    return home_path() / "reports" / f"{name}.html"


def ensure_home(start: Path | None = None) -> Path:
    """`home_path`, created on first use for its owner alone."""
    home = home_path(start)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A folder that already holds the user's own files must not vanish from their git status.
        if not any(home.iterdir()):
            (home / ".gitignore").write_text("*\n", encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"Cannot use {home} for the ledger: {error.strerror}. Set MOORED_HOME to a writable folder."
        ) from error
    return home
