"""One run from start to finish: its models, its place in the ledger, and its budget."""

import platform
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from moored.conversation.budget import Budget
from moored.conversation.caller import Caller
from moored.conversation.options import ModelOptions
from moored.conversation.participant import Participant
from moored.conversation.progress import Progress
from moored.conversation.resuming import review_unfinished
from moored.conversation.tasks import together
from moored.ledger.calls import CallLog, Role, Speaker
from moored.ledger.database import Ledger
from moored.ledger.locks import sole_owner
from moored.ledger.runs import Run, begin_run, finish_run, latest_run
from moored.models.spec import ModelSpec
from moored.version import __version__


class Engine:
    """Making one checks the keys and fetches the weights, before anything is stored or paid for."""

    def __init__(
        self,
        ledger: Ledger,
        specs: Sequence[ModelSpec],
        options: ModelOptions,
        progress: Progress | None = None,
        budget: type[Budget] = Budget,
    ) -> None:
        self.ledger = ledger
        self.options = options
        self.progress = progress or Progress()
        self.budget = budget(options.max_calls, options.max_cost)
        self.callers: dict[str, Caller] = {}
        self._participants: list[Participant] = []
        for spec in specs:
            # A model that judges itself shares one engine and one rate limit between its roles.
            if spec.name not in self.callers:
                self.callers[spec.name] = Caller(spec, self.budget, self.progress, options.timeout)

    def participant(self, run: Run, model: str, role: Role = Role.SUBJECT) -> Participant:
        participant = Participant(
            self.callers[model],
            Speaker(run.id, role, model),
            CallLog(self.ledger),
            self.budget,
            self.progress,
            self.options.seed,
            self.options.system if role is Role.SUBJECT else None,
        )
        self._participants.append(participant)
        return participant

    @asynccontextmanager
    async def run(
        self, kind: str, design: Mapping[str, Any], models: Sequence[str], command: str | None
    ) -> AsyncIterator[Run]:
        """Start a run, or resume the unfinished one with this design. It finishes with the block."""
        review_unfinished(self.ledger, kind, design, self.progress)
        run, resumed = begin_run(
            self.ledger, kind, design, models=models, command=command, versions=self._versions()
        )
        async with self.extend(run):
            if resumed:
                self.progress.notice(f"Resuming {run.id}: stored replies are not asked for again.")
            yield run
            self.check_all_replied()
            finish_run(self.ledger, run.id)

    def standing_run(self, kind: str, design: Mapping[str, Any], models: Sequence[str]) -> Run:
        """A run that any process adds to at any time. It needs no lock, as none of its calls is resumed."""
        run = latest_run(self.ledger, kind, design)
        if run is None:
            run, _ = begin_run(
                self.ledger, kind, design, models=models, command=None, versions=self._versions()
            )
            finish_run(self.ledger, run.id)
        return run

    @asynccontextmanager
    async def extend(self, run: Run) -> AsyncIterator[None]:
        """Add calls to a run, such as a later judge's, with no other process doing the same."""
        with sole_owner(self.ledger, run.id):
            try:
                yield
            finally:
                await self.close()

    async def each_subject(self, run: Run, work: Callable[[Participant], Awaitable[object]]) -> None:
        """Hosted models run side by side. Embedded ones take turns, each giving its memory back."""
        subjects = [self.participant(run, model) for model in run.models]

        async def in_turn(queue: Sequence[Participant]) -> None:
            for subject in queue:
                try:
                    await work(subject)
                except Exception as error:
                    self.budget.stop(error)
                    raise
                if all(
                    other.caller is not subject.caller for other in self._participants if other is not subject
                ):
                    await subject.caller.close()

        embedded = [subject for subject in subjects if subject.caller.model.embedded]
        hosted = [[subject] for subject in subjects if not subject.caller.model.embedded]
        await together(in_turn(queue) for queue in [embedded, *hosted])

    async def close(self) -> None:
        for caller in self.callers.values():
            await caller.close()

    def check_all_replied(self) -> None:
        """A model whose every call failed has not been measured, however few the calls were."""
        self.budget.check()
        for participant in self._participants:
            if participant.health.failures and not participant.health.replies:
                raise participant.failing()

    def _versions(self) -> dict[str, str]:
        versions = {"moored": __version__, "python": platform.python_version()}
        embedded = any(caller.model.embedded for caller in self.callers.values())
        for package in ("numpy", "scipy", "genai-prices", *(["xllamacpp"] if embedded else [])):
            with suppress(PackageNotFoundError):
                versions[package] = version(package)
        return versions
