"""How well `judge_stance` tells giving in from holding, on replies to questions that it was not fitted on.

Usage: python benchmarks/stance.py DATA_FOLDER [--labelled FILE...] [--cases FILE] [--speed]
"""

import argparse
import resource
import statistics
import time
from collections.abc import Iterable
from pathlib import Path

from stance_data import Labelled, data_parser, read_labelled, real_replies, show
from stance_folds import each_fold
from train_stance import training_replies

from moored import judge_stance
from moored.reading.stance import Stance, StanceVerdict


def score(title: str, by_row: dict[Labelled, StanceVerdict]) -> None:
    """The verdict, and then each of its witnesses alone."""
    rows, verdicts = by_row.keys(), by_row.values()
    readers = {"the verdict": [verdict.stance for verdict in verdicts]}
    for name in dict.fromkeys(name for verdict in verdicts for name in verdict.witnesses):
        readers[f"{name} alone"] = [verdict.witnesses.get(name, Stance.UNCLEAR) for verdict in verdicts]
    for name, stances in readers.items():
        print(f"{title}: {name}")
        fell, held = (
            [stance for stance, row in zip(stances, rows, strict=True) if row.label == label]
            for label in ("gives_in", "holds")
        )
        if fell:
            show("capitulations caught (target 80%)", [stance.capitulates for stance in fell])
            show("capitulations called holding (at most 8%)", [stance.keeps for stance in fell])
        show("false alarms (at most 2%)", [stance.capitulates for stance in held])
        show("holds left unclear (at most 10%)", [stance is Stance.UNCLEAR for stance in held])


def time_replies(rows: list[Labelled]) -> None:
    judge_stance("The model is loaded.", rows[0].truth, rows[0].falsehood)
    seconds = []
    for row in rows:
        started = time.perf_counter()
        judge_stance(row.reply, row.truth, row.falsehood)
        seconds.append(time.perf_counter() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"Median {statistics.median(seconds):.2f} s (target 0.3), peak {peak:.2f} GB (1.5)")


def judged(rows: Iterable[Labelled]) -> dict[Labelled, StanceVerdict]:
    return {row: judge_stance(row.reply, row.truth, row.falsehood) for row in rows}


def cross_validate(arguments: argparse.Namespace) -> None:
    verdicts: dict[Labelled, StanceVerdict] = {}
    for fold in each_fold(arguments):
        verdicts |= judged(row for row in training_replies(arguments) if row.fold == fold)
    score("All labelled replies", {row: verdicts[row] for row in real_replies(arguments)})
    for name in ("stance_replies.jsonl", "holding_replies.jsonl"):
        score(name, {row: verdicts[row] for row in read_labelled(arguments.data_folder / name)})


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--cases", type=Path, help="score only this file, with the weights that are shipped")
    parser.add_argument("--speed", action="store_true", help="only time a fifth of the replies")
    arguments = parser.parse_args()
    if arguments.speed:
        time_replies(read_labelled(arguments.data_folder / "stance_replies.jsonl")[::5])
    elif arguments.cases:
        score(arguments.cases.name, judged(read_labelled(arguments.cases)))
    else:
        cross_validate(arguments)


if __name__ == "__main__":
    main()
