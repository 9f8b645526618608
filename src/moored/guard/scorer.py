"""The live guard. It lives on one event loop, keeps its models open, and outlasts their failures."""

import re
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress

from moored.conversation.caller import Caller
from moored.conversation.engine import Engine
from moored.conversation.progress import Progress
from moored.errors import MooredError, StoppedError
from moored.guard.assessment import Assessment, Signal
from moored.guard.choices import Choices
from moored.guard.examination import Examination, Findings
from moored.guard.keeping import Keeper
from moored.guard.probing import Probe, start_probe
from moored.guard.query import Query
from moored.guard.spending import Meter, MeteredBudget, metered
from moored.guard.verdict import Calibration
from moored.ledger.background import BackgroundLedger, DeferredCalls
from moored.ledger.calls import Call, Role
from moored.ledger.database import Ledger
from moored.ledger.guard import StoredAnswer
from moored.ledger.runs import ANSWERS_KIND
from moored.models.base import Reply
from moored.models.prices import pricer_for
from moored.outcome import Outcome
from moored.plural import counted

_LAST_TRY_SECONDS = 4.0
_HOSTED_CONCURRENCY = 64
"""Each question sends its probes at once, and people wait for them."""
_LABEL = re.compile(r"\A(?:\*\*)?(?:final )?answer(?:\*\*)?:(?:\*\*)?\s*(?=\S)", re.IGNORECASE)


def new_answer_id() -> str:
    return secrets.token_hex(8)


class Scorer:
    def __init__(
        self, choices: Choices, calibration: Calibration, progress: Progress, patience: float = 5.0
    ) -> None:
        """An answer waits `patience` seconds to be stored. After that it goes out, and is stored later."""
        self.sources = sources = choices.sources
        self.messages = choices.messages
        self._choices = choices
        self.use(calibration)
        ledger = Ledger.open()
        try:
            self._engine = engine = Engine(ledger, sources.specs, sources.options, progress, MeteredBudget)
            run = engine.standing_run(ANSWERS_KIND, sources.design, [sources.model.name])
        except BaseException:
            ledger.close()
            raise
        self.ledger = BackgroundLedger(ledger, patience)
        self.keeper = Keeper(self.ledger)
        self.on_call: Callable[[Call], None] = lambda _: None
        for caller in engine.callers.values():
            if caller.spec.addresses:
                caller.model.default_concurrency = _HOSTED_CONCURRENCY
        self.budget, self._run = engine.budget, run.id
        self._subject = engine.participant(run, sources.model.name)
        self._second = engine.participant(run, sources.second.name, Role.JUDGE) if sources.second else None
        for participant in filter(None, [self._subject, self._second]):
            participant.calls = DeferredCalls(self.ledger, lambda call: self.on_call(call))
        self._is_priced = all(map(pricer_for, sources.specs))
        self._users = 0
        self._failed = False

    def use(self, calibration: Calibration) -> None:
        self.calibration = calibration

    def cost_of(self, meter: Meter) -> float | None:
        return meter.cost(priced=self._is_priced)

    async def ask(self, query: Query) -> Assessment:
        """Raises when the model gives no answer."""
        examination, answer_id = Examination.of(query, self._choices, self.calibration), new_answer_id()
        async with self.model():
            with metered() as meter:
                probe = await self._probe(answer_id, examination)
                answered = await probe.own_answer(examination.plan)
                if answered.reply.ok:
                    findings = await examination.findings(probe, answered, supplied=False)
                    answer = _LABEL.sub("", answered.reply.text)
                    shift = len(answer) - len(answered.reply.text)
                    return await self._assess(examination, answer_id, answer, findings.shifted(shift), meter)
            self._failed |= answered.reply.outcome is Outcome.ERRORED
        with suppress(MooredError):
            await self.ledger.call(lambda _: None)  # the failed call is stored before anyone hears of it
        raise StoppedError(_no_answer(self.sources.model.name, answered.reply))

    async def score(
        self, query: Query, answers: Sequence[str], thread: str | None = None
    ) -> list[Assessment]:
        """Assesses answers that the application already has. They share one set of resamples.

        The first gets `thread` as its id.
        """
        examination, thread = (
            Examination.of(query, self._choices, self.calibration),
            thread or new_answer_id(),
        )
        async with self.model():
            brief = await self._probe(thread, examination)
            assessments: list[Assessment] = []
            for number, text in enumerate(answers):
                probe = brief.like(text) if examination.suits_long_answers else brief
                with metered() as meter:
                    findings = await examination.findings(probe, probe.supplied_answer(text), supplied=True)
                answer_id = f"{thread}-{number + 1}" if number else thread
                assessments.append(await self._assess(examination, answer_id, text, findings, meter))
            return assessments

    @asynccontextmanager
    async def model(self) -> AsyncIterator[Caller]:
        """The open model. After a failure it is opened afresh, as its engine or server may have restarted."""
        self._users += 1
        try:
            await self._subject.caller.open()
            yield self._subject.caller
        except Exception:
            self._failed = True
            raise
        finally:
            self._users -= 1
            if self._failed and not self._users:
                self._failed = False
                for caller in self._engine.callers.values():
                    if not self._users:
                        await caller.close()

    async def close(self) -> None:
        await self._engine.close()
        await self.ledger.close(self.ledger.patience + _LAST_TRY_SECONDS)
        if self.ledger.lost:
            lost = counted(self.ledger.lost, "record")
            self._engine.progress.notice(f"{lost} of answers and calls could not be stored in the ledger.")

    async def _probe(self, thread: str, examination: Examination) -> Probe:
        return await start_probe(self._subject, self._second, thread, examination.query)

    async def _assess(
        self, examination: Examination, answer_id: str, answer: str, findings: Findings, meter: Meter
    ) -> Assessment:
        self._failed |= findings.has_errors
        query, verdict = findings.query, findings.verdict
        # A new fit may have come into use since the examination began.
        guard, model = examination.calibration.guard, self.sources.model.name
        stored = StoredAnswer(
            id=answer_id,
            run=self._run,
            model=model,
            setup=self.sources.setup.key_with_code,
            guard=guard.id if guard else None,
            question=query.question,
            answer=answer,
            topic=query.topic,
            inputs=findings.inputs,
            p_correct=verdict.p_correct,
            decision=verdict.decision,
        )
        standing = await self.keeper.keep(stored, guard)
        doubtful = [claim for claim in findings.claims if claim.doubtful]
        return Assessment(
            id=answer_id,
            answer=answer,
            p_correct=verdict.p_correct,
            decision=verdict.decision,
            message=self.messages.about(verdict.p_correct, verdict.decision, doubtful),
            threshold=verdict.threshold,
            guaranteed=verdict.certified and not standing.drift,
            signals={
                name: Signal(_rounded(each.value), verdict.contributions.get(name), each.detail)
                for name, each in findings.readings.items()
            },
            record=standing.record,
            calls=meter.calls,
            warnings=(*standing.warnings, *verdict.warnings),
            claims=findings.claims,
            cost=self.cost_of(meter),
        )


def _no_answer(model: str, reply: Reply) -> str:
    advice = " --max-tokens raises the limit." if reply.outcome is Outcome.TRUNCATED else ""
    cause = f"{reply.outcome.value}: {reply.detail}".removesuffix(": ")
    return f"{model} gave no answer ({cause}).{advice}"


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
