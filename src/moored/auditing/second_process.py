"""The process that `head_start` starts, and that `alongside` hands the grading to.

Each line of its input is `[RUN, MODEL, THREAD]` for a trial that is over, and the last is `[RUN]`. It then
writes the report, and answers with the pickled output and notices.
"""

import gc
import json
import os
import pickle
import sys
from contextlib import redirect_stdout
from importlib import import_module
from itertools import chain
from typing import NoReturn

from moored.auditing.alongside import AuditOutput, output_of
from moored.auditing.scoring import GradedTrials, stored_design
from moored.conversation.graders import RuleGrader
from moored.conversation.progress import Progress
from moored.ledger.calls import Role, Speaker
from moored.ledger.database import Ledger
from moored.ledger.entailment import entailments_kept
from moored.ledger.runs import find_run
from moored.pages.page import preload

_NEEDED_AT_THE_END = ("stored", "views.sections", "views.summary")


class _KeptNotices(Progress):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []

    def show(self, text: str) -> None:
        self.texts.append(text)


def main() -> NoReturn:
    gc.set_threshold(50_000, 20, 20)
    try:
        with redirect_stdout(sys.stderr):
            answer = pickle.dumps(_work())
        sys.stdout.buffer.write(answer)
        sys.stdout.flush()
    except Exception:  # the first process meets the same error, or is gone
        os._exit(1)
    os._exit(0)  # the first process is waiting, and would wait for every object to be freed


def _work() -> tuple[AuditOutput, list[str]]:
    for module in _NEEDED_AT_THE_END:
        import_module(f"moored.auditing.{module}")
    preload("auditing")
    graded, notices = None, _KeptNotices()
    first = sys.stdin.readline()  # no ledger is made or migrated for a command that fails on its input
    if not first:
        raise EOFError
    with Ledger.open() as ledger, entailments_kept():
        for run, *trial in map(json.loads, chain([first], sys.stdin)):
            if not trial:
                return output_of(ledger, find_run(ledger, run), notices, graded), notices.texts
            graded = graded or GradedTrials(
                ledger, stored_design(ledger, find_run(ledger, run)), RuleGrader()
            )
            graded.trial(Speaker(run, Role.SUBJECT, trial[0]), trial[1])
    raise EOFError
