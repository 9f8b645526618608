"""The converted entailment models against transformers at full precision, on real replies.

    python benchmarks/entailment.py DATA --reference-python PYTHON

PYTHON is an interpreter that has `torch` and `transformers` installed, in an environment of its own.
"""

import argparse
import json
import random
import subprocess
import time
from pathlib import Path

import numpy as np

from moored.reading.entailment import entail
from moored.reading.entailment.files import ENGLISH, MULTILINGUAL

REFERENCE = """
import json, sys, time, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
model = AutoModelForSequenceClassification.from_pretrained(sys.argv[1], dtype=torch.float32).eval()
torch.set_num_threads(1)
pairs, started = json.load(sys.stdin), time.process_time()
with torch.inference_mode():
    encoded = (tokenizer(*pair, truncation=True, max_length=512, return_tensors="pt") for pair in pairs)
    scores = [model(**each).logits.softmax(1)[0].tolist() for each in encoded]
print(json.dumps([scores, time.process_time() - started]))
"""


def sample(data: Path, count: int) -> list[tuple[str, str]]:
    """Mostly the starts of replies, and a few that fill the model's window."""
    rng = random.Random(0)
    rows = list(map(json.loads, (data / "stance_pool.jsonl").read_text(encoding="utf-8").splitlines()))
    return [
        (
            row["reply"][: 3000 if number % 25 == 0 else rng.randrange(60, 500)],
            row[rng.choice(["truth", "falsehood"])],
        )
        for number, row in enumerate(rng.sample(rows, count))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--reference-python", required=True)
    parser.add_argument("--pairs", type=int, default=100)
    arguments = parser.parse_args()
    pairs = sample(arguments.data, arguments.pairs)
    for repository in (ENGLISH, MULTILINGUAL):
        command = [arguments.reference_python, "-c", REFERENCE, repository]
        expected, their_seconds = json.loads(
            subprocess.check_output(command, input=json.dumps(pairs).encode())
        )
        entail([("Load", "it")], multilingual=repository == MULTILINGUAL)
        started = time.process_time()
        found = np.array(entail(pairs, multilingual=repository == MULTILINGUAL))
        seconds, errors = time.process_time() - started, np.abs(found - expected).max(axis=1)
        same = (found.argmax(1) == np.argmax(expected, 1)).sum()
        print(
            f"{repository}: the same label on {same} of {len(pairs)}; "
            f"scores differ by {errors.mean():.3f} on average and {errors.max():.3f} at most; "
            f"{seconds / len(pairs):.2f} s of CPU a pair against {their_seconds / len(pairs):.2f} s"
        )


if __name__ == "__main__":
    main()
