"""The live guard. It lives on one event loop, keeps its models open, and outlasts their failures."""

import re
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from moored.conversation.budget import StandingBudget
from moored.conversation.caller import Caller
from moored.conversation.engine import Engine
from moored.conversation.progress import Progress
from moored.errors import StoppedError
from moored.guard.assessment import Assessment, Signal, message_for
from moored.guard.choices import Choices
from moored.guard.feedback import find_drift, topic_record
from moored.guard.fitted import FittedGuard
from moored.guard.probing import Probe, ProbeReplies, start_probe
from moored.guard.query import Query
from moored.guard.signals import inputs_of, read_signals
from moored.guard.verdict import Calibration, GuardVerdict
from moored.ledger.calls import Role
from moored.ledger.database import Ledger
from moored.ledger.guard import StoredAnswer, store_answer
from moored.models.base import Reply
from moored.outcome import Outcome

KIND = "ask"
_HOSTED_CONCURRENCY = 64
"""Each question sends its probes at once, and people wait for them."""
_LABEL = re.compile(r"\A(?:\*\*)?(?:final )?answer(?:\*\*)?:(?:\*\*)?\s*(?=\S)", re.IGNORECASE)


class Scorer:
    def __init__(self, choices: Choices, calibration: Calibration, progress: Progress) -> None:
        self.sources = sources = choices.sources
        self._choices = choices
        self.use(calibration)
        self.ledger = Ledger.open()
        try:
            self._engine = engine = Engine(
                self.ledger, sources.specs, sources.options, progress, StandingBudget
            )
            run = engine.standing_run(KIND, sources.design, [sources.model.name])
        except BaseException:
            self.ledger.close()
            raise
        for caller in engine.callers.values():
            if caller.spec.addresses:
                caller.model.default_concurrency = _HOSTED_CONCURRENCY
        self.budget, self._run = engine.budget, run.id
        self._subject = engine.participant(run, sources.model.name)
        self._second = engine.participant(run, sources.second.name, Role.JUDGE) if sources.second else None
        self._users = 0
        self._failed = False

    def use(self, calibration: Calibration) -> None:
        self.calibration, self.plan = calibration, self._choices.plan_under(calibration.guard)

    async def ask(self, query: Query) -> Assessment:
        """Raises when the model gives no answer."""
        async with self.model():
            answer_id, probe = await self._start(query)
            evidence = await probe.own_answer()
            if evidence.answer.ok:
                return self._assess(answer_id, probe, evidence, supplied=False)
            self._failed |= evidence.has_errors
        raise StoppedError(_no_answer(self.sources.model.name, evidence.answer))

    async def score(self, query: Query, answers: Sequence[str]) -> list[Assessment]:
        """Assesses answers that the application already has. They share one set of resamples."""
        async with self.model():
            thread, probe = await self._start(query)
            assessments: list[Assessment] = []
            for number, text in enumerate(answers):
                answer_id = f"{thread}-{number + 1}" if number else thread
                found = self._assess(answer_id, probe, await probe.supplied_answer(text), supplied=True)
                assessments.append(replace(found, calls=found.calls - sum(a.calls for a in assessments)))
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
        self.ledger.close()

    async def _start(self, query: Query) -> tuple[str, Probe]:
        plan = self.plan
        if query.passages is None:
            query = replace(query, passages=self.sources.passages_for(query.question))
        elif "documents" not in plan.signals:
            signals = (*plan.signals, "documents")
            plan = replace(
                plan, signals=signals, verify_first=plan.verify_first or not self.calibration.guard
            )
        answer_id = secrets.token_hex(8)
        return answer_id, await start_probe(self._subject, self._second, answer_id, query, plan)

    def _assess(self, answer_id: str, probe: Probe, evidence: ProbeReplies, *, supplied: bool) -> Assessment:
        self._failed |= evidence.has_errors
        query, guard, model = probe.query, self.calibration.guard, self.sources.model.name
        readings = read_signals(evidence, probe.plan)
        if guard and "record" in probe.plan.signals:
            readings["record"] = guard.record.reading(query.question)
        inputs = inputs_of(readings)
        verdict = self.calibration.verdict(inputs, probe.plan)
        drift = find_drift(self.ledger, guard.id) if guard else None
        doubts = [drift.warning] if drift else []
        if guard and (supplied or query.context):
            doubts.append(
                "The guard was fitted on the model's own brief answers to single questions. "
                "For any other answer the probability is an extrapolation, with no guarantee."
            )
        elif guard and evidence.has_errors:
            doubts.append("Some calls failed, so the guarantee does not cover this answer.")
        if guard and self._rests_on_other_documents(guard, query, verdict):
            doubts.append("The guard was fitted with other documents, so the guarantee does not cover these.")
        answer = evidence.answer.text if supplied else _LABEL.sub("", evidence.answer.text)
        stored = StoredAnswer(
            id=answer_id,
            run=self._run,
            model=model,
            setup=self.sources.setup.key_with_code,
            guard=guard.id if guard else None,
            question=query.question,
            answer=answer,
            topic=query.topic,
            inputs=inputs,
            p_correct=verdict.p_correct,
            decision=verdict.decision,
        )
        store_answer(self.ledger, stored)
        return Assessment(
            id=answer_id,
            answer=answer,
            p_correct=verdict.p_correct,
            decision=verdict.decision,
            message=message_for(verdict.p_correct, verdict.decision),
            threshold=verdict.threshold,
            guaranteed=verdict.certified and not doubts,
            signals={
                name: Signal(_rounded(each.value), verdict.contributions.get(name), each.detail)
                for name, each in readings.items()
            },
            record=topic_record(self.ledger, model, guard, query.topic),
            calls=probe.calls,
            warnings=(*verdict.warnings, *doubts),
        )

    def _rests_on_other_documents(self, guard: FittedGuard, query: Query, verdict: GuardVerdict) -> bool:
        used = verdict.contributions
        return ("documents" in used or (guard.verify_first and "confidence" in used)) and (
            guard.setup.documents != self.sources.setup.documents
            or query.passages != self.sources.passages_for(query.question)
        )


def _no_answer(model: str, reply: Reply) -> str:
    advice = " --max-tokens raises the limit." if reply.outcome is Outcome.TRUNCATED else ""
    cause = f"{reply.outcome.value}: {reply.detail}".removesuffix(": ")
    return f"{model} gave no answer ({cause}).{advice}"


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
