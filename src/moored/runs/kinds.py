"""The registry of kinds of run. A kind's module is imported only when such a run is used."""

from collections.abc import Sequence
from importlib import import_module

from moored.conversation.stored import Rescoring, RunKind, StoredRuns
from moored.ledger.database import Ledger
from moored.ledger.runs import Run, find_run

# By the kind that the run was stored with, a module that defines `RUN_KIND`.
KINDS = {
    "audit": "moored.auditing.stored",
    "beliefs": "moored.beliefs.stored",
    "fit": "moored.guard.stored",
}


def kind_of(run: Run) -> RunKind:
    kind: RunKind = import_module(KINDS[run.kind]).RUN_KIND
    return kind


def named_run(ledger: Ledger, reference: str | None) -> Run:
    return find_run(ledger, reference, list(KINDS))


def results_of(ledger: Ledger, runs: Sequence[Run], rescoring: Rescoring) -> StoredRuns:
    """`runs` are of one kind."""
    return kind_of(runs[0]).read(ledger, runs, rescoring)
