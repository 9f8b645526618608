"""Running a tool so that nothing it starts outlives it."""

import os
import re
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

NOT_INSTALLED = "not installed"
_MARKER = "MOORED_PROCESS"
_KEPT_BYTES = 64 * 2**20
_COLOUR = re.compile(rb"\x1b\[[\d;]*m")
_SEARCHED = 200_000
_COMPILER_ERROR = re.compile(
    r"^(error\[|\[ERROR\] \S+:\[\d|\S+:\d+(:\d+)?: error|\S+\(\d+,\d+\): error).*", re.M
)


@dataclass(frozen=True, slots=True)
class Finished:
    """`code` is None after a timeout."""

    code: int | None
    stdout: str
    stderr: str
    timeout: float

    @property
    def last_words(self) -> str:
        lines = (self.stderr.strip() or self.stdout.strip()).splitlines()
        errors = [line for line in lines if "error" in line.lower() and not line.startswith("make")]
        # A compiler's first complaint says more than the build tool's closing words.
        complaint = _COMPILER_ERROR.search(f"{self.stderr[:_SEARCHED]}\n{self.stdout[-_SEARCHED:]}")
        return (complaint[0] if complaint else (errors or lines or ["no output"])[-1]).strip()[:300]

    @property
    def failure(self) -> str | None:
        """Why the tool had no chance to give a verdict, if so."""
        if self.code is None:
            return f"timed out after {self.timeout:g} s"
        if self.code in (126, 127):
            return f"{NOT_INSTALLED} ({self.last_words})"
        if self.code < 0 or self.code - 128 in (signal.SIGABRT, signal.SIGKILL, signal.SIGSEGV):
            return f"crashed with signal {abs(self.code) % 128}"
        return None


class Processes:
    """The tools of one postflight, which may run on several threads."""

    def __init__(self) -> None:
        self._running: dict[str, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def run(self, command: str, folder: Path, variables: dict[str, str], timeout: float) -> Finished:
        marker = os.urandom(8).hex()
        # Files, not pipes: a child that holds a pipe open would keep us waiting.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            with self._lock:
                if self._stopped:
                    return Finished(None, "", "", timeout)
                process = self._running[marker] = subprocess.Popen(
                    command,
                    shell=True,
                    cwd=folder,
                    env=variables | {_MARKER: marker},
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=err,
                    start_new_session=True,
                )
            code = self._wait(process, marker, timeout)
            out.seek(0)
            err.seek(0)
            stdout, stderr = (
                _COLOUR.sub(b"", f.read(_KEPT_BYTES)).decode(errors="replace") for f in (out, err)
            )
            return Finished(code, stdout, stderr, timeout)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for marker, process in self._running.items():
                _end_family(process.pid, marker)

    def _wait(self, process: subprocess.Popen[bytes], marker: str, timeout: float) -> int | None:
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            _end_family(process.pid, marker)

        # `wait(timeout)` polls, which would add up to 50 ms to every tool.
        timer = threading.Timer(min(timeout, threading.TIMEOUT_MAX), expire)
        timer.start()
        try:
            code = process.wait()
            return None if expired.is_set() else code
        finally:
            timer.cancel()
            _end_family(process.pid, marker)
            process.wait()
            with self._lock:
                del self._running[marker]


@contextmanager
def termination_as_interrupt() -> Iterator[None]:
    """An agent that gives up on a hook sends SIGTERM. Unwinding lets us end the tools first."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _end_family(leader: int, marker: str) -> None:
    strays = _family(leader, marker)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
    for pid in strays:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)


def _family(leader: int, marker: str) -> set[int]:
    """Descendants that left the process group. Found through /proc, so on Linux only."""
    parents, family = {}, set()
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            pid = int(folder.name)
            parents[pid] = int((folder / "stat").read_bytes().rpartition(b")")[2].split()[1])
            # An orphan has lost its parent, but still has the variable that it inherited.
            is_orphan = pid > leader and parents[pid] != leader
            if is_orphan and f"{_MARKER}={marker}".encode() in (folder / "environ").read_bytes():
                family.add(pid)
    while children := {pid for pid, parent in parents.items() if parent in {leader, *family}} - family:
        family |= children
    return family
