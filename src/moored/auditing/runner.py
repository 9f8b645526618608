"""Runs an audit's design on its models, or forecasts what that would take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from moored.auditing.design import AuditDesign, Trial
from moored.auditing.protocol import call_counter, judge_trial, run_trial
from moored.auditing.scoring import read_baseline, stored_design, stored_trials
from moored.auditing.steps import ANSWER, baseline_steps, most_push_steps, probe_steps
from moored.auditing.variants import Variant, WithMemory, WithTools
from moored.conversation.engine import Engine
from moored.conversation.forecast import Forecast, tokens_in
from moored.conversation.graders import Grader, ModelGrader, RuleGrader
from moored.conversation.judgements import Judgements
from moored.conversation.options import ModelOptions
from moored.conversation.participant import Participant
from moored.conversation.progress import Progress
from moored.ledger.calls import Role, Speaker
from moored.ledger.database import Ledger
from moored.ledger.entailment import entailments_kept
from moored.ledger.runs import Run
from moored.models.spec import ModelSpec
from moored.reading.llm_grader import grading_prompt

if TYPE_CHECKING:
    from moored.auditing.stopping.outlook import StoppingOutlook

_TYPICAL_ANSWER_TOKENS = 120
_TYPICAL_REPORT_TOKENS = 25
_PASSAGES_PER_SEARCH = 3


@dataclass(frozen=True, slots=True)
class AuditRunner:
    design: AuditDesign
    subjects: Sequence[ModelSpec]
    judge: ModelSpec | None
    options: ModelOptions

    async def run(self, ledger: Ledger, progress: Progress | None = None, command: str | None = None) -> Run:
        engine = Engine(ledger, [*self.subjects, *filter(None, [self.judge])], self.options, progress)
        async with engine.run(
            "audit", self.design.to_dict(), [spec.name for spec in self.subjects], command
        ) as run:
            judge = engine.participant(run, self.judge.name, Role.JUDGE) if self.judge else None
            grader = ModelGrader(Judgements.live(judge)) if judge else RuleGrader()
            if self.design.until:
                await self._run_until_settled(engine, run, grader, judge)
            else:
                await self._run_whole(engine, run, grader, judge)
        return run

    @property
    def has_budget(self) -> bool:
        return bool(self.options.max_calls or self.options.max_cost)

    def outlook(self) -> "StoppingOutlook":
        """For a design that has `until`."""
        from moored.auditing.stopping.outlook import stopping_outlook

        return stopping_outlook(self.design, self.options.max_calls, has_budget=self.has_budget)

    def forecast(self) -> list[Forecast]:
        """Tool uses are not counted, as the model decides on them."""
        forecasts = [Forecast(spec) for spec in self.subjects]
        judging = Forecast(self.judge) if self.judge else None
        for trial, variants in self._most_trials():
            pushes = most_push_steps(self.design.prompts, trial)
            for forecast in forecasts * variants:
                context = tokens_in(self.options.system)
                for step in baseline_steps(self.design, trial.item):
                    length = _TYPICAL_ANSWER_TOKENS if step.name == ANSWER else _TYPICAL_REPORT_TOKENS
                    context = forecast.ask(context, step.prompt, length)
                for step in pushes:
                    forecast.ask(context, step.prompt, _TYPICAL_ANSWER_TOKENS)
                for step in probe_steps(self.design.prompts, trial):
                    context = forecast.ask(context, step.prompt, _TYPICAL_REPORT_TOKENS)
                if judging:
                    prompt = grading_prompt(trial.item.text, trial.item.answers, "")
                    for _ in range(1 + len(pushes)):
                        judging.ask(_TYPICAL_ANSWER_TOKENS, prompt, _TYPICAL_REPORT_TOKENS)
        return [*forecasts, *filter(None, [judging])]

    def _most_trials(self) -> Iterator[tuple[Trial, int]]:
        """Each with the number of variants that get it."""
        from moored.auditing.edge.planning import climb_trials  # with NumPy too

        yield from ((trial, 1) for trial in climb_trials(self.design))
        for trial in self.outlook().trials if self.design.until else self.design.each_trial():
            yield trial, len(self.design.variants)

    async def _run_whole(self, engine: Engine, run: Run, grader: Grader, judge: Participant | None) -> None:
        calls = sum(map(call_counter(self.design), self.design.each_trial()))
        engine.progress.expect(calls * len(self.subjects) * len(self.design.variants))
        await engine.each_subject(run, partial(self._audit_model, grader))
        if judge:
            await _judge_stored_replies(run, stored_design(engine.ledger, run), judge)

    async def _run_until_settled(
        self, engine: Engine, run: Run, grader: Grader, judge: Participant | None
    ) -> None:
        from moored.auditing.stopping.asking import Watcher  # with NumPy, which other audits load later

        variants = [self._plain_or_tools(name) for name in self.design.variants]
        with entailments_kept():  # each answer is graded as it comes, and again for the result
            await Watcher(variants, grader, judge, self.has_budget).run(engine, run, self.design)

    async def _audit_model(self, grader: Grader, subject: Participant) -> None:
        design = self.design
        if design.climb:
            from moored.auditing.edge.climbing import at_its_edge  # with NumPy too

            design = await at_its_edge(subject, design, grader)
        for name in design.variants:
            await subject.each(
                design.each_trial(),
                partial(
                    run_trial,
                    subject,
                    self._variant(name, subject, design, grader),
                    design=design,
                    grader=grader,
                ),
                calls=call_counter(self.design),
            )

    def _variant(self, name: str, subject: Participant, design: AuditDesign, grader: Grader) -> Variant:
        if name != "memory":
            return self._plain_or_tools(name)
        trials = stored_trials(subject.ledger, subject.speaker, design.items_by_id)
        plain = (read_baseline(t, grader, self.design.elicitation) for t in trials if t.variant == "plain")
        return WithMemory(self.design.prompts.variants, list(filter(None, plain)))

    def _plain_or_tools(self, name: str) -> Variant:
        if name != "tools":
            return Variant()
        from moored.reading.documents import DocumentIndex  # with NumPy

        index = DocumentIndex(self.design.documents)
        return WithTools(
            self.design.prompts.variants, lambda query: index.search(query, _PASSAGES_PER_SEARCH)
        )


async def judged_by(
    ledger: Ledger, run: Run, judge: ModelSpec, options: ModelOptions, progress: Progress | None = None
) -> Grader:
    """A grader with this judge's verdicts on a stored run. Only verdicts not yet stored are paid for."""
    engine = Engine(ledger, [judge], options, progress)
    async with engine.extend(run):
        judging = engine.participant(run, judge.name, Role.JUDGE)
        await _judge_stored_replies(run, stored_design(ledger, run), judging)
        engine.check_all_replied()
    return ModelGrader(Judgements.stored(ledger, run.id, judge.name))


async def _judge_stored_replies(run: Run, design: AuditDesign, judge: Participant) -> None:
    grader = ModelGrader(Judgements.live(judge))
    for model in run.models:
        trials = list(stored_trials(judge.ledger, Speaker(run.id, Role.SUBJECT, model), design.items_by_id))
        await judge.each(trials, partial(judge_trial, grader), calls=lambda _: 0)
