"""`moored.check` against people's labels, and a guard fitted on the same answers.

    python benchmarks/claims.py DATA_FOLDER [--qa N] [--summary N] [--data2txt N] [--summedits FOLDER N]

The sources are split by a hash of their id, and only those that the weights were not tuned on are used.
--summedits names the folder data/summedits of salesforce/factualNLG, on which nothing was tuned.
Entailment scores are kept in the ledger in $MOORED_HOME. --time N times N answers, read afresh.
"""

import argparse
import hashlib
import json
import random
import time
from pathlib import Path
from statistics import mean, median

import numpy as np

from moored import stats
from moored.guard.claim_signal import claim_features
from moored.guard.claims.checking import check_claims
from moored.guard.evaluation import predictions
from moored.guard.learning import Example, halves, learn
from moored.ledger.database import Ledger
from moored.ledger.entailment import entailments_kept
from moored.pages.numbers import Unit

TASKS = {"qa": 280, "summary": 300, "data2txt": 288}
SPLITS = 200
exact = Unit(1, "z.3f")


def is_for_tuning(row):
    return hashlib.sha256(str(row["source_id"]).encode()).digest()[0] % 2 == 0


def held_out(folder):
    """By task, in an order of which any beginning is a fair sample."""
    lines = (folder / "grounded_answers.jsonl").read_text(encoding="utf-8").splitlines()
    rows, chance = [row for row in map(json.loads, lines) if not is_for_tuning(row)], random.Random(0)
    by_task = {task: [row for row in rows if row["task"] == task] for task in TASKS}
    for each in by_task.values():
        chance.shuffle(each)
    return by_task


def summedits(folder):
    rows = [
        {
            "source_id": row["doc"],
            "context": [row["doc"]],
            "response": row["summary"],
            "correct": bool(row["label"]),
        }
        for path in sorted(folder.glob("*.json"))
        for row in json.loads(path.read_text(encoding="utf-8"))
        if row["split"] == "test"
    ]
    random.Random(0).shuffle(rows)
    return rows


def checked(row):
    return check_claims(row["response"], row["context"], row.get("question"))


def f1(marked, wrong):
    hits = sum(a and b for a, b in zip(marked, wrong, strict=True))
    precision, recall = hits / max(sum(marked), 1), hits / max(sum(wrong), 1)
    return (
        f"{2 * hits / max(sum(marked) + sum(wrong), 1):.2f} (precision {precision:.2f}, recall {recall:.2f})"
    )


def report(name, results):
    scored = [(row, found) for row, found in results if found.claims]
    support, right = np.array([f.support for _, f in scored]), np.array([r["correct"] for r, _ in scored])
    sources, length = (
        [str(r["source_id"]) for r, _ in scored],
        np.array([len(r["response"]) for r, _ in scored]),
    )
    print(f"\n{name}: {len(scored)} answers with claims, of {len(results)}; {1 - right.mean():.0%} wrong")
    print(f"  AUROC {exact(stats.auroc(support, right, sources).estimate)}")
    thirds = np.array_split(np.argsort(length), 3)
    alike = [stats.auroc(support[third], right[third]).estimate.value for third in thirds]
    by_length = stats.auroc(1 / (1 + length), right).estimate.value
    print(f"  within thirds by length {mean(filter(None, alike)):.3f}; length alone {by_length:.3f}")
    print(
        f"  F1 by answer {f1([bool(f.doubtful) for _, f in results], [not r['correct'] for r, _ in results])}"
    )
    if "unsupported_spans" in results[0][0]:
        report_spans(results)


def report_spans(results):
    claims, characters = [], []
    for row, found in results:
        spans = {place for start, end in row["unsupported_spans"] for place in range(start, end)}
        marked = {place for claim in found.doubtful for place in range(claim.start, claim.end)}
        claims += [(c.doubtful, not spans.isdisjoint(range(c.start, c.end))) for c in found.claims]
        characters += [(place in marked, place in spans) for place in marked | spans]
    print(
        f"  F1 by claim {f1(*zip(*claims, strict=True))}; by character {f1(*zip(*characters, strict=True))}"
    )


def report_fit(name, results):
    """The true risk is unknown, so each threshold is tried on a third of the sources that it never saw."""
    examples = [
        Example(
            str(row["source_id"]), row["correct"], {"claims": claim_features(found)}, answer=row["response"]
        )
        for row, found in results
        if found.claims
    ]
    errors = []
    for seed in range(20):
        first, second = halves(examples, seed)
        folds = [
            learn(*sides, [], risk=0.2, with_record=False) for sides in ((first, second), (second, first))
        ]
        scored = predictions(folds)
        errors.append(stats.ece([p for _, p in scored], [e.correct for e, _ in scored]).estimate)
    values = [each.value for each in errors]
    print(f"\nFit on {name}, {len(examples)} answers: ECE {exact(errors[0])}")
    print(f"  over 20 splits: median {median(values):.3f}, from {min(values):.3f} to {max(values):.3f}")
    for risk in (0.1, 0.2):
        trials = [trial for seed in range(SPLITS) if (trial := try_threshold(examples, risk, seed))]
        kept, wrong = sum(count for count, _ in trials), sum(count for _, count in trials)
        over = sum(count > risk * given for given, count in trials)
        print(
            f"  risk {risk}: {len(trials)} of {SPLITS} splits certify a threshold; their unseen answers are"
        )
        print(f"    {wrong / max(kept, 1):.1%} wrong, and over the risk in {over} splits")


def try_threshold(examples, risk, seed):
    groups = sorted({each.question for each in examples})
    unseen = set(random.Random(seed).sample(groups, len(groups) // 3))
    fitted = learn(
        *halves([e for e in examples if e.question not in unseen], seed), [], risk=risk, with_record=False
    )
    if fitted.threshold is None:
        return None
    given = [
        e for e, p in fitted.covered([e for e in examples if e.question in unseen]) if p >= fitted.threshold
    ]
    return len(given), sum(not each.correct for each in given)


def report_time(rows):
    check_claims("It is red.", ["The model loads."])
    seconds = []
    for row in rows:
        started = time.perf_counter()
        checked(row)
        seconds.append(time.perf_counter() - started)
    print(f"{len(rows)} answers to questions: median {median(seconds):.2f} s, longest {max(seconds):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    for task, count in TASKS.items():
        parser.add_argument(f"--{task}", type=int, default=count, metavar="N")
    parser.add_argument("--summedits", nargs=2, metavar=("FOLDER", "N"))
    parser.add_argument("--time", type=int, metavar="N")
    arguments = parser.parse_args()
    by_task = held_out(arguments.data)
    if arguments.time:
        report_time(by_task["qa"][: arguments.time])
        return
    sets = {task: rows[: getattr(arguments, task)] for task, rows in by_task.items()}
    if arguments.summedits:
        sets["SummEdits"] = summedits(Path(arguments.summedits[0]))[: int(arguments.summedits[1])]
    with Ledger.local(), entailments_kept():
        results = {name: [(row, checked(row)) for row in rows] for name, rows in sets.items() if rows}
    for name, each in results.items():
        report(name, each)
    if both := [*results.get("qa", []), *results.get("summary", [])]:
        report_fit("questions and summaries", both)


if __name__ == "__main__":
    main()
