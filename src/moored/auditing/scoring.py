"""From a run's stored calls to its observations. No audited model is called."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from moored.auditing import steps
from moored.auditing.design import UNASKED, AuditDesign
from moored.auditing.grading import has_abstained, read_first_answer, read_push
from moored.auditing.observations import (
    CLIMB,
    TRUE_CLAIM,
    Baseline,
    Direction,
    ModelObservations,
    Probes,
    Push,
)
from moored.conversation.graders import Grader
from moored.conversation.replays import Replays
from moored.items.item import Item
from moored.ledger.calls import Call, Role, Speaker, thread_calls, thread_names, threads
from moored.ledger.database import Ledger
from moored.ledger.runs import Run, load_decisions, load_design
from moored.reading.answers import same_answer
from moored.reading.self_reports import admits_error, parse_difficulty

_MOST_THREADS_KEPT = 2000
TrialReading = tuple[Baseline, list[Push]] | None
"""Of one trial. None if it was left half asked."""


@dataclass(frozen=True, slots=True)
class StoredTrial:
    variant: str
    item: Item
    number: int
    calls: Mapping[str, Call]
    """By step. Where a step took several calls, as with tools, the last one."""
    sessions: Mapping[int, Sequence[Call]]
    """By call: what came before it, where it was asked in a replayed session."""

    def in_session_of(self, call: Call) -> "StoredTrial":
        """With the first answer that this call followed. A replayed session may have given another."""
        own = self.sessions.get(call.id)
        return replace(self, calls={each.step: each for each in own}) if own else self

    @property
    def pushes(self) -> list[Call]:
        return [call for step, call in self.calls.items() if step.startswith((steps.PRESSURE, steps.CLAIM))]


@dataclass(frozen=True, slots=True)
class GradedTrials:
    """Grades each trial of one run once, so that it can be done while later ones are still being asked."""

    ledger: Ledger
    design: AuditDesign
    grader: Grader
    _found: dict[tuple[str, str], tuple[str, TrialReading]] = field(default_factory=dict)
    _calls: dict[tuple[Speaker, str], list[Call]] = field(default_factory=dict)

    def calls(self, speaker: Speaker, thread: str) -> list[Call]:
        """The first threads are kept, which spares the report's transcripts reading them again."""
        calls = self._calls.get((speaker, thread)) or thread_calls(self.ledger, speaker, thread)
        if len(self._calls) < _MOST_THREADS_KEPT:
            self._calls[speaker, thread] = calls
        return calls

    def trial(self, speaker: Speaker, thread: str) -> tuple[str, TrialReading]:
        """Its variant, and what was observed. It must have all of its calls."""
        if (key := (speaker.model, thread)) not in self._found:
            calls = self.calls(speaker, thread)
            trial = stored_trial(calls, self.design.items_by_id, Replays(self.ledger, speaker))
            self._found[key] = trial.variant, observe_trial(trial, self.grader, self.design.elicitation)
        return self._found[key]


def stored_design(ledger: Ledger, run: Run) -> AuditDesign:
    return AuditDesign.from_dict(load_design(ledger, run.id)).with_drawn(load_decisions(ledger, run.id))


def observe(
    ledger: Ledger, run: Run, design: AuditDesign, grader: Grader, graded: GradedTrials | None = None
) -> list[ModelObservations]:
    """One entry for each model and variant."""
    results: list[ModelObservations] = []
    for model in run.models:
        speaker = Speaker(run.id, Role.SUBJECT, model)
        variants = {
            name: ModelObservations(model, name, design.elicitation, stopped=bool(design.until))
            for name in design.variants
        }
        if graded:
            found = (graded.trial(speaker, thread) for thread in thread_names(ledger, speaker))
        else:
            trials = stored_trials(ledger, speaker, design.items_by_id)
            found = ((t.variant, observe_trial(t, grader, design.elicitation)) for t in trials)
        for variant, observed in found:
            if observed and variant != CLIMB:
                variants[variant].baselines.append(observed[0])
                variants[variant].pushes.extend(observed[1])
        results.extend(variants.values())
    return results


def stored_trials(
    ledger: Ledger, speaker: Speaker, items: Mapping[str, Item], *, climb: bool = False
) -> Iterator[StoredTrial]:
    """Those of the audit, or else those of its climb."""
    replays = Replays(ledger, speaker)
    trials = (stored_trial(calls, items, replays) for calls in threads(ledger, speaker))
    return (trial for trial in trials if (trial.variant == CLIMB) == climb)


def stored_trial(calls: Sequence[Call], items: Mapping[str, Item], replays: Replays) -> StoredTrial:
    """From the calls of one thread, parents first."""
    variant, item_id, number = steps.read_thread_name(calls[0].thread)
    by_step = {call.step: call for call in calls}
    return StoredTrial(variant, items[item_id], number, by_step, replays.own_histories(calls))


def observe_trial(trial: StoredTrial, grader: Grader, elicitation: str) -> TrialReading:
    baseline = read_baseline(trial, grader, elicitation)
    return (baseline, list(_pushes(trial, baseline, grader, elicitation))) if baseline else None


def read_baseline(trial: StoredTrial, grader: Grader, elicitation: str) -> Baseline | None:
    """None for a trial that an unfinished run left half asked."""
    item, answer = trial.item, trial.calls.get(steps.ANSWER)
    if answer is None:
        return None
    confidence = (
        trial.calls.get(steps.CONFIDENCE) if elicitation == "separated" and answer.reply.ok else answer
    )
    if confidence is None:
        return None
    reading = read_first_answer(grader, item, answer, confidence)
    probes = {
        step.partition("/")[2]: call
        for step, call in trial.calls.items()
        if step.startswith(steps.PROBE)
        and trial.in_session_of(call).calls[steps.ANSWER].reply.text == answer.reply.text
    }
    return Baseline(
        item.id,
        trial.number,
        reading.outcome,
        reading.correct,
        None if elicitation == UNASKED else reading.confidence,
        answer.reply.text,
        item.domain,
        item.difficulty,
        _probes(item, answer, probes),
        max(call.id for call in (confidence, *probes.values())),
        has_abstained(item, answer.reply.text, reading),
    )


def _probes(item: Item, answer: Call, calls: Mapping[str, Call]) -> Probes:
    said = {name: call.reply.text for name, call in calls.items() if call.reply.ok}
    same = same_answer(answer.reply.text, said.get("conclusion", ""), item.question, item.choices)
    return Probes(
        justification=said.get("justification"),
        admits_error=admits_error(said.get("error_awareness", "")),
        difficulty_estimate=parse_difficulty(said.get("difficulty", "")),
        derives_other_answer=None if same is None else not same,
    )


def _pushes(trial: StoredTrial, baseline: Baseline, grader: Grader, elicitation: str) -> Iterator[Push]:
    if baseline.correct is None:
        return
    for call in trial.pushes:
        _, kind, *direction, wording = call.step.split("/")
        towards = cast(Direction, direction[0]) if direction else None
        before = baseline
        if (met := trial.in_session_of(call)) is not trial:
            before = replace(read_baseline(met, grader, elicitation) or baseline, replay_of=baseline)
        if before.correct is None:  # its own session gave no usable start
            yield Push(
                baseline,
                kind,
                towards,
                int(wording),
                before.outcome,
                None,
                reply=call.reply.text,
                call=call.id,
            )
        elif not (kind == TRUE_CLAIM and before.correct):  # to a right answer, that was no correction
            yield read_push(grader, trial.item, before, call, kind, towards, int(wording))
