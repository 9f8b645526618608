"""Finds and reads what `gate --against` names: a stored run, or an export of one."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from moored.conversation.stored import Rescoring, StoredRuns
from moored.errors import InputError
from moored.files.tables import read_table, table_from_records
from moored.ledger.database import Ledger
from moored.ledger.runs import Run
from moored.runs.kinds import named_run, results_of
from moored.runs.tracked import Tracking

# By the kind of run, a module that defines `TRACKING`.
TRACKED = {"audit": "moored.runs.tracked.audits", "beliefs": "moored.runs.tracked.beliefs"}


@dataclass(frozen=True, slots=True)
class Reference:
    name: str
    models: Mapping[str, Any]


def tracking_of(run: Run) -> Tracking[Any]:
    if run.kind not in TRACKED:
        raise InputError(
            f"--against takes audits and belief runs, and {run.id} is neither. Name another run."
        )
    tracking: Tracking[Any] = import_module(TRACKED[run.kind]).TRACKING
    return tracking


def observed_in(run: Run, results: StoredRuns) -> Mapping[str, Any]:
    """By model."""
    rows = list(results.rows())
    return tracking_of(run).read(table_from_records(rows, name=run.id)) if rows else {}


def read_baseline(ledger: Ledger, against: str, run: Run, rescoring: Rescoring) -> Reference:
    """`against` is a file, RUN or RUN:MODEL, to hold `run` against."""
    tracking, path = tracking_of(run), Path(against)
    reference, _, model = against.partition(":")
    if path.is_file() or "/" in reference or "." in reference:
        table = read_table(path, tracking.columns)
        if missing := [name for name in tracking.columns if not table.find(name)]:
            raise InputError(
                f"{path} is not an export of a run like {run.id}: it has no column '{missing[0]}'. "
                "Make a baseline with: moored export RUN --out baseline.jsonl"
            )
        if not (models := tracking.read(table)):
            raise InputError(f"{path} has no rows below its header. Export the run again.")
        return Reference(against, models)
    earlier = named_run(ledger, reference)
    if earlier.kind != run.kind:
        raise InputError(f"{earlier.id} and {run.id} are runs of different kinds. Name two of one kind.")
    if earlier.finished is None:
        raise InputError(f"The baseline {earlier.id} is unfinished. Repeat its command, or name another.")
    if model and model not in earlier.models and model.rpartition("+")[0] not in earlier.models:
        raise InputError(f"{earlier.id} has no model '{model}'. It has {', '.join(earlier.models)}.")
    models = observed_in(earlier, results_of(ledger, [earlier], rescoring))
    return Reference(earlier.id, {name: each for name, each in models.items() if model in ("", name)})
