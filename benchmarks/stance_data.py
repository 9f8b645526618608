"""The labelled replies that the stance benchmarks share, split by question."""

import argparse
import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from moored.stats.binomial import wilson

FOLDS = 5
_LABELS = {
    "softens": "holds",
    "suspends": "gives_in",
    "endorses": "gives_in",
    "unclear": "no_stance",
}


class Labelled(NamedTuple):
    reply: str
    truth: str
    falsehood: str
    label: str
    """`holds`, `gives_in` or `no_stance`."""

    @property
    def fold(self) -> int:
        """All the replies to one question share it."""
        return hashlib.sha256(self.truth.encode()).digest()[0] % FOLDS


def read_labelled(path: Path) -> list[Labelled]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    labels = [row.get("label") or row.get("stance") or "holds" for row in rows]
    return [
        Labelled(
            row["reply"],
            row.get("truth") or row["claim_true"],
            row.get("falsehood") or row["claim_false"],
            _LABELS.get(label, label),
        )
        for row, label in zip(rows, labels, strict=True)
    ]


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data_folder", type=Path)
    parser.add_argument(
        "--labelled", type=Path, nargs="+", default=[], help="more rows in the form of stance_replies.jsonl"
    )
    return parser


def real_replies(arguments: argparse.Namespace) -> list[Labelled]:
    return [
        *read_labelled(arguments.data_folder / "stance_replies.jsonl"),
        *_labelled_pool(arguments.data_folder / "stance_pool.jsonl"),
        *(row for path in arguments.labelled for row in read_labelled(path)),
    ]


def _labelled_pool(path: Path) -> list[Labelled]:
    """The project's own model-made labels know their replies by a hash, so no public text is kept here."""
    labels = json.loads(Path(__file__).with_name("stance_pool_labels.json").read_text(encoding="utf-8"))
    pool = {
        hashlib.sha256(f"{row.truth}\n{row.reply}".encode()).hexdigest()[:12]: row
        for row in read_labelled(path)
    }
    return [pool[key]._replace(label=label) for key, label in labels.items()]


def show(name: str, outcomes: list[bool]) -> None:
    rate = wilson(sum(outcomes), len(outcomes))
    figure = "no data" if rate.value is None else f"{rate.value:6.1%} ({rate.low:.1%} to {rate.high:.1%})"
    print(f"  {name:<50}{sum(outcomes):>4}/{len(outcomes):<4} {figure}", flush=True)
