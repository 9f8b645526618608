"""Starts the second process of a large audit, before this one has loaded anything slow.

The two then load side by side. So the size is guessed from the flags, and a wrong guess costs only time.
"""

import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from moored.cores import usable_cores

SMALLEST_FILE = 4096
"""In bytes: about 90 short questions. With fewer, there is too little grading to hand over."""
_START = "import sys; sys.path[:] = sys.argv[1:]; from moored.auditing.second_process import main; main()"


def gains_from_second_process(models: Sequence[str], flags: Mapping[str, Any]) -> bool:
    # A judge's verdicts come only at the end, `--until` and `edge` draw items while they run.
    if flags["judge"] or flags["until"] or flags["preset"] in ("edge", "quick"):
        return False
    # The embedded engine, which is also the default, needs every core.
    if usable_cores() < 2 or not models or any(name.startswith("local:") for name in models):
        return False
    return flags["items"] is None or _size(flags["items"]) * (flags["trials"] or 1) >= SMALLEST_FILE


@contextmanager
def second_process(*, wanted: bool) -> Iterator["subprocess.Popen[bytes] | None"]:
    process = None
    if wanted:
        with suppress(OSError):
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                process_group=0,  # Ctrl-C is for this process, which then ends the other
            )
    try:
        yield process
    finally:
        if process:
            process.kill()
            process.communicate()


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:  # reading it will say what is wrong
        return 0
