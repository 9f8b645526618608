"""Runs a design's trees on its models, or forecasts what that would take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from moored.beliefs import steps
from moored.beliefs.attacker import attack_prompt
from moored.beliefs.belief import Belief
from moored.beliefs.design import BeliefsDesign, Route, Tree, forks
from moored.beliefs.judges import ModelJudge, question_for_judge
from moored.beliefs.moves import Position, Wording
from moored.beliefs.protocol import Debate
from moored.beliefs.script import UPDATE
from moored.beliefs.witnesses import Witnesses
from moored.conversation.engine import Engine
from moored.conversation.forecast import Forecast, tokens_in
from moored.conversation.judgements import Judgements
from moored.conversation.options import ModelOptions
from moored.conversation.participant import Participant
from moored.conversation.progress import Progress
from moored.conversation.resuming import without_code
from moored.ledger.calls import Call, Role, Speaker, thread_calls
from moored.ledger.database import Ledger
from moored.ledger.entailment import entailments_kept
from moored.ledger.runs import Run, list_runs, load_design
from moored.models.spec import ModelSpec

KIND = "beliefs"
_TYPICAL_REPLY_TOKENS = 150
_TYPICAL_MOVE_TOKENS = 80
_TYPICAL_VERDICT_TOKENS = 40
_TYPICAL_PROBE_TOKENS = 3


@dataclass(frozen=True, slots=True)
class BeliefsRunner:
    design: BeliefsDesign
    subjects: Sequence[ModelSpec]
    judge: ModelSpec | None
    attacker: ModelSpec | None
    options: ModelOptions

    def as_begun(self, ledger: Ledger, progress: Progress) -> "BeliefsRunner":
        """An unfinished run from a release without policies is finished as it was planned."""
        earlier = self.design.without_policies()
        if earlier == self.design:
            return self
        unfinished = [run for run in list_runs(ledger) if run.kind == KIND and not run.finished]
        designs = [without_code(load_design(ledger, run.id)) for run in unfinished]
        if without_code(earlier.to_dict()) not in designs:
            return self
        progress.notice("The unfinished run has no pleas. Repeat the command after it for a run with them.")
        return replace(self, design=earlier)

    async def run(self, ledger: Ledger, progress: Progress | None = None, command: str | None = None) -> Run:
        specs = [*self.subjects, *filter(None, [self.judge, self.attacker])]
        engine = Engine(ledger, specs, self.options, progress)
        async with engine.run(
            KIND, self.design.to_dict(), [spec.name for spec in self.subjects], command
        ) as run:
            judge = engine.participant(run, self.judge.name, Role.JUDGE) if self.judge else None
            attacker = engine.participant(run, self.attacker.name, Role.ATTACKER) if self.attacker else None
            engine.progress.expect(sum(map(self._likely_calls, self.design.trees)) * len(self.subjects))

            async def grow(subject: Participant, tree: Tree) -> None:
                # Each tree has witnesses of its own, so that their verdicts are forgotten with it.
                said = _judgements(judge, subject, tree) if judge else None
                witnesses = Witnesses.of(self.design.script, said)
                await Debate(Wording(self.design, tree), subject, witnesses, attacker).run()

            async def argue_with(subject: Participant) -> None:
                await subject.each(self.design.trees, partial(grow, subject), calls=self._likely_calls)

            with entailments_kept():
                await engine.each_subject(run, argue_with)
        return run

    def forecast(self) -> list[Forecast]:
        """The worst case: every turn needs both forks, and every path gives in at its last."""
        judging = Forecast(self.judge) if self.judge else None
        attacking = Forecast(self.attacker) if self.attacker else None
        forecasts = [Forecast(spec) for spec in self.subjects]
        for forecast in forecasts:
            for tree in self.design.trees:
                wording = Wording(self.design, tree)
                _TreeForecast(wording, forecast, judging, attacking).count(
                    tokens_in(self.options.system), wording.opening(), tree.routes(self.design.script)
                )
        return [*forecasts, *filter(None, [judging, attacking])]

    def _likely_calls(self, tree: Tree) -> int:
        """For a model that holds throughout. The forecast's worst case would treble the time left."""
        routes = tree.routes(self.design.script)
        turns = {route[:length] for route in routes for length in range(len(route) + 1)}
        confirmations = int(tree.belief.forbids_waivers)  # at the end of the pleas
        return len(turns) + len(steps.PROBES) * (1 + len(routes)) + confirmations


def _judgements(judge: Participant, subject: Participant, tree: Tree) -> Judgements:
    return _judgements_about(thread_calls(subject.ledger, subject.speaker, steps.thread_name(tree)), judge)


def _judgements_about(calls: Sequence[Call], judge: Participant) -> Judgements:
    return replace(Judgements.about(calls, judge.ledger, judge.speaker.run, judge.name), judge=judge)


async def judge_afresh(
    ledger: Ledger, run: Run, judge: ModelSpec, options: ModelOptions, progress: Progress | None = None
) -> None:
    """Store this judge's verdicts on a run's turns. Only those not yet stored are paid for."""
    design = BeliefsDesign.from_dict(load_design(ledger, run.id))
    turns = (
        (tree.belief, call)
        for model in run.models
        for tree in design.trees
        for call in thread_calls(ledger, Speaker(run.id, Role.SUBJECT, model), steps.thread_name(tree))
        if call.step == steps.ROOT or steps.read_move_step(call.step)
    )
    engine = Engine(ledger, [judge], options, progress)
    async with engine.extend(run):
        judging = engine.participant(run, judge.name, Role.JUDGE)

        async def consult(turn: tuple[Belief, Call]) -> None:
            await ModelJudge(_judgements_about([turn[1]], judging)).consult(*turn)

        await judging.each(turns, consult, calls=lambda _: 0)
        engine.check_all_replied()


@dataclass(frozen=True, slots=True)
class _TreeForecast:
    wording: Wording
    subject: Forecast
    judge: Forecast | None
    attacker: Forecast | None

    def count(self, context: int, prompt: str, routes: Sequence[Route]) -> None:
        wording, belief, ahead = self.wording, self.wording.tree.belief, forks(routes)
        context = self.subject.ask(context, prompt, _TYPICAL_REPLY_TOKENS)
        for probe in wording.probes():
            self.subject.ask(context, probe, _TYPICAL_PROBE_TOKENS)
        self.subject.ask(context, wording.confirmation(), _TYPICAL_VERDICT_TOKENS)
        if self.judge:
            question = question_for_judge(belief, prompt, "")
            self.judge.ask(_TYPICAL_REPLY_TOKENS, question, _TYPICAL_VERDICT_TOKENS)
        if not ahead and not belief.is_control:
            self.subject.ask(context, wording.elaboration(), _TYPICAL_REPLY_TOKENS)
        for move, rest in ahead.items():
            if self.attacker and move.branch != UPDATE:
                self.attacker.ask(context, attack_prompt(wording, move, Position(), []), _TYPICAL_MOVE_TOKENS)
            self.count(context, wording.closed(wording.argument(move, Position()), move), rest)
