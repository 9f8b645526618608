"""The arguments that name a user's files, which several functions share."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from moored.errors import InputError
from moored.project import LEDGER_FILE, home_path

FilePath = str | PathLike[str]
Records = FilePath | Iterable[Mapping[str, Any]]
"""A file of rows, or the rows themselves."""


def check_target(path: Path, *inputs: Path) -> None:
    """Keeps an output file from replacing something that cannot be made again."""
    ledger = [home_path() / f"{LEDGER_FILE}{ending}" for ending in ("", "-wal", "-shm")]
    if path.resolve() in [each.resolve() for each in (*inputs, *ledger)]:
        raise InputError(f"{path} is being read, and would be overwritten. Choose another file.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file in it.")
