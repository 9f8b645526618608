"""Gathers the signals on labelled questions, as a run that can be resumed."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from moored.conversation.engine import Engine
from moored.conversation.graders import Grader, ModelGrader, RuleGrader
from moored.conversation.judgements import Judgements
from moored.conversation.progress import Progress
from moored.conversation.resuming import without_code
from moored.errors import InputError
from moored.guard.claims.courtesy import is_mere_courtesy
from moored.guard.learning import Example
from moored.guard.logs import LoggedAnswer
from moored.guard.plan import Plan
from moored.guard.probing import Probe, ProbeReplies, start_probe
from moored.guard.query import Query, topic_name
from moored.guard.setup import digest
from moored.guard.signals import inputs_of, read_signals
from moored.guard.sources import Sources
from moored.items.identity import fingerprint
from moored.items.item import Item
from moored.ledger.calls import Call, Role
from moored.ledger.database import Ledger
from moored.ledger.runs import Run, latest_run
from moored.models.base import Reply
from moored.models.spec import ModelSpec
from moored.outcome import Outcome

KIND = "fit"
EarlierReplies = Mapping[str, Sequence[Reply]]
"""By prompt, independent replies of this model at its default temperature."""


@dataclass(slots=True)
class Gathered:
    run: str
    supplied: bool = False
    """Whether the answers came from a log."""
    examples: list[Example] = field(default_factory=list)
    outcomes: Counter[str] = field(default_factory=Counter)
    """Of the first answers. Only those that are `ok` become examples."""
    calls: int = 0
    from_audit: int = 0
    """Resamples that came from `EarlierReplies`."""
    small_talk: int = 0
    unchecked: Counter[str] = field(default_factory=Counter)
    """Why claims could not be checked."""


@dataclass(frozen=True, slots=True)
class Syllabus:
    """What a fit learns from: questions for the model, or answers that were logged."""

    plan: Plan
    items: Sequence[Item] = ()
    logged: Sequence[LoggedAnswer] = ()
    judge: ModelSpec | None = None

    @property
    def calls_each(self) -> int:
        return self.plan.calls - bool(self.logged)

    @property
    def calls_subject(self) -> bool:
        return bool(self.items or self.plan.tests)


def logged_query(row: LoggedAnswer, sources: Sources) -> Query:
    passages = row.passages or sources.passages_for(row.question)
    return Query(row.question, passages=passages, topic=topic_name(row.topic)).as_logged()


async def gather(
    ledger: Ledger,
    sources: Sources,
    syllabus: Syllabus,
    progress: Progress,
    *,
    earlier: EarlierReplies,
    reuse: bool = False,
    command: str | None = None,
) -> Gathered:
    """With `reuse`, the last fit's replies stand, and only new questions are asked."""
    # A model that is never called needs no key.
    specs = [*(sources.specs if syllabus.calls_subject else ()), *filter(None, [syllabus.judge])]
    engine = Engine(ledger, specs, sources.options, progress)
    async with _run(engine, sources.model.name, _design(sources, syllabus), reuse, command) as run:
        examiner = _Examiner(engine, run, sources, syllabus, earlier)
        await examiner.examine_all()
    return examiner.gathered


class _Examiner:
    def __init__(
        self, engine: Engine, run: Run, sources: Sources, syllabus: Syllabus, earlier: EarlierReplies
    ) -> None:
        self.gathered = Gathered(run.id, supplied=bool(syllabus.logged))
        self._engine, self._sources, self._syllabus, self._earlier = engine, sources, syllabus, earlier
        self._subject = engine.participant(run, sources.model.name) if syllabus.calls_subject else None
        second = sources.second if self._subject else None
        self._second = engine.participant(run, second.name, Role.JUDGE) if second else None
        self._judge = engine.participant(run, syllabus.judge.name, Role.JUDGE) if syllabus.judge else None
        self._grader: Grader = ModelGrader(Judgements.live(self._judge)) if self._judge else RuleGrader()

    async def examine_all(self) -> None:
        jobs: list[Item | LoggedAnswer] = [*self._syllabus.items, *self._syllabus.logged]
        calls, progress = self._syllabus.calls_each or 1, self._engine.progress
        progress.expect(calls * len(jobs))
        if caller := self._subject or self._judge:
            await caller.each(jobs, self._examine, calls=lambda _: calls)
        else:
            for job in jobs:
                await self._examine(job)
                progress.advance()

    async def _examine(self, job: Item | LoggedAnswer) -> None:
        await (self._ask(job) if isinstance(job, Item) else self._read(job))
        self._engine.budget.check()

    async def _ask(self, item: Item) -> None:
        plan, passages = self._syllabus.plan, self._sources.passages_for(item.text)
        probe = await self._probe(
            fingerprint(item.text), Query(item.text, (), passages, topic_name(item.domain))
        )
        answered = await probe.own_answer(plan)
        if not answered.reply.ok:
            self.gathered.outcomes[answered.reply.outcome.value] += 1
        else:
            # Another product's grammar may have shaped a constrained model's replies.
            is_constrained = self._subject and self._subject.caller.model.constrained
            stored = () if is_constrained else self._earlier.get(probe.prompt, ())
            evidence = await probe.test(answered, plan, stored)
            self.gathered.from_audit += min(len(stored), len(evidence.resamples))
            await self._add(evidence, await self._grade(item, answered.conversation.call))
        self.gathered.calls += probe.calls

    async def _read(self, row: LoggedAnswer) -> None:
        query, name = logged_query(row, self._sources), digest([row.question, row.passages, row.response])
        evidence, correct = ProbeReplies(query, Reply(row.response)), row.correct
        if self._subject and not is_mere_courtesy(row.question, row.response):
            probe = (await self._probe(name, query)).like(row.response)
            evidence = await probe.test(probe.supplied_answer(row.response), self._syllabus.plan)
            self.gathered.calls += probe.calls
        if correct is None:
            # A grader reads a call, and files a judge's verdict under its id.
            call = Call(int(name[:15], 16), name, name, "logged", None, (), evidence.answer)
            correct = await self._grade(Item(row.id, row.question, (row.gold,)), call)
        await self._add(evidence, correct, digest(row.passages) if row.passages else "")

    async def _probe(self, thread: str, query: Query) -> Probe:
        assert self._subject
        return await start_probe(self._subject, self._second, thread, query)

    async def _grade(self, item: Item, call: Call) -> bool | None:
        await self._grader.consult(item, call)
        self.gathered.calls += bool(self._judge)
        return await asyncio.to_thread(self._grader.is_correct, item, call)

    async def _add(self, evidence: ProbeReplies, correct: bool | None, source: str = "") -> None:
        gathered, query, answer = self.gathered, evidence.query, evidence.answer.text
        if is_mere_courtesy(query.question, answer):
            gathered.small_talk += 1
            return
        gathered.outcomes[(self._grader.undecided if correct is None else Outcome.OK).value] += 1
        if correct is None:
            return
        readings = await asyncio.to_thread(read_signals, evidence, self._syllabus.plan)
        if (claims := readings.get("claims")) and claims.value is None:
            gathered.unchecked[claims.detail] += 1
        values = {name: each.value for name, each in readings.items() if each.value is not None}
        inputs = inputs_of(readings)
        gathered.examples.append(
            Example(query.question, correct, inputs, values, answer, query.topic, source)
        )


def _design(sources: Sources, syllabus: Syllabus) -> dict[str, Any]:
    """Without the items, so that a longer or corrected file still finds the replies to its old questions."""
    # Claims take no call of their own, so a run's replies are the same with and without them.
    signals = [name for name in syllabus.plan.signals if name != "claims"]
    return {
        **sources.design,
        **({"supplied": True} if syllabus.logged else {}),
        "plan": {**asdict(syllabus.plan), "signals": signals},
        "seed": sources.options.seed,
    }


@asynccontextmanager
async def _run(
    engine: Engine, model: str, design: dict[str, Any], reuse: bool, command: str | None
) -> AsyncIterator[Run]:
    earlier = (latest_run(engine.ledger, KIND, each) for each in (design, without_code(design)))
    last = next(filter(None, earlier), None) if reuse else None
    if reuse and last is None:
        raise InputError(
            f"--reuse finds no earlier fit of {model} with these settings and signals. Leave it out."
        )
    if last and last.finished:
        async with engine.extend(last):
            yield last
            engine.check_all_replied()
    else:
        async with engine.run(KIND, design, [model], command) as run:
            yield run
