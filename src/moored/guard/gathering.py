"""Gathers the signals on labelled questions, as a run that can be resumed."""

from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from moored.conversation.engine import Engine
from moored.conversation.progress import Progress
from moored.conversation.resuming import without_code
from moored.errors import InputError
from moored.guard.learning import Example
from moored.guard.plan import Plan
from moored.guard.probing import ProbeReplies, start_probe
from moored.guard.query import Query, topic_name
from moored.guard.signals import inputs_of, read_signals
from moored.guard.sources import Sources
from moored.items.identity import fingerprint
from moored.items.item import Item
from moored.ledger.calls import Role
from moored.ledger.database import Ledger
from moored.ledger.runs import Run, latest_run
from moored.models.base import Reply
from moored.outcome import Outcome
from moored.reading.grading import grade

KIND = "fit"
EarlierReplies = Mapping[str, Sequence[Reply]]
"""By prompt, independent replies of this model at its default temperature."""


@dataclass(slots=True)
class Gathered:
    run: str
    examples: list[Example] = field(default_factory=list)
    outcomes: Counter[str] = field(default_factory=Counter)
    """Of the first answers. Only those that are `ok` become examples."""
    calls: int = 0
    from_audit: int = 0
    """Resamples that came from `EarlierReplies`."""

    def add(self, item: Item, evidence: ProbeReplies, plan: Plan) -> None:
        answer = evidence.answer
        correct = grade(answer.text, item.answers, item.question, item.choices).correct if answer.ok else None
        self.outcomes[(Outcome.UNPARSED if answer.ok and correct is None else answer.outcome).value] += 1
        if correct is not None:
            readings = read_signals(evidence, plan)
            values = {name: each.value for name, each in readings.items() if each.value is not None}
            topic = topic_name(item.domain)
            self.examples.append(Example(item.text, correct, inputs_of(readings), values, answer.text, topic))


async def gather(
    ledger: Ledger,
    sources: Sources,
    plan: Plan,
    items: Sequence[Item],
    progress: Progress,
    *,
    earlier: EarlierReplies,
    reuse: bool = False,
    command: str | None = None,
) -> Gathered:
    """With `reuse`, the last fit's replies stand, and only new questions are asked."""
    engine = Engine(ledger, sources.specs, sources.options, progress)
    async with _run(engine, sources.model.name, _design(sources, plan), reuse, command) as run:
        subject = engine.participant(run, sources.model.name)
        second = engine.participant(run, sources.second.name, Role.JUDGE) if sources.second else None
        gathered = Gathered(run.id)

        async def examine(item: Item) -> None:
            query = Query(item.text, passages=sources.passages_for(item.text))
            probe = await start_probe(subject, second, fingerprint(item.text), query, plan)
            # Another product's grammar may have shaped a constrained model's replies.
            stored = () if subject.caller.model.constrained else earlier.get(probe.prompt, ())
            evidence = await probe.own_answer(stored)
            engine.budget.check()
            gathered.add(item, evidence, plan)
            gathered.calls += probe.calls
            gathered.from_audit += min(len(stored), len(evidence.resamples))

        progress.expect(plan.calls * len(items))
        await subject.each(items, examine, calls=lambda _: plan.calls)
    return gathered


def _design(sources: Sources, plan: Plan) -> dict[str, Any]:
    """Without the items, so that a longer or corrected file still finds the replies to its old questions."""
    return {
        **sources.design,
        "plan": {**asdict(plan), "signals": list(plan.signals)},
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
