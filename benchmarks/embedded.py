"""Time, memory and prefix reuse of a command on the embedded engine.

    python benchmarks/embedded.py [audit|beliefs [ARGUMENT...]]

With no arguments it measures `make demo`. Run that once first, so that the download is not timed.
"""

import subprocess
import sys
import time
from contextlib import suppress

import psutil

from moored.ledger.database import Ledger
from moored.ledger.runs import find_run
from moored.ledger.spending import spending


def main() -> None:
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-m", "moored", *(sys.argv[1:] or ["audit"])], stdin=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
        time.sleep(0.5)
    seconds = time.perf_counter() - started
    with Ledger.open() as ledger:
        for spent in spending(ledger, find_run(ledger, None).id):
            cached = spent.usage.cache_read_tokens / spent.usage.input_tokens
            print(f"{spent.model}: {spent.calls} calls, {cached:.0%} of the prompt tokens from the cache")
    print(f"{seconds:.0f} s, {peak / 1e6:.0f} MB of memory with the engine's process")


if __name__ == "__main__":
    main()
