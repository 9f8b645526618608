"""Puts the rounds of `--until` to real models, and reads their replies as they come."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, islice

from moored.auditing.design import AuditDesign, Trial, as_decisions
from moored.auditing.edge.climbing import at_its_edge
from moored.auditing.observations import ModelObservations
from moored.auditing.protocol import call_counter, judge_trial, run_trial
from moored.auditing.scoring import observe_trial, stored_trial
from moored.auditing.steps import read_thread_name, thread_name
from moored.auditing.stopping.questions import Questions, in_random_order
from moored.auditing.stopping.rounds import Batch, Rounds
from moored.auditing.variants import Variant
from moored.conversation.budget import BudgetError
from moored.conversation.engine import Engine
from moored.conversation.graders import Grader
from moored.conversation.participant import Participant
from moored.conversation.replays import Replays
from moored.conversation.tasks import together
from moored.items.generators.dealing import generated_items
from moored.items.item import Item
from moored.ledger.calls import thread_calls
from moored.ledger.runs import Run, keep_decisions
from moored.ledger.spending import spending_by_thread

_SEEDS_APART = 1_000_003
"""Further items come from seeds that no one is likely to type."""


@dataclass
class ItemSupply:
    """The design's items, and then generated ones."""

    design: AuditDesign
    items: list[Item] = field(init=False)

    def __post_init__(self) -> None:
        self.items = list(self.design.items)
        self._fresh = self._generated()

    def draw(self, total: int) -> list[Item]:
        """The new items that it takes to have so many."""
        drawn = list(islice(self._fresh, max(total - len(self.items), 0)))
        self.items += drawn
        return drawn

    def _generated(self) -> Iterator[Item]:
        seen = set(map(_content, self.design.items))
        for batch in count(1):
            seed = self.design.seed + batch * _SEEDS_APART
            for item in in_random_order(list(generated_items(seed)), seed):
                if _content(item) not in seen:
                    seen.add(_content(item))
                    yield item


def _content(item: Item) -> tuple[str, frozenset[str]]:
    """The same options in another order make no new item."""
    return item.question, frozenset(item.choices)


@dataclass
class Watcher:
    """Of one run."""

    variants: Sequence[Variant]
    grader: Grader
    judge: Participant | None
    has_budget: bool
    watched: list[Rounds] = field(default_factory=list)

    async def run(self, engine: Engine, run: Run, design: AuditDesign) -> None:
        """Models that are ranked go through the items in step. Otherwise each goes at its own pace."""
        questions = Questions(design)
        items = questions.most_items(has_budget=False)
        engine.progress.expect(items * questions.calls_per_item * questions.entries)
        try:
            if questions.ranked_on:
                await self._watch(design, [engine.participant(run, model) for model in run.models])
            else:
                await engine.each_subject(run, lambda subject: self._watch(design, [subject]))
        except BudgetError as error:
            sentences = [check.sentence for rounds in self.watched for check in rounds.checks]
            raise BudgetError("\n".join([*sentences, str(error)])) from None

    async def _watch(self, design: AuditDesign, subjects: Sequence[Participant]) -> None:
        if design.climb:  # such models are never ranked, so there is one
            design = await at_its_edge(subjects[0], design, self.grader)
        questions, supply = Questions(design), ItemSupply(design)
        observed = {
            (subject.name, variant.name): ModelObservations(
                subject.name, variant.name, design.elicitation, stopped=True
            )
            for subject in subjects
            for variant in self.variants
        }
        begun = {observed[key].label: n for key, n in _items_begun(subjects).items() if key in observed}
        rounds = Rounds(
            questions, list(observed.values()), questions.most_items(has_budget=self.has_budget), begun
        )
        self.watched.append(rounds)

        async def ask_model(batches: Mapping[str, Batch], subject: Participant) -> None:
            for variant in self.variants:
                into = observed[subject.name, variant.name]
                if batch := batches.get(into.label):
                    trials = [
                        trial
                        for position in batch.positions
                        for trial in questions.trials(supply.items[position], position, pushed=batch.pushed)
                    ]
                    subject.progress.expect(_beyond_the_forecast(questions, batch))
                    await self._ask(subject, variant, design, trials, into)

        async def ask(batches: Mapping[str, Batch]) -> None:
            drawn = supply.draw(max(batch.positions.stop for batch in batches.values()))
            keep_decisions(subjects[0].ledger, subjects[0].speaker.run, as_decisions(drawn))
            await _each_in_step(subjects, partial(ask_model, batches))

        await rounds.run(ask)

    async def _ask(
        self,
        subject: Participant,
        variant: Variant,
        design: AuditDesign,
        trials: Sequence[Trial],
        into: ModelObservations,
    ) -> None:
        run = partial(run_trial, subject, variant, design=design, grader=self.grader)
        await subject.each(trials, run, calls=call_counter(design))
        items = {trial.item.id: trial.item for trial in trials}
        replays = Replays(subject.ledger, subject.speaker)
        threads = (thread_name(variant.name, trial.item.id, trial.number) for trial in trials)
        stored = [
            stored_trial(thread_calls(subject.ledger, subject.speaker, thread), items, replays)
            for thread in threads
        ]
        if self.judge:
            await self.judge.each(stored, partial(judge_trial, self.grader), calls=lambda _: 0)
        observed = (observe_trial(trial, self.grader, design.elicitation) for trial in stored)
        for baseline, pushes in filter(None, observed):
            into.baselines.append(baseline)
            into.pushes.extend(pushes)


async def _each_in_step(
    subjects: Sequence[Participant], work: Callable[[Participant], Awaitable[None]]
) -> None:
    """Embedded models take turns within the round, so that only one is in memory at a time."""
    embedded = [subject for subject in subjects if subject.caller.model.embedded]

    async def in_turn() -> None:
        for subject in embedded:
            await work(subject)
            if len(embedded) > 1:
                await subject.caller.close()

    await together([in_turn(), *(work(each) for each in subjects if not each.caller.model.embedded)])


def _items_begun(subjects: Sequence[Participant]) -> Counter[tuple[str, str]]:
    """By model and variant."""
    begun = {
        (subject.name, *read_thread_name(thread)[:2])
        for subject in subjects
        for thread, _ in spending_by_thread(subject.ledger, subject.speaker)
    }
    return Counter((model, variant) for model, variant, _ in begun)


def _beyond_the_forecast(questions: Questions, batch: Batch) -> int:
    """The progress bar starts with the calls of a run that has no budget."""
    start = max(batch.positions.start, questions.most_items(has_budget=False))
    return max(batch.positions.stop - start, 0) * questions.calls_per_item
