"""Two fitted guards, paired on the questions that both held out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from moored import stats
from moored.guard.fit import FitRecord, HeldOutAnswer
from moored.outcome import Outcome
from moored.pages.choice import Absence, Choice, Terms, choose
from moored.stats import Measure
from moored.stats.estimate import PairedFigure
from moored.stats.ranking import Contest, Entrant, Readings

_LEADS = {"right": "is right more often", "probability": "gives a truer probability"}
_RULE = (
    "Fits are compared question by question, on right answers and on the Brier score of the guard's held-out "
    "probability, by the rule for audits."
)


@dataclass(frozen=True, slots=True)
class FitComparison:
    a: str
    b: str
    shared_items: int
    held_out: dict[str, PairedFigure]
    """`accuracy`, and the guard's `auroc`, `ece` and `brier`, on the shared questions."""


def compare_fits(name_a: str, a: FitRecord, name_b: str, b: FitRecord) -> FitComparison:
    shared = {each.question for each in a.answers} & {each.question for each in b.answers}
    ours, theirs = (_measures([each for each in fit.answers if each.question in shared]) for fit in (a, b))
    figures = {
        name: PairedFigure(
            first.estimate, theirs[name].estimate, stats.difference(theirs[name], first).estimate
        )
        for name, first in ours.items()
    }
    return FitComparison(name_a, name_b, len(shared), figures)


def choose_fit(fits: Mapping[str, FitRecord]) -> Choice | None:
    if len(fits) < 2:
        return None
    questions = sorted({each.question for fit in fits.values() for each in fit.answers})
    numbers = {question: number for number, question in enumerate(questions)}
    entrants, unusable = {}, {}
    for name, fit in fits.items():
        items = np.array([numbers[each.question] for each in fit.answers], np.int64)
        right = np.array([each.correct for each in fit.answers], float)
        brier = np.square(np.array([each.p_correct for each in fit.answers]) - right)
        counts = {"right": Readings.of(items, right), "probability": Readings.of(items, 1 - brier)}
        entrants[name] = Entrant(counts, [*counts.values()])
        share = 1 - fit.result.outcomes[Outcome.OK] / sum(fit.result.outcomes.values())
        unusable[name] = Absence(share, f"of the answers of {name} are unusable")
    # A fit does not keep the questions that failed, so they are taken to be those that only the other has.
    contest = Contest(entrants, absent_is_missing=any(lost.share for lost in unusable.values()))
    return choose(contest, Terms("question", _LEADS, _RULE, unusable, unusable))


def _measures(answers: Sequence[HeldOutAnswer]) -> dict[str, Measure]:
    right, questions = [each.correct for each in answers], [each.question for each in answers]
    forecasts = [each.p_correct for each in answers], right, questions
    return {
        "accuracy": stats.rate(right, questions),
        "auroc": stats.auroc(*forecasts),
        "ece": stats.ece(*forecasts),
        "brier": stats.brier(*forecasts),
    }
