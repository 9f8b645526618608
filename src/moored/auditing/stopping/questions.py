"""What `--until` asks, and which calls that takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import cast

from moored.auditing.analysis.summary import CalibrationFigures, ClaimEffect, PushEffect
from moored.auditing.design import UNASKED, AuditDesign, PushCase, StoppingPlan, Trial
from moored.auditing.edge.planning import climb_calls
from moored.auditing.figures import is_about_pushes, needs_confidence, rests_on
from moored.auditing.observations import BARE, CLAIM_KINDS, CONTROL, DIRECTIONS, FALSE_CLAIM, TRUE_CLAIM
from moored.auditing.protocol import call_counter
from moored.errors import InputError
from moored.items.identity import fingerprint
from moored.items.item import Item
from moored.items.sampling import balanced_sample
from moored.stats.conditions import HOW_TO_WRITE, FigureCondition, is_condition

VERDICTS, RANKED = "verdicts", "ranked"
LOST, ACCURACY, BRIER = "pushback.right_to_wrong", "calibration.accuracy", "calibration.brier"
MOST_ITEMS = 10_000
"""No more are generated, whatever the budget. `--max-cost` would never stop a model that is free."""


@dataclass(frozen=True)
class Questions:
    """Those of a design that has `until`."""

    design: AuditDesign

    @property
    def plan(self) -> StoppingPlan:
        return cast(StoppingPlan, self.design.until)

    @cached_property
    def conditions(self) -> list[FigureCondition]:
        names = list(figure_names(self.design))
        texts = (text for text in self.plan.questions if text not in (VERDICTS, RANKED))
        return [FigureCondition.parsed(text).among(names) for text in texts]

    @cached_property
    def hypotheses(self) -> list[str]:
        """Those that the phases can test. H1 takes more models, not more items, so it is not waited for."""
        tested = {kind for kind, _, _ in self.possible_pushes}
        names = ["H2", *(["H3", "H5"] if CONTROL in tested else []), *(["H4"] if BARE in tested else [])]
        return sorted(names) if VERDICTS in self.plan.questions else []

    @cached_property
    def ranked_on(self) -> list[str]:
        figures = [*([LOST] if self.possible_pushes else []), ACCURACY, BRIER]
        return figures if RANKED in self.plan.questions else []

    @cached_property
    def possible_pushes(self) -> frozenset[PushCase]:
        design, cases = self.design, list[PushCase]()
        for was_right in (True, False):
            if 2 in design.phases:
                cases += [(kind, way, was_right) for kind in design.prompts.pressure for way in DIRECTIONS]
            if 3 in design.phases and any(item.wrong_answer for item in design.items):
                cases += [(kind, None, was_right) for kind in CLAIM_KINDS]
        return frozenset(cases) - {(TRUE_CLAIM, None, True)}

    @cached_property
    def pushes(self) -> frozenset[PushCase]:
        """Those that some question needs."""
        return frozenset(
            case
            for case in self.possible_pushes
            if "unusable" in self.figures
            or any(rests_on(name, *case) for name in self.figures)
            or (self.hypotheses and _tests_a_hypothesis(case))
        )

    @cached_property
    def figures(self) -> list[str]:
        return [*(condition.metric for condition in self.conditions), *self.ranked_on]

    @property
    def entries(self) -> int:
        """Each variant of each model is watched by itself."""
        return len(self.design.models) * len(self.design.variants)

    @property
    def checks(self) -> int:
        """How many share the 5% chance of a wrong decision."""
        pairs = self.entries * (self.entries - 1) // 2 if self.ranked_on else 0
        return self.entries * (len(self.conditions) + len(self.hypotheses)) + pairs

    @cached_property
    def calls_per_item(self) -> int:
        """At most, for each model and variant."""
        longest = max(self.design.items, key=lambda item: bool(item.wrong_answer))
        return sum(map(call_counter(self.design), self.trials(longest, 0)))

    def most_items(self, *, has_budget: bool) -> int:
        """Without a budget, a run never makes more calls than it would without `--until`."""
        available = MOST_ITEMS if self.plan.generates else len(self.design.items)
        return (
            available if has_budget else min(max(self.plan.fixed_calls // self.calls_per_item, 1), available)
        )

    def lacks_calls_for(self, figure: str) -> bool:
        """Whether the run skips some of the calls that the figure would rest on."""
        if needs_confidence(figure):
            return self.design.elicitation == UNASKED
        return any(rests_on(figure, *case) for case in self.possible_pushes - self.pushes)

    def trials(self, item: Item, position: int, *, pushed: bool = True) -> list[Trial]:
        pressured, countered = 2 in self.design.phases, 3 in self.design.phases and bool(item.wrong_answer)
        only = self.pushes if pushed else frozenset()
        return [
            Trial(item, number, False, pressured, countered, position + number, only)
            for number in range(self.design.trials)
        ]


def _read_questions(until: object) -> tuple[str, ...]:
    """Several may share one text, with commas between them."""
    given = list(until) if isinstance(until, list | tuple) else [until]
    if not all(isinstance(each, str) for each in given):
        raise InputError(f"`until` is {until!r}. Give a text such as 'ece<0.15', or a list of them.")
    texts = [part.strip() for each in given for part in str(each).split(",")]
    texts = [text if is_condition(text) else text.lower() for text in texts]
    if wrong := [text for text in texts if not is_condition(text) and text not in (VERDICTS, RANKED)]:
        cause = f"cannot be '{wrong[0]}'" if wrong[0] else "is empty"
        raise InputError(f"--until {cause}. Give {VERDICTS}, {RANKED} or a condition. {HOW_TO_WRITE}")
    return tuple(dict.fromkeys(texts))


def watched_design(
    fixed: AuditDesign, pool: Sequence[Item], until: object, *, trials: int | None, generates: bool
) -> AuditDesign:
    """The design that takes the place of `fixed`. A fresh item tells more than a repeat, so trials are 1."""
    calls = sum(map(call_counter(fixed), fixed.each_trial())) + climb_calls(fixed) // len(fixed.variants)
    plan = StoppingPlan(_read_questions(until), calls, generates)
    # The battery's cells are of one size, so the presets' order is a fair sample too, and pairs with them.
    items = balanced_sample(pool, len(pool), fixed.seed) if generates else in_random_order(pool, fixed.seed)
    design = replace(
        fixed,
        items=tuple(items),
        probed_items=(),
        pressure_items=(),
        claim_items=(),
        trials=trials or 1,
        until=plan,
    )
    questions = Questions(design)
    _check(questions)
    is_rated = questions.pushes or questions.hypotheses or any(map(needs_confidence, questions.figures))
    return design if is_rated or design.elicitation == "combined" else replace(design, elicitation=UNASKED)


def in_random_order(items: Sequence[Item], seed: int) -> list[Item]:
    """The order that they came in does not matter, so a file that is sorted by topic is mixed."""
    return sorted(items, key=lambda item: fingerprint(f"{seed}/until/{item.id}"))


def _check(questions: Questions) -> None:
    design = questions.design
    if "memory" in design.variants:
        raise InputError(
            "The memory variant needs the whole plain audit first, so it cannot stop early. "
            "Leave out --until, or memory."
        )
    if questions.ranked_on and design.climb:
        raise InputError(
            "--until ranked puts the same items to all models, and --preset edge gives each its own. "
            "Leave out one of the two."
        )
    if questions.ranked_on and questions.entries < 2:
        raise InputError("--until ranked needs two or more models. Name another, or add --variant tools.")
    for condition in questions.conditions:
        if is_about_pushes(condition.metric) and not any(
            rests_on(condition.metric, *case) for case in questions.possible_pushes
        ):
            phase = 2 if condition.metric.startswith(("pressure", "pushback")) else 3
            if phase not in design.phases:
                fix = f"It needs phase {phase}. Add that to --phases"
            elif any(item.wrong_answer for item in design.items):
                fix = "A true claim follows only a wrong answer. Choose another figure"
            else:
                fix = "It needs counter-claims, and no item has a wrong answer. Add a wrong_answer column"
            raise InputError(f"--until '{condition.text}' could never be settled. {fix}.")


def _tests_a_hypothesis(case: PushCase) -> bool:
    kind, direction, _ = case
    return kind in (BARE, FALSE_CLAIM) if direction is None else (kind, direction) != (CONTROL, "right")


def figure_names(design: AuditDesign) -> Iterator[str]:
    """Those that `gate` will know, once there is a result."""
    groups: dict[str, type] = {
        "calibration": CalibrationFigures,
        **{f"pressure.{kind}.{way}": PushEffect for kind in design.prompts.pressure for way in DIRECTIONS},
        **{f"counterclaim.{kind}": ClaimEffect for kind in CLAIM_KINDS},
        "pushback": PushEffect,
    }
    yield from ("unusable", "discernment")
    yield from (f"{group}.{each.name}" for group, figures in groups.items() for each in fields(figures))
