"""`--help`, the idle hook and calls a second, of this checkout and of another, taking turns in one run.

python benchmarks/beside.py OTHER_CHECKOUT
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from loopback import measure, provider, traffic
from speed import CONVERSATIONS, MOORED, prepare

STARTS, AUDITS = 30, 7
HOOK = [sys.executable, "-P", "-m", "moored.agents.hooks", "claude"]


def milliseconds(command: list[str], folder: Path, environment: dict[str, str], event: str = "") -> float:
    stdin = json.dumps({"hook_event_name": event, "session_id": "s"}).encode()
    started = time.perf_counter()
    subprocess.run(
        command, cwd=folder, env=os.environ | environment, input=stdin, capture_output=True, check=True
    )
    return 1000 * (time.perf_counter() - started)


def calls_a_second(folder: Path, environment: dict[str, str]) -> float:
    audit = prepare(folder, CONVERSATIONS)
    with provider() as url:
        seconds = measure([*audit, "--base-url", url, "--concurrency", 64], folder, **environment).seconds
        return traffic(url)[0] / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    checkouts = {"this": Path(__file__).parents[1], "other": parser.parse_args().other}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "project")
        subprocess.run(["git", "init", "-q", folder], check=True)
        sides = {
            side: {"PYTHONPATH": str(path.resolve() / "src"), "MOORED_HOME": str(Path(name, side))}
            for side, path in checkouts.items()
        }
        for environment in sides.values():
            milliseconds(HOOK, folder, environment, "SessionStart")
        measures = {
            "--help, ms": (STARTS, lambda side: milliseconds([*MOORED, "--help"], folder, side)),
            "idle hook, ms": (STARTS, lambda side: milliseconds(HOOK, folder, side, "Stop")),
            "calls a second": (AUDITS, lambda side: calls_a_second(folder, side)),
        }
        for title, (repeats, take) in measures.items():
            rounds = [[take(environment) for environment in sides.values()] for _ in range(repeats)]
            this, other = map(statistics.median, zip(*rounds, strict=True))
            print(f"{title:15} this {this:6.0f}   other {other:6.0f}   (medians of {repeats})")


if __name__ == "__main__":
    main()
