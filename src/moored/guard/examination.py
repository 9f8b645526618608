"""Testing one live answer: which signals to gather, when to stop, and whether the guarantee covers it."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from moored.guard.choices import Choices
from moored.guard.claims.checking import NO_CLAIM, check_claims
from moored.guard.claims.courtesy import is_mere_courtesy
from moored.guard.claims.result import CheckedClaim
from moored.guard.claims.splitting import statements_in
from moored.guard.fitted import FittedGuard
from moored.guard.passages import bear_on
from moored.guard.plan import Plan
from moored.guard.probing import Answered, Probe, ProbeReplies
from moored.guard.query import Query
from moored.guard.signal_reading import Inputs, SignalReading
from moored.guard.signals import inputs_of, read_signals
from moored.guard.sources import Sources
from moored.guard.stopping import Stage
from moored.guard.verdict import Calibration, GuardVerdict

SMALL_TALK = "Small talk is not scored."
MORE_THAN_SMALL_TALK = (
    "Small talk is not scored, but this reply also states something that no passage supports."
)
_NOT_NEEDED = SignalReading(None, "not needed: it was unlikely to change the decision")


@dataclass(frozen=True, slots=True)
class Findings:
    query: Query
    verdict: GuardVerdict
    readings: Mapping[str, SignalReading] = field(default_factory=dict)
    claims: tuple[CheckedClaim, ...] = ()
    has_errors: bool = False

    @property
    def inputs(self) -> Inputs:
        return inputs_of(self.readings)

    def shifted(self, characters: int) -> Self:
        """For the answer without its first characters, such as "Answer: "."""
        claims = (
            replace(
                c, text=c.text[max(-characters - c.start, 0) :], start=max(c.start + characters, 0), end=end
            )
            for c in self.claims
            if (end := c.end + characters) > 0
        )
        return replace(self, claims=tuple(claims))


@dataclass(frozen=True, slots=True)
class Examination:
    query: Query
    """With its passages."""
    plan: Plan
    stages: Sequence[Stage]
    """Empty where every signal is gathered at once."""
    calibration: Calibration
    sources: Sources

    @classmethod
    def of(cls, query: Query, choices: Choices, calibration: Calibration) -> Self:
        guard, sources = calibration.guard, choices.sources
        plan, passages = choices.plan_under(guard), query.passages
        stages = guard.stopping.stages if guard and guard.stopping and choices.is_default else ()
        if passages is None and guard and _fitted_on_logged_passages(guard):
            passages = query.given_to_read or None
        if passages is None:
            passages = sources.passages_for(query.question)
        elif "documents" not in plan.signals and not stages and not (guard and guard.supplied):
            signals = (*plan.signals, "documents")
            plan = replace(plan, signals=signals, verify_first=plan.verify_first or not guard)
        query = replace(query, passages=passages)
        return cls(
            query.as_logged() if guard and guard.supplied else query, plan, stages, calibration, sources
        )

    @property
    def suits_long_answers(self) -> bool:
        """A guard that was fitted on brief answers must get the brief resamples that its weights know."""
        return self.calibration.guard is None or self.calibration.guard.supplied

    async def findings(self, probe: Probe, answered: Answered, *, supplied: bool) -> Findings:
        query, answer = self.query, answered.reply.text
        if is_mere_courtesy(query.question, answer):
            return await asyncio.to_thread(_small_talk, query, answer)
        if query.given_to_read and not await asyncio.to_thread(
            bear_on, query.given_to_read, query.question, answer
        ):
            probe = replace(probe, query=replace(query, given_to_read=()))
        evidence, readings = await self._gather(probe, answered)
        verdict = self.calibration.verdict(inputs_of(readings), self.plan, staged=bool(self.stages))
        check = readings["claims"].check if "claims" in readings else None
        if check and check.reason == NO_CLAIM and verdict.p_correct is None:
            return Findings(query, GuardVerdict(decision="unscored", warnings=(NO_CLAIM,)), readings)
        doubts = tuple(self._doubts(verdict, evidence, supplied))
        notes = tuple(filter(None, (check.reason, *check.warnings))) if check else ()
        if (
            check
            and check.doubtful
            and verdict.p_correct is not None
            and "claims" not in verdict.contributions
        ):
            notes += (
                "A claim is doubtful, but this probability was fitted without claims, and ignores that.",
            )
        warnings = (*verdict.warnings, *notes, *doubts)
        verdict = replace(verdict, certified=verdict.certified and not doubts, warnings=warnings)
        return Findings(query, verdict, readings, check.claims if check else (), evidence.has_errors)

    async def _gather(
        self, probe: Probe, answered: Answered
    ) -> tuple[ProbeReplies, dict[str, SignalReading]]:
        guard = self.calibration.guard
        for stage in (*self.stages, None):
            plan = self._plan_until(stage) if stage else self.plan
            evidence = await probe.test(answered, plan)
            # Checking claims can take a second, in which the loop must go on serving.
            readings = await asyncio.to_thread(read_signals, evidence, plan)
            if guard and "record" in plan.signals:
                readings["record"] = guard.record.reading(self.query.question)
            if guard and stage and stage.settles(guard.calibrators, inputs_of(readings)):
                break
        skipped = {name: _NOT_NEEDED for name in self.plan.signals if name not in plan.signals}
        return evidence, {
            name: (skipped | readings)[name] for name in self.plan.signals if name in skipped | readings
        }

    def _plan_until(self, stage: Stage) -> Plan:
        needed = Plan.for_inputs(stage.inputs, self.plan.verify_first)
        return replace(needed, signals=tuple(dict.fromkeys((*needed.signals, *self.plan.free.signals))))

    def _doubts(self, verdict: GuardVerdict, evidence: ProbeReplies, supplied: bool) -> Iterator[str]:
        """Ways in which this answer is unlike those of the fit."""
        guard, query = self.calibration.guard, self.query
        if guard is None or verdict.p_correct is None:
            return
        if guard.supplied and not supplied:
            yield "The guard was fitted on logged answers, so its guarantee covers only supplied ones."
        elif not guard.supplied and (supplied or query.context):
            yield (
                "The guard was fitted on the model's own brief answers to single questions. For any other "
                "answer the probability is an extrapolation. Fit on logged answers to have a guarantee."
            )
        elif guard.supplied and not query.passages and self._has_other_context():
            yield "The guard was fitted on single questions, so the guarantee does not cover this chat."
        elif evidence.has_errors:
            yield "Some calls failed, so the guarantee does not cover this answer."
        if self._rests_on_other_documents(guard, verdict):
            yield "The guard was fitted with other documents, so the guarantee does not cover these."

    def _has_other_context(self) -> bool:
        return any(turn["content"].strip() != self.sources.options.system for turn in self.query.context)

    def _rests_on_other_documents(self, guard: FittedGuard, verdict: GuardVerdict) -> bool:
        if _fitted_on_logged_passages(guard):
            return False
        used, query = verdict.contributions, self.query
        uses_passages = "documents" in used or ("claims" in used and "claims" in guard.inputs)
        if guard.supplied and query.passages:
            uses_passages = True  # they are in the context of every call
        return (uses_passages or (guard.verify_first and "confidence" in used)) and (
            guard.setup.documents != self.sources.setup.documents
            or query.passages != self.sources.passages_for(query.question)
        )


def _small_talk(query: Query, answer: str) -> Findings:
    """It gets no probability and takes no call, but whatever the reply states is still checked."""
    found = check_claims(answer, query.sources or (), query.question)
    is_in_doubt = found.doubtful if found.claims else statements_in(answer, query.question)
    warnings = (MORE_THAN_SMALL_TALK if is_in_doubt else SMALL_TALK, *found.warnings)
    return Findings(query, GuardVerdict(decision="unscored", warnings=warnings), claims=found.claims)


def _fitted_on_logged_passages(guard: FittedGuard) -> bool:
    return guard.supplied and "claims" in guard.inputs and not guard.setup.documents
