"""Keeps two processes from working on one run."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from moored.errors import StoppedError
from moored.ledger.database import Ledger


@contextmanager
def sole_owner(ledger: Ledger, run_id: str) -> Iterator[None]:
    lock = FileLock(ledger.home / "locks" / f"{run_id}.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise StoppedError(
            f"Another process is working on {run_id}. Let it finish, or end it and repeat the command."
        ) from None
    except OSError as error:
        raise StoppedError(
            f"Cannot write in {ledger.home}: {error}. Free some space, then repeat."
        ) from error
    try:
        yield
    finally:
        lock.release()
