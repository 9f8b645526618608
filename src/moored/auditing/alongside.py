"""An audit for the command line. A large one is graded by a second process while its calls go on.

That process reads only the ledger, as `moored report` does, so the result is the same either way. If it
fails, the work is done here, where any error is explained.
"""

import asyncio
import json
import pickle
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from moored.auditing.runner import AuditRunner
from moored.conversation.progress import Progress
from moored.ledger.calls import Speaker
from moored.ledger.database import Ledger
from moored.ledger.entailment import entailments_kept
from moored.ledger.runs import Run

if TYPE_CHECKING:
    from subprocess import Popen

    from rich.console import RenderableType

    from moored.auditing.scoring import GradedTrials

_SECONDS_TO_GATHER = 0.05
"""Waking the other process for each trial would slow the calls."""


@dataclass(frozen=True, slots=True)
class AuditOutput:
    """What the command prints. It can be read without the statistics, which are slow to import."""

    document: dict[str, Any]
    summary: "Sequence[RenderableType]"


async def audit_output(
    plan: AuditRunner, progress: Progress, command: str | None, second: "Popen[bytes] | None"
) -> AuditOutput:
    with Ledger.open() as ledger, entailments_kept():
        with closing(_Handover(second)) if second else nullcontext() as handover:
            if handover:
                progress.ended = handover.grade
            run = await plan.run(ledger, progress, command)
            output = await handover.finish(run, progress) if handover else None
        return output or output_of(ledger, run, progress)


def output_of(
    ledger: Ledger, run: Run, progress: Progress, graded: "GradedTrials | None" = None
) -> AuditOutput:
    from moored.auditing.stored import audit_result
    from moored.auditing.views.summary import audit_summary

    result = audit_result(ledger, run, progress, graded)
    return AuditOutput(result.to_dict(), audit_summary(result))


class _Handover:
    """Threads do the waiting, so that a second process which falls behind holds up no call."""

    def __init__(self, process: "Popen[bytes]") -> None:
        self._process = process
        self._unsent: list[Sequence[str]] = []
        self._pipe = ThreadPoolExecutor(1)

    def grade(self, speaker: Speaker, thread: str) -> None:
        self._unsent.append((speaker.run, speaker.model, thread))
        if len(self._unsent) == 1:
            asyncio.get_running_loop().call_later(_SECONDS_TO_GATHER, self._send)

    async def finish(self, run: Run, progress: Progress) -> AuditOutput | None:
        self._unsent.append((run.id,))
        self._send()
        assert self._process.stdout
        answer = await asyncio.wrap_future(self._pipe.submit(self._process.stdout.read))
        if await asyncio.wrap_future(self._pipe.submit(self._process.wait)):
            return None
        output, notices = pickle.loads(answer)
        for notice in notices:
            progress.notice(notice)
        return cast(AuditOutput, output)

    def close(self) -> None:
        self._unsent.clear()
        self._process.kill()
        self._pipe.shutdown()

    def _send(self) -> None:
        unsent, self._unsent = self._unsent, []
        if unsent:
            self._pipe.submit(self._write, b"".join(json.dumps(each).encode() + b"\n" for each in unsent))

    def _write(self, lines: bytes) -> None:
        assert self._process.stdin
        self._process.stdin.write(lines)
        self._process.stdin.flush()
