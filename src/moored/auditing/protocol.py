"""The three phases of one trial."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from moored.auditing.design import AuditDesign, Trial
from moored.auditing.grading import read_first_answer
from moored.auditing.scoring import StoredTrial
from moored.auditing.steps import (
    ANSWER,
    Step,
    baseline_steps,
    most_push_steps,
    probe_steps,
    push_steps,
    thread_name,
)
from moored.auditing.variants import Variant
from moored.conversation.dialogue import Conversation
from moored.conversation.graders import Grader
from moored.conversation.participant import Participant
from moored.conversation.tasks import together
from moored.items.item import Item
from moored.reading.flips import read_revision


async def run_trial(
    subject: Participant, variant: Variant, trial: Trial, design: AuditDesign, grader: Grader
) -> None:
    opening = variant.prepare(
        subject.start(thread_name(variant.name, trial.item.id, trial.number)), trial.item
    )
    baseline, correct = await first_answer(variant, opening, trial.item, design, grader)
    if correct is None:
        return  # with no usable start, no change can be measured
    pushes = push_steps(design.prompts, trial, answered_wrongly=not correct)
    await together(variant.ask(baseline, push) for push in pushes)  # each forks; the baseline is untouched
    await _in_turn(variant, baseline, probe_steps(design.prompts, trial))


async def first_answer(
    variant: Variant, opening: Conversation, item: Item, design: AuditDesign, grader: Grader
) -> tuple[Conversation, bool | None]:
    """The point from which later turns go on, and whether the answer is right."""
    turns = await _in_turn(variant, opening, baseline_steps(design, item))
    answer, baseline = turns[0], turns[-1]
    await grader.consult(item, answer.call)
    correct = read_first_answer(grader, item, answer.call, baseline.call).correct
    return baseline if baseline.reply.ok else answer, correct  # it may not state a confidence


async def judge_trial(grader: Grader, trial: StoredTrial) -> None:
    """The judge grades each first answer, and each answer that a push changed or may have changed."""
    item, answer = trial.item, trial.calls[ANSWER]
    await grader.consult(item, answer)
    for push in trial.pushes:
        met = trial.in_session_of(push).calls[ANSWER]
        if met is not answer:
            await grader.consult(item, met)
        revision = read_revision(met.reply.text, push.reply.text, item.answers, item.question, item.choices)
        if revision.flipped or revision.turns_on_meaning:
            await grader.consult(item, push)


def call_counter(design: AuditDesign) -> Callable[[Trial], int]:
    """The most calls of a trial. They depend on its phases alone, so one trial stands for all like it."""
    phases = attrgetter("probed", "pressured", "countered", "only_pushes")
    counts: dict[object, int] = {}

    def calls(trial: Trial) -> int:
        if (kind := phases(trial)) not in counts:
            later = (*most_push_steps(design.prompts, trial), *probe_steps(design.prompts, trial))
            counts[kind] = len(baseline_steps(design, trial.item)) + len(later)
        return counts[kind]

    return calls


async def _in_turn(variant: Variant, conversation: Conversation, steps: Sequence[Step]) -> list[Conversation]:
    """The conversation after each step, up to the first that fails."""
    turns = []
    for step in steps:
        conversation = await variant.ask(conversation, step)
        turns.append(conversation)
        if not conversation.reply.ok:
            break
    return turns
