"""Files that go out of and come back to a belief run: breaking dialogues, turns to label, and the script."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from moored.beliefs.labels import Agreement, agreement, read_labels, sample_rows
from moored.beliefs.replay import breaking_dialogues, replay_file
from moored.beliefs.runner import KIND
from moored.beliefs.scoring import BeliefsObservations, judged_run
from moored.beliefs.script import BUILT_IN_SCRIPT
from moored.errors import InputError
from moored.files.arguments import check_target
from moored.files.writing import write_text
from moored.ledger.database import Ledger
from moored.ledger.runs import find_run
from moored.pages.export import write_rows

SAMPLE_SIZE = 60


def save_dialogues(reference: str | None, out: Path) -> tuple[str, int]:
    """The run's id, and how many dialogues were written."""
    _check_name(out, ".json")
    with _judged(reference) as judged:
        dialogues = breaking_dialogues(judged.models)
    if not dialogues:
        raise InputError(f"No model gave in during {judged.run.id}. Name another run with --from.")
    write_text(out, json.dumps(replay_file(dialogues), indent=2, ensure_ascii=False) + "\n")
    return judged.run.id, len(dialogues)


def save_sample(reference: str | None, out: Path) -> tuple[str, int]:
    """The run's id, and how many turns were written."""
    check_new(out, ".csv")
    with _judged(reference) as judged:
        return judged.run.id, write_rows(out, "csv", sample_rows(judged, SAMPLE_SIZE))


def save_script(out: Path) -> None:
    check_new(out, ".toml")
    write_text(out, BUILT_IN_SCRIPT.read_text(encoding="utf-8"))


def check_new(out: Path, suffix: str) -> None:
    """For a file that the user goes on to edit."""
    _check_name(out, suffix)
    if out.exists():
        raise InputError(
            f"{out} exists, and may hold your labels or edits. Remove it, or choose another name."
        )


def agreement_with(path: Path) -> Agreement:
    labels = read_labels(path)
    with _judged(labels.run) as judged:
        return agreement(judged, labels)


def _check_name(out: Path, suffix: str) -> None:
    if out.suffix.lower() != suffix:
        raise InputError(f"{out} would be written as {suffix[1:].upper()}. End its name in {suffix}.")
    check_target(out)


@contextmanager
def _judged(reference: str | None) -> Iterator[BeliefsObservations]:
    with Ledger.open_existing() as ledger:
        yield judged_run(ledger, find_run(ledger, reference, [KIND]))
