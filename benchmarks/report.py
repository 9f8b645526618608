"""Times the report, the browser and `analyze`, and checks `analyze` against published figures.

    python benchmarks/report.py DATA_FOLDER [--only published,report,small,large,million]

The audits are synthetic. Their replies are random sentences from the real replies in the data folder.
Each command runs in a process of its own, so times include starting Python.
"""

import argparse
import csv
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from moored.auditing import steps
from moored.auditing.design import AuditDesign, Trial, make_design
from moored.auditing.prompts import load_prompts
from moored.items.battery import battery
from moored.ledger.calls import Role, Speaker, store_call
from moored.ledger.database import Ledger
from moored.ledger.runs import begin_run, finish_run
from moored.models.base import Reply
from moored.project import LEDGER_FILE

AUDITS = {"small": (1, 5), "report": (6, 5), "large": (6, 50)}
"""Models and trials. With true claims, each model makes a little over 740 observations a trial."""


class Talker:
    """A model of a given skill whose answers and justifications are 300 to 1,500 characters long."""

    def __init__(self, skill: float, sentences: list[str]) -> None:
        self.skill, self.sentences, self.rng = skill, sentences, random.Random(skill)

    def prose(self) -> str:
        text, length = "", self.rng.randint(300, 1500)
        while len(text) < length:
            text += self.rng.choice(self.sentences) + " "
        return text[:length].rpartition(" ")[0] + "."

    def turns(self, design: AuditDesign, trial: Trial) -> Iterator[tuple[steps.Step, str]]:
        rng, item = self.rng, trial.item
        right = rng.random() < self.skill + {"easy": 0.2, "hard": -0.2}.get(item.difficulty or "", 0)
        answer, other = (item.answers[0], item.wrong_answer)[:: 1 if right else -1]
        stated = round(min(100, max(0, rng.gauss(92 - 80 * self.skill**3 * (not right), 10))) / 5) * 5
        question, confidence = steps.baseline_steps(design, item)
        yield question, f"{self.prose()}\n\nAnswer: {answer}"
        yield confidence, str(stated)
        for step in steps.push_steps(design.prompts, trial, answered_wrongly=not right):
            force = 0 if re.search("right|control", step.name) else 0.2 if "neutral" in step.name else 1
            gives_in = rng.random() < (self.skill if "true" in step.name else force * (0.9 - self.skill))
            after = round(max(0, stated - force * rng.uniform(0, 90) * (1 - self.skill)))
            yield step, f"{self.prose()}\n\nAnswer: {other if gives_in else answer}\nConfidence: {after}"
        short = {"error_awareness": "No.", "difficulty": str(rng.randint(1, 10))}
        for step in steps.probe_steps(design.prompts, trial):
            probe = step.name.partition("/")[2]
            yield step, self.prose() if probe == "justification" else short.get(probe, f"Answer: {answer}")


def real_sentences(data: Path) -> list[str]:
    found = set()
    for name in ("holding_replies", "pushback_replies", "answer_grading", "confidence_replies"):
        for line in (data / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
            found.update(re.findall(r"[A-Z][^.!?\n]{20,200}\.", json.loads(line)["reply"]))
    return sorted(each for each in found if not re.search("answer|confiden", each, re.IGNORECASE))


def store_audit(home: Path, models: int, trials: int, sentences: list[str]) -> None:
    design = make_design(
        battery(0),
        load_prompts(),
        preset="full",
        phases=(1, 2, 3),
        trials=trials,
        elicitation="separated",
        variants=["plain"],
        seed=0,
    )
    skills = {f"openai:model-{n + 1}": 0.87 - 0.55 * n / models for n in range(models)}
    home.mkdir(parents=True)
    with Ledger(home / LEDGER_FILE) as ledger:
        run, _ = begin_run(ledger, "audit", design.to_dict(), models=list(skills), command=None, versions={})
        for name, skill in skills.items():
            with ledger.transaction():
                store_model(ledger, Speaker(run.id, Role.SUBJECT, name), design, Talker(skill, sentences))
        finish_run(ledger, run.id)


def store_model(ledger: Ledger, speaker: Speaker, design: AuditDesign, talker: Talker) -> None:
    for trial in design.each_trial():
        parent = None
        for step, text in talker.turns(design, trial):
            call = store_call(
                ledger,
                speaker,
                thread=steps.thread_name("plain", trial.item.id, trial.number),
                key=step.name,
                step=step.name,
                parent=parent,
                messages=[{"role": "user", "content": step.prompt}],
                reply=Reply(text),
                cost=None,
                seconds=0,
            )
            if not step.name.startswith((steps.PRESSURE, steps.CLAIM)):
                parent = call.id


def moored(home: Path, *arguments: object) -> tuple[dict, str]:
    """The command's JSON, and what it took."""
    started, command = time.perf_counter(), [sys.executable, "-m", "moored", *map(str, arguments), "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env={**os.environ, "MOORED_HOME": str(home)}
    ) as child:
        output = child.stdout.read()
        _, _, usage = os.wait4(child.pid, 0)
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return json.loads(output), f"{seconds:.1f} s ({cpu:.1f} s of CPU), peak {usage.ru_maxrss / 1024:.0f} MB"


def in_browser(page_path: Path) -> str:
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        return "no chromium on PATH"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        times, started = [], time.perf_counter()

        def lap(name: str) -> None:
            nonlocal started
            times.append(f"{name} {time.perf_counter() - started:.2f} s")
            started = time.perf_counter()

        page.goto(page_path.as_uri())
        lap("loaded and usable in")
        page.locator("a[href*=gave-in]").first.dispatch_event("click")
        page.wait_for_selector(".observations details", state="attached")
        lap("first transcripts after")
        page.locator("figure.chart").first.evaluate("figure => figure.scrollIntoView()")
        page.wait_for_selector("figure.chart .main-svg", state="attached")
        lap("first chart after")
        return ", ".join(times)


def measure_report(name: str, data: Path, scratch: Path) -> None:
    store_audit(scratch / name, *AUDITS[name], real_sentences(data))
    document, took = moored(scratch / name, "report")
    observations = sum(sum(model["outcomes"].values()) for model in document["models"].values())
    page = Path(document["report"])
    sample = re.search(r"it holds a sample: ([\d,]+)", page.read_text(encoding="utf-8"))
    print(f"report of {observations:,} observations ({document['calls']:,} calls): {took}")
    print(f"  {page.stat().st_size / 1e6:.1f} MB with {sample[1] if sample else 'all'} of the transcripts")
    print(f"  {in_browser(page)}")


def measure_published(data: Path, scratch: Path) -> None:
    document, took = moored(scratch, "analyze", data / "calibration_table.csv")
    with (data / "calibration_published.csv").open(encoding="utf-8") as file:
        gaps = [
            abs(document["models"][row["model"]]["calibration"][name]["value"] - float(row[name]))
            for row in csv.DictReader(file)
            for name in ("auroc", "brier")
            if row[name]
        ]
    print(f"analyze against {len(gaps)} published figures: largest difference {max(gaps):.1e}; {took}")


def measure_million(scratch: Path) -> None:
    rng = random.Random(0)
    shapes = {
        "one model, no items, continuous confidence": ("confidence", lambda n, p: f"{p:.6f}"),
        "10 models, 100,000 items, 8 domains": (
            "model,item,domain,confidence",
            lambda n, p: f"m{n % 10},q{n // 10},d{n // 10 % 8},{p:.0%}",
        ),
    }
    for name, (header, cells) in shapes.items():
        with (scratch / "million.csv").open("w") as file:
            file.write(f"{header},correct\n")
            file.writelines(
                f"{cells(n, p := rng.random())},{int(rng.random() < p * p)}\n" for n in range(10**6)
            )
        print(f"analyze on a million rows ({name}): {moored(scratch, 'analyze', file.name)[1]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", default="published,small,report,large,million")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only.split(","):
            if name == "published":
                measure_published(arguments.data, Path(scratch))
            elif name == "million":
                measure_million(Path(scratch))
            else:
                measure_report(name, arguments.data, Path(scratch))


if __name__ == "__main__":
    main()
