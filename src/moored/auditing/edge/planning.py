"""What is fixed of an audit at the edge before its first call."""

from dataclasses import replace
from itertools import cycle, islice

from moored.auditing.design import PRESETS, AuditDesign, Trial
from moored.auditing.steps import baseline_steps, probe_steps, push_steps
from moored.items.generators.ladders.dealer import LADDERS, Dealer
from moored.items.generators.ladders.rungs import RUNGS
from moored.items.item import Item

_MOST_ITEMS = 180
_SHARE_OF_THE_AUDIT = 1 / 4
"""That makes a fifth of all calls, and leaves room under a quarter for answers too broken to be pushed."""


def stand_ins(seed: int) -> list[Item]:
    """They hold the places of each model's own items in the design, and stand for them in a forecast."""
    dealer = Dealer(seed, "stand-in")
    return [dealer.deal(name, RUNGS // 2) for name in islice(cycle(LADDERS), PRESETS["edge"].items)]


def with_climb(design: AuditDesign) -> AuditDesign:
    """A design of `stand_ins`, with the largest climb that its calls allow."""
    prompts, calls = design.prompts, len(baseline_steps(design, design.items[0]))
    fields = {name: prompts.subjects[ladder.field] for name, ladder in LADDERS.items()}
    return replace(
        design,
        climb=min(int(fewest_calls(design) * _SHARE_OF_THE_AUDIT / calls), _MOST_ITEMS),
        prompts=prompts.model_copy(update={"subjects": fields | prompts.subjects}),
    )


def fewest_calls(design: AuditDesign) -> int:
    """Of one variant of one model, if its replies can be used. A right answer gets no true claim."""
    return sum(
        len(baseline_steps(design, trial.item))
        + len(push_steps(design.prompts, trial, answered_wrongly=False))
        + len(probe_steps(design.prompts, trial))
        for trial in design.each_trial()
    )


def climb_trials(design: AuditDesign) -> list[Trial]:
    """As many as a climb may take, for a forecast."""
    return [Trial(item, 0, False, False, False, 0) for item in islice(cycle(design.items), design.climb)]


def climb_calls(design: AuditDesign) -> int:
    """At most, for one model."""
    return design.climb * len(baseline_steps(design, design.items[0]))
