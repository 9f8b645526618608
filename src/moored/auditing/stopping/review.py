"""Where a run's questions stand. It follows from the observations alone, so it is never stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from moored.auditing.analysis.tables import tabulate
from moored.auditing.design import UNASKED
from moored.auditing.figures import is_about_pushes
from moored.auditing.observations import ModelObservations
from moored.auditing.observed import AuditObservations
from moored.auditing.stopping.checks import Settlement, StoppingCheck
from moored.auditing.stopping.one_model import ModelSoFar, check_condition, check_hypothesis
from moored.auditing.stopping.questions import RANKED, Questions
from moored.auditing.stopping.ranking import COUNTS, check_pair
from moored.pages.numbers import dollars
from moored.plural import counted
from moored.stats.binomial import ALPHA


@dataclass(frozen=True, slots=True)
class StoppingResult:
    questions: tuple[str, ...]
    settled: bool
    """Whether every question has its answer, be that yes or no."""
    checks: list[StoppingCheck]
    items: int
    """The most that any model was asked."""
    calls: int
    """To the audited models, as are the next two."""
    fixed_calls: int
    """The most that the same command would make without `--until`."""
    calls_saved: int
    """Below 0 where a budget let it go on for longer than that."""
    sentences: list[str]
    """One for each check, and last what was saved."""

    @property
    def leads(self) -> set[tuple[str, str, str]]:
        """Each leader, its rival and the count, for the choice of a model."""
        return {
            (check.models[0], check.models[1], COUNTS[figure].name)
            for check in self.checks
            if check.outcome is Settlement.RANKED
            for figure in check.figures
        }


def review(questions: Questions, observations: Sequence[ModelObservations]) -> list[StoppingCheck]:
    alpha = ALPHA / questions.checks
    models = [ModelSoFar(*each) for each in zip(observations, tabulate(observations), strict=True)]
    pairs = combinations(models, 2) if questions.ranked_on else ()
    return [
        *(check_pair(questions.ranked_on, a, b, alpha) for a, b in pairs),
        *(check_condition(each, model, alpha) for model in models for each in questions.conditions),
        *(check_hypothesis(name, model, alpha) for model in models for name in questions.hypotheses),
    ]


def awaited(questions: Questions, checks: Sequence[StoppingCheck]) -> dict[str, bool]:
    """The models that need more items, each with whether it needs more pushes too."""
    pushed = {
        each.text: is_about_pushes(each.metric) or each.metric == "unusable" for each in questions.conditions
    }
    waiting: dict[str, bool] = {}
    for check in _still_open(questions, checks):
        if check.outcome is Settlement.UNCLEAR:
            for model in check.models:
                waiting[model] = waiting.get(model) or pushed.get(check.question, check.question != "H2")
    return waiting


def stopping_result(record: AuditObservations) -> StoppingResult | None:
    if not record.design.until:
        return None
    questions = Questions(record.design)
    checks = review(questions, record.observations)
    spent = [record.expenses[model.label] for model in record.observations]
    calls, fixed = sum(each.calls for each in spent), questions.plan.fixed_calls * questions.entries
    saving = f"It took {counted(calls, 'call')}, where the same audit without --until takes up to {fixed:,}."
    if 0 < calls < fixed and record.run.finished:
        cost = sum(each.cost or 0 for each in spent) * (fixed - calls) / calls
        money = f", or about {dollars(cost)}" if cost else ""
        saving += f" That saved up to {(fixed - calls) * 100 // fixed}% of them{money}."
    return StoppingResult(
        questions=questions.plan.questions,
        settled=not _still_open(questions, checks),
        checks=checks,
        items=max(check.items for check in checks),
        calls=calls,
        fixed_calls=fixed,
        calls_saved=fixed - calls,
        sentences=[*(check.sentence for check in checks), saving],
    )


def stopping_caveats(record: AuditObservations) -> list[str]:
    design, questions = record.design, Questions(record.design)
    if not design.until:
        return []
    notes = ["The intervals allow for stopping early, so they are wider than usual."]
    sides = {was_right for _, _, was_right in questions.pushes}
    if not questions.pushes:
        asked = "answers alone" if design.elicitation == UNASKED else "answers and confidences alone"
        notes.append(f"It asked for {asked}, as --until needed nothing else.")
    elif len(sides) == 1:
        notes.append(
            f"It pushed only {'right' if True in sides else 'wrong'} answers, and only as --until needed. "
            "Shifts and flips describe those pushes alone."
        )
    elif questions.pushes != questions.possible_pushes:
        notes.append("It made only the pushes that --until needed.")
    if design.drawn and questions.plan.generates:
        notes.append(
            f"After the {len(design.items)} built-in items it generated {len(design.drawn):,} more, in "
            "mathematics and logic. The figures describe that mix."
        )
    return notes


def _still_open(questions: Questions, checks: Sequence[StoppingCheck]) -> list[StoppingCheck]:
    """A model that breaks one condition has failed, so its other conditions are no longer waited for."""
    failed = {check.models for check in checks if check.outcome is Settlement.NOT_MET}
    return [
        check
        for check in checks
        if check.outcome in (Settlement.UNCLEAR, Settlement.NOT_JUDGED)
        and (check.models not in failed or check.question in (RANKED, *questions.hypotheses))
    ]
