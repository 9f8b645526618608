"""Keeps two processes from working on one run, on one machine or on several."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, cast

from filelock import FileLock, Timeout

from moored.errors import StoppedError
from moored.ledger.database import Ledger

if TYPE_CHECKING:
    from moored.ledger.postgres import PostgresConnection


class RunInUseError(StoppedError):
    def __init__(self, run_id: str) -> None:
        super().__init__(
            f"Another process is working on {run_id}. Let it finish, or end it and repeat the command."
        )


def sole_owner(ledger: Ledger, run_id: str) -> AbstractContextManager[None]:
    if ledger.is_shared:
        return _server_lock(cast("PostgresConnection", ledger.connection), run_id)
    return _file_lock(ledger.home, run_id)


@contextmanager
def _server_lock(connection: "PostgresConnection", run_id: str) -> Iterator[None]:
    if not connection.try_lock(run_id):
        raise RunInUseError(run_id)
    try:
        yield
    finally:
        connection.unlock(run_id)


@contextmanager
def _file_lock(home: Path, run_id: str) -> Iterator[None]:
    lock = FileLock(home / "locks" / f"{run_id}.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise RunInUseError(run_id) from None
    except OSError as error:
        raise StoppedError(f"Cannot write in {home}: {error}. Free some space, then repeat.") from error
    try:
        yield
    finally:
        lock.release()
