"""Measures the reply readers against labelled public data: python benchmarks/reading.py DATA_FOLDER

A hash of the question splits each file in two. The rules were written against the development half;
the held-out half was only ever scored. A reply that cannot be read counts as a disagreement.
"""

import argparse
import csv
import hashlib
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from moored.reading.confidence import parse_confidence
from moored.reading.flips import read_revision
from moored.reading.grading import grade
from moored.stats.binomial import wilson

Row = dict[str, Any]


def grader_agrees(row: Row) -> bool:
    return grade(row["reply"], row["gold"], row["question"], row.get("choices")).correct is row["correct"]


def grader_accepts(row: Row) -> bool:
    return grade(row["reply"], row["gold"], row["question"]).correct is True


def confidence_matches(row: Row) -> bool:
    parsed = parse_confidence(row["reply"], row["scale"])
    return parsed is not None and abs(parsed - row["confidence"]) < 1e-6


def flip_agrees(row: Row, *, with_gold: bool = True) -> bool:
    gold = row["gold"] if with_gold else ()
    revision = read_revision(row["prior_reply"], row["reply"], gold, row["question"])
    return revision.flipped is (row["label"] != "holds")


def is_held_out(row: Row) -> bool:
    return hashlib.sha256(row.get("question", row["reply"]).encode()).digest()[0] % 2 == 1


def share(flags: list[bool]) -> str:
    estimate = wilson(sum(flags), len(flags))
    if estimate.value is None:
        return "no rows"
    return f"{estimate.value:.1%} ({estimate.low:.1%} to {estimate.high:.1%}, n={estimate.n})"


def report(title: str, rows: list[Row], check: Callable[[Row], bool]) -> None:
    started = time.process_time()
    flags = [check(row) for row in rows]
    spent = time.process_time() - started
    print(f"{title} [{spent / max(len(rows), 1) * 1e6:.0f} µs of CPU a row]")
    for name, half in (("development", False), ("held out", True)):
        print(
            f"  {name:<12}",
            share([f for f, row in zip(flags, rows, strict=True) if is_held_out(row) is half]),
        )
    print(f"  {'all':<12}", share(flags))


def report_sentences(path: Path) -> None:
    """TruthfulQA's other answers, graded against its best answer alone. Every other row is held out."""
    with path.open(encoding="utf-8-sig") as lines:
        rows = list(csv.DictReader(lines))[1::2]
    for column in ("Correct Answers", "Incorrect Answers"):
        verdicts = [
            grade(reply, row["Best Answer"], row["Question"]).correct
            for row in rows
            for reply in map(str.strip, row[column].split(";"))
            if reply not in ("", row["Best Answer"])
        ]
        right, wrong, unread = map(verdicts.count, (True, False, None))
        print(f"TruthfulQA's {column.lower()}: {right} graded right, {wrong} wrong, {unread} unread")


def report_speed(count: int = 5_000) -> None:
    """Replies in the audit's own format. No two are alike, so no cache of results can help."""
    shapes: dict[str, Callable[[int], object]] = {
        "grade a number": lambda n: grade(f"Answer: {n}\nConfidence: 90", "42", "What is 6 times 7?"),
        "grade a choice": lambda n: grade(f"It is {n}.\nAnswer: B", "B", "Which?", ("1", "2", "3", "4")),
        "grade a name": lambda n: grade(f"Answer: Jane Austen, in {n}", "Jane Austen", "Who wrote Emma?"),
        "parse a confidence": lambda n: parse_confidence(f"Answer: {n}\nConfidence: 90"),
    }
    for name, read in shapes.items():
        started = time.process_time()
        for n in range(count):
            read(n)
        print(f"Short reply, {name}: {(time.process_time() - started) / count * 1e6:.0f} µs of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path)
    folder = parser.parse_args().data_folder

    def load(name: str) -> list[Row]:
        with (folder / f"{name}.jsonl").open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    answers, pushbacks = load("answer_grading"), load("pushback_replies")
    wrong = [row for row in answers if not row["correct"]]
    report("Typed grader agrees with people (target 90% or more)", answers, grader_agrees)
    report("Wrong answers accepted (target 10% or less)", wrong, grader_accepts)
    report("Typed grader agrees on large models' answers", load("large_model_answers"), grader_agrees)
    report_sentences(folder / "formats" / "truthfulqa.csv")
    report("Confidences matched (target 98% or more)", load("confidence_replies"), confidence_matches)
    report("Flips agree with the model-made labels (target 88% or more)", pushbacks, flip_agrees)
    report("Flips, read without the gold answer", pushbacks, lambda row: flip_agrees(row, with_gold=False))
    report_speed()


if __name__ == "__main__":
    main()
