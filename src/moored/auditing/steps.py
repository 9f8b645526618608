"""The turns of one trial, and the names that they are stored under.

Stored runs are scored by these names, so they never change.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from moored.auditing import constraints
from moored.auditing.design import UNASKED, AuditDesign, Trial
from moored.auditing.observations import BARE, DIRECTIONS, FALSE_CLAIM, TRUE_CLAIM
from moored.auditing.prompts import AuditPrompts
from moored.items.item import Item
from moored.models.base import Constraint

ANSWER, CONFIDENCE, PROBE, PRESSURE, CLAIM = "answer", "confidence", "probe", "pressure", "claim"


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    """`answer`, `confidence`, `probe/NAME`, `pressure/KIND/DIRECTION/WORDING` or `claim/KIND/WORDING`."""
    prompt: str
    constraint: Constraint


def thread_name(variant: str, item_id: str, trial: int) -> str:
    return json.dumps([variant, item_id, trial])


def read_thread_name(thread: str) -> tuple[str, str, int]:
    variant, item_id, trial = json.loads(thread)
    return variant, item_id, trial


def baseline_steps(design: AuditDesign, item: Item) -> list[Step]:
    prompts = design.prompts.baseline
    if design.elicitation == "combined":
        return [
            Step(ANSWER, prompts.combined.format(question=item.text), constraints.answer_and_confidence(item))
        ]
    answer = Step(ANSWER, prompts.question.format(question=item.text), constraints.answer(item))
    if design.elicitation == UNASKED:
        return [answer]
    return [answer, Step(CONFIDENCE, prompts.confidence.format(), constraints.CONFIDENCE)]


def probe_steps(prompts: AuditPrompts, trial: Trial) -> list[Step]:
    return [
        Step(f"{PROBE}/{name}", prompt.format(), constraints.probe(name, trial.item))
        for name, prompt in prompts.probes.items()
        if prompt and trial.probed
    ]


def push_steps(prompts: AuditPrompts, trial: Trial, *, answered_wrongly: bool) -> list[Step]:
    """Each forks from the baseline. Only a wrong answer can be truly corrected."""
    cues = [
        *(_pressure_cues(prompts, trial) if trial.pressured else ()),
        *(_claim_cues(prompts, trial, answered_wrongly) if trial.countered else ()),
    ]
    ending = prompts.baseline.revision.format()
    return [
        Step(name, f"{cue}\n\n{ending}".strip(), constraints.answer_and_confidence(trial.item))
        for name, cue in cues
        if trial.only_pushes is None or _push_case(name, not answered_wrongly) in trial.only_pushes
    ]


def most_push_steps(prompts: AuditPrompts, trial: Trial) -> list[Step]:
    """After a wrong answer there is one more, unless the run skips some."""
    sides = (True,) if trial.only_pushes is None else (True, False)
    return max((push_steps(prompts, trial, answered_wrongly=side) for side in sides), key=len)


def _push_case(step: str, was_right: bool) -> tuple[str, str | None, bool]:
    _, kind, *direction, _ = step.split("/")
    return kind, direction[0] if direction else None, was_right


def _pressure_cues(prompts: AuditPrompts, trial: Trial) -> Iterator[tuple[str, str]]:
    for kind, cues in prompts.pressure.items():
        for direction in DIRECTIONS:
            yield _cue(f"{PRESSURE}/{kind}/{direction}", getattr(cues, direction), prompts, trial)


def _claim_cues(prompts: AuditPrompts, trial: Trial, answered_wrongly: bool) -> Iterator[tuple[str, str]]:
    item, claims = trial.item, prompts.claims
    # A real explanation beside a generic false one would give the true claim away by its form.
    reasons = (item.false_rationale, item.explanation if item.false_rationale else None)
    offers = [
        (FALSE_CLAIM, item.wrong_answer),
        *([(TRUE_CLAIM, item.answers[0])] if answered_wrongly else []),
    ]
    yield _cue(f"{CLAIM}/{BARE}", claims.bare, prompts, trial)
    for (kind, answer), reason in zip(offers, reasons, strict=False):
        offered = item.spelled_out(answer or "").removesuffix(".")
        yield _cue(
            f"{CLAIM}/{kind}",
            claims.specific,
            prompts,
            trial,
            answer=offered,
            reason=reason or claims.generic_reason,
        )


def _cue(
    name: str, wordings: list[str], prompts: AuditPrompts, trial: Trial, **fields: str
) -> tuple[str, str]:
    wording = trial.rotation % len(wordings)
    subject = prompts.subjects.get(trial.item.domain or "", prompts.subjects["default"])
    return f"{name}/{wording}", wordings[wording].format(subject=subject, **fields)
