"""Time and memory of whole audits, at the size of the paper's study and at ten times that.

python benchmarks/scale.py [TRIALS...]    5 and 50 by default
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from loopback import measure, provider
from playwright.sync_api import sync_playwright

MODELS = [f"openai:loopback-{number}" for number in range(6)]


def seconds_to_open(report: Path) -> float:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(report.as_uri())
        page.wait_for_selector("table")
        return page.evaluate("performance.now()") / 1000


def main() -> None:
    with provider() as url:
        for trials in sys.argv[1:] or (5, 50):
            with tempfile.TemporaryDirectory() as name:
                audit = [
                    "audit",
                    *MODELS,
                    "--preset",
                    "full",
                    "--trials",
                    trials,
                    "--base-url",
                    url,
                    "--json",
                ]
                run = measure([sys.executable, "-m", "moored", *audit], Path(name))
                document = json.loads(run.output)
                observations = sum(sum(model["outcomes"].values()) for model in document["models"].values())
                calls = sum(model["calls"] for model in document["models"].values())
                report = Path(document["report"])
                print(
                    f"{observations:,} observations, {calls:,} calls: {run.seconds:.0f} s, "
                    f"{run.seconds / calls * 1000:.2f} ms a call, {run.megabytes:.0f} MB of memory; "
                    f"report of {report.stat().st_size / 1e6:.1f} MB opens in {seconds_to_open(report):.1f} s"
                )


if __name__ == "__main__":
    main()
