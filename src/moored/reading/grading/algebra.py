"""Whether two formulas are equal, asked of a worker that starts when it is first needed."""

import atexit
import json
import subprocess
import sys
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

SECONDS_FOR_A_COMPARISON = 10.0
_SECONDS_TO_START = 120.0


class _AlgebraWorker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._turn = threading.Lock()

    def compare(self, gold: str, answer: str) -> bool | None:
        with self._turn:
            try:
                process = self._process or self._start()
                print(json.dumps([gold, answer]), file=process.stdin, flush=True)
                return _read(process, SECONDS_FOR_A_COMPARISON)
            except (OSError, ValueError):  # it was stopped for taking too long, or it died
                self.stop()
                return None
            except BaseException:  # or its late reply would answer the next question
                self.stop()
                raise

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()

    def _start(self) -> "subprocess.Popen[str]":
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("algebra_worker.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        _read(self._process, _SECONDS_TO_START)
        return self._process


def _read(process: "subprocess.Popen[str]", seconds: float) -> bool | None:
    deadline = threading.Timer(seconds, process.kill)
    deadline.start()
    try:
        verdict: bool | None = json.loads(process.stdout.readline() if process.stdout else "")
        return verdict
    finally:
        deadline.cancel()


_worker = _AlgebraWorker()
atexit.register(_worker.stop)


@lru_cache(maxsize=8192)
def equal_formulas(gold: str, answer: str) -> bool | None:
    """Both are LaTeX. None if either cannot be parsed, or the comparison takes too long."""
    return _worker.compare(gold, answer)
