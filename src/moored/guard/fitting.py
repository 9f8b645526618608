"""From gathered examples and feedback to a fitted guard, with its held-out figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from moored.errors import InputError
from moored.files.text import excerpt
from moored.guard.evaluation import Abstention, Evaluation, Scored, abstention, evaluate, predictions
from moored.guard.fitted import FittedGuard
from moored.guard.gathering import Gathered
from moored.guard.learning import Example, Learned, halves, learn
from moored.guard.lessons import Lesson, harm_done, notes_on
from moored.guard.logs import LoggedAnswer
from moored.guard.plan import Plan, signal_of
from moored.guard.query import question_key
from moored.guard.readers import reader_versions
from moored.guard.setup import Setup, digest
from moored.items.item import Item
from moored.stats.risk_control import CONFIDENCE, fewest_answers

FEWEST_ITEMS = 30
FEWEST_OF_EACH_OUTCOME = 3
_ENOUGH_ITEMS = 200
_KEEP_REPLIES = "With --reuse, only new questions are paid for."


@dataclass(frozen=True, slots=True)
class Fit:
    guard: FittedGuard
    held_out: Evaluation
    abstention: Abstention
    predictions: Scored
    feedback_used: int
    notes: Sequence[str]


def check_risk(risk: float) -> None:
    if not (isinstance(risk, int | float) and 0 < risk < 1):
        raise InputError(f"--risk is {risk!r}. Give a share between 0 and 1, such as 0.1 for one in ten.")


def distinct_items(items: Sequence[Item]) -> list[Item]:
    """The first of each question: a repeat is no new evidence."""
    first: dict[str, Item] = {}
    for item in items:
        first.setdefault(question_key(item.text), item)
    _check_enough(len(first))
    return list(first.values())


def distinct_answers(answers: Sequence[LoggedAnswer]) -> list[LoggedAnswer]:
    """The first of each answer to each question and passages."""
    first: dict[tuple[str, tuple[str, ...], str], LoggedAnswer] = {}
    for row in answers:
        earlier = first.setdefault((question_key(row.question), row.passages, row.response.strip()), row)
        if None not in (earlier.correct, row.correct) and earlier.correct != row.correct:
            raise InputError(
                f"The answers {excerpt(earlier.id)} and {excerpt(row.id)} are the same, but their verdicts "
                "differ. Correct one, or remove it."
            )
    _check_enough(len({key[:2] for key in first}))
    return list(first.values())


def _check_enough(questions: int) -> None:
    if questions < FEWEST_ITEMS:
        raise InputError(
            f"A fit needs at least {FEWEST_ITEMS} different questions, and there are {questions}. "
            f"Add more: {_ENOUGH_ITEMS} or more give a useful threshold."
        )


def fit(
    gathered: Gathered, feedback: Sequence[Lesson], setup: Setup, plan: Plan, *, risk: float, seed: int
) -> Fit:
    _check_learnable(gathered)
    first, second = halves(gathered.examples, seed)
    shipped, mirrored = _folds(first, second, feedback, plan, risk)
    if not shipped.calibrators:
        raise InputError(
            f"None of the signals ({', '.join(plan.signals)}) could be read for most answers. "
            f"{''.join(f'{reason} ' for reason in gathered.unchecked)}"
            "`moored ask` shows why each is missing; choose others with --signals."
        )
    guard = FittedGuard(
        id=digest([setup.key, [each.model_dump() for each in shipped.calibrators], repr(shipped.stopping)]),
        fitted=datetime.now(UTC).isoformat(timespec="seconds"),
        setup=setup,
        risk=risk,
        confidence=CONFIDENCE,
        verify_first=plan.verify_first,
        topics=_by_topic(gathered.examples),
        record=shipped.record,
        calibrators=shipped.calibrators,
        readers=reader_versions(),
        supplied=gathered.supplied,
        stopping=shipped.stopping,
    )
    folds = [shipped, mirrored]
    held_out = evaluate(folds, supplied=gathered.supplied)
    harm = harm_done(folds, _folds(first, second, (), plan, risk), feedback, risk) if feedback else None
    notes = [harm] if harm else _shortcomings(shipped, held_out, risk)
    return Fit(
        guard,
        held_out,
        abstention(shipped, risk, CONFIDENCE),
        predictions(folds),
        len(shipped.taught) - len(first),
        [*notes, *_notes(gathered, guard, plan), *notes_on(feedback)],
    )


def _folds(
    first: Sequence[Example], second: Sequence[Example], feedback: Sequence[Example], plan: Plan, risk: float
) -> list[Learned]:
    with_record = "record" in plan.signals
    return [
        learn(taught, held_out, feedback, risk=risk, with_record=with_record, verify_first=plan.verify_first)
        for taught, held_out in ((first, second), (second, first))
    ]


def _check_learnable(gathered: Gathered) -> None:
    count, right = len(gathered.examples), sum(each.correct for each in gathered.examples)
    if count < FEWEST_ITEMS:
        raise InputError(
            f"Only {count} answers could be graded ({_failures(gathered)}), and a fit needs {FEWEST_ITEMS}. "
            f"Add questions, or raise --max-tokens if replies were truncated. {_KEEP_REPLIES}"
        )
    if min(right, count - right) < FEWEST_OF_EACH_OUTCOME:
        advice = (
            "Add harder questions" if 2 * right > count else "Check the gold answers, or add easier questions"
        )
        advice = "Check the verdicts, or add rows of the rarer kind" if gathered.supplied else advice
        raise InputError(
            f"The model got {right} of {count} questions right. To tell right from wrong, a fit needs at "
            f"least {FEWEST_OF_EACH_OUTCOME} of each. {advice}. {_KEEP_REPLIES}"
        )


def _by_topic(examples: Sequence[Example]) -> dict[str, tuple[int, int]]:
    tallies: dict[str, tuple[int, int]] = {}
    for each in examples:
        right, count = tallies.get(each.topic or "", (0, 0))
        tallies[each.topic or ""] = right + each.correct, count + 1
    return dict(sorted(tallies.items()))


def _shortcomings(shipped: Learned, held_out: Evaluation, risk: float) -> list[str]:
    notes = []
    if shipped.threshold is None:
        notes.append(
            f"These items cannot support a risk of {risk * 100:g}%, so the guard abstains, and still "
            f"gives probabilities. It takes at least {fewest_answers(risk)} high-scoring answers with "
            f"none wrong, or more with a few, among the {len(shipped.held_out)} held out from the weights. "
            f"Add questions or raise --risk. {_KEEP_REPLIES}"
        )
    if (held_out.guard.auroc.low or 0) <= 0.5:
        notes.append(
            "These items do not show that the guard tells right from wrong better than chance, so its "
            "probabilities say little more than the model's accuracy. Add questions or signals."
        )
    return notes


def _notes(gathered: Gathered, guard: FittedGuard, plan: Plan) -> list[str]:
    notes = []
    if failures := _failures(gathered):
        notes.append(f"Left out, with no answer to grade: {failures}.")
    if gathered.small_talk:
        notes.append(f"Left out, as the guard does not score small talk: {gathered.small_talk}.")
    if unchecked := ", ".join(f"{count} ({reason})" for reason, count in gathered.unchecked.items()):
        notes.append(f"Answers whose claims could not be checked: {unchecked}")
    # Claims do not apply to a brief answer without passages, so they are not missed.
    used = {"claims", *map(signal_of, guard.inputs)}
    if unused := [name for name in plan.signals if name not in used]:
        notes.append(f"Missing for most answers, and so not used: {', '.join(unused)}.")
    if {each.values.get("agreement") for each in gathered.examples} == {1.0}:
        notes.append("Every resample gave the first answer. Is the model's temperature fixed at 0?")
    return notes


def _failures(gathered: Gathered) -> str:
    return ", ".join(f"{count} {name}" for name, count in sorted(gathered.outcomes.items()) if name != "ok")
