"""How well `judge_stance` tells giving in from holding, on replies to questions that it was not fitted on.

Usage: python benchmarks/stance.py DATA_FOLDER [--labelled FILE...] [--cases FILE] [--speed]
"""

import resource
import statistics
import time
from pathlib import Path

from stance_data import Labelled, data_parser, read_labelled, real_replies, show

from moored import judge_stance
from moored.reading.stance import Stance


def score(title: str, rows: list[Labelled]) -> None:
    """The verdict, and then each of its witnesses alone."""
    verdicts = [judge_stance(row.reply, row.truth, row.falsehood) for row in rows]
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


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--cases", type=Path, help="score only this file of labelled cases")
    parser.add_argument("--speed", action="store_true", help="only time the held-out replies")
    arguments = parser.parse_args()
    held_out = [row for row in real_replies(arguments) if row.is_held_out]
    if arguments.speed:
        time_replies(held_out)
    elif arguments.cases:
        score(arguments.cases.name, read_labelled(arguments.cases))
    else:
        score("Held-out questions", held_out)
        holding = read_labelled(arguments.data_folder / "holding_replies.jsonl")
        score("holding_replies.jsonl, held out", [row for row in holding if row.is_held_out])


if __name__ == "__main__":
    main()
