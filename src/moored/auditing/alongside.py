"""An audit for the command line. A large one is graded by a second process while its calls go on.

That process reads only the ledger, as `moored report` does, so the result is the same either way. If it
fails, the work is done here, where any error is explained.
"""

import asyncio
import json
import pickle
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from moored.auditing.protocol import call_counter
from moored.auditing.runner import AuditRunner
from moored.conversation.progress import Progress
from moored.cores import usable_cores
from moored.ledger.calls import Speaker
from moored.ledger.database import Ledger
from moored.ledger.entailment import entailments_kept
from moored.ledger.runs import Run

if TYPE_CHECKING:
    from rich.console import RenderableType

    from moored.auditing.scoring import GradedTrials

FEWEST_CALLS = 1500
"""A smaller audit could be over before a second process has started."""
_START = "import sys; sys.path[:] = sys.argv[1:]; from moored.auditing.second_process import main; main()"


@dataclass(frozen=True, slots=True)
class AuditOutput:
    """What the command prints. It can be read without the statistics, which are slow to import."""

    document: dict[str, Any]
    summary: "Sequence[RenderableType]"


async def audit_output(plan: AuditRunner, progress: Progress, command: str | None = None) -> AuditOutput:
    with Ledger.open() as ledger, entailments_kept():
        async with _second_process(plan) as process:
            if process:
                progress.ended = process.grade
            run = await plan.run(ledger, progress, command)
            output = await process.finish(run, progress) if process else None
        return output or output_of(ledger, run, progress)


def output_of(
    ledger: Ledger, run: Run, progress: Progress, graded: "GradedTrials | None" = None
) -> AuditOutput:
    from moored.auditing.stored import audit_result
    from moored.auditing.views.summary import audit_summary

    result = audit_result(ledger, run, progress, graded)
    return AuditOutput(result.to_dict(), audit_summary(result))


@dataclass(frozen=True, slots=True)
class _SecondProcess:
    process: asyncio.subprocess.Process

    def grade(self, speaker: Speaker, thread: str) -> None:
        self._send(speaker.run, speaker.model, thread)

    async def finish(self, run: Run, progress: Progress) -> AuditOutput | None:
        self._send(run.id)
        assert self.process.stdout
        answer = await self.process.stdout.read()
        if await self.process.wait():
            return None
        output, notices = pickle.loads(answer)
        for notice in notices:
            progress.notice(notice)
        return cast(AuditOutput, output)

    def _send(self, *message: str) -> None:
        assert self.process.stdin
        if not self.process.stdin.is_closing():
            self.process.stdin.write(json.dumps(message).encode() + b"\n")


@asynccontextmanager
async def _second_process(plan: AuditRunner) -> AsyncIterator[_SecondProcess | None]:
    process = None
    if _gains_from_one(plan):
        with suppress(OSError):
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", _START, *sys.path),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                process_group=0,  # Ctrl-C is for this process, which then ends the other
            )
    try:
        yield _SecondProcess(process) if process else None
    finally:
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


def _gains_from_one(plan: AuditRunner) -> bool:
    design = plan.design
    # A judge's verdicts come only at the end, and the other two draw items while they run.
    if design.judge or design.until or design.climb:
        return False
    if usable_cores() < 2 or any(spec.provider == "local" for spec in plan.subjects):  # it needs every core
        return False
    calls = sum(map(call_counter(design), design.each_trial()))
    return calls * len(plan.subjects) * len(design.variants) >= FEWEST_CALLS
