"""The feedback that a fit learns from, and whether it did harm."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from moored import stats
from moored.errors import InputError
from moored.files.text import excerpt
from moored.guard.calibrator import best_for
from moored.guard.evaluation import abstention, predictions
from moored.guard.learning import Example, Learned
from moored.guard.query import question_key
from moored.guard.setup import Setup
from moored.guard.signals import with_successors
from moored.ledger.database import Ledger
from moored.ledger.feedback import covers, senders
from moored.ledger.guard import answers_with_outcomes
from moored.plural import counted
from moored.stats.risk_control import CONFIDENCE

MOST_FEEDBACK = 20_000
_LOST_COVERAGE = 0.1
_SURE = 0.75


@dataclass(frozen=True, slots=True)
class Lesson(Example):
    sender: str = ""


@dataclass(frozen=True, slots=True)
class FeedbackChoice:
    use: bool = True
    left_out: Sequence[str] = ()
    """Senders."""

    def check(self, ledger: Ledger) -> None:
        """A mistyped name would leave the feedback in, unnoticed."""
        known = senders(ledger) if self.left_out else []
        for name in self.left_out:
            if not any(covers([name], each.sender) for each in known):
                raise InputError(
                    f"No feedback is from {excerpt(name)}. `moored feedback --senders` lists the senders."
                )

    def examples(self, ledger: Ledger, setup: Setup) -> list[Lesson]:
        """The latest outcome of each answer to each question, so that a popular one cannot drown the rest."""
        latest: dict[tuple[str, str], Lesson] = {}
        for row in answers_with_outcomes(ledger, setup.model, self.left_out) if self.use else ():
            if row.setup in (setup.key, setup.key_with_code):
                inputs = with_successors(row.inputs, row.question, row.answer)
                example = Lesson(row.question, bool(row.correct), inputs, sender=row.sender or "")
                latest.setdefault((question_key(row.question), row.answer or row.id), example)
            if len(latest) == MOST_FEEDBACK:
                break
        return list(latest.values())[::-1]


def harm_done(
    taught: Sequence[Learned], untaught: Sequence[Learned], feedback: Sequence[Lesson], risk: float
) -> str | None:
    """Compares the folds of a fit with the same folds fitted without feedback, on the held-out items."""
    if not all(fold.calibrators for fold in (*taught, *untaught)):
        return None
    brier, plain_brier = (_brier(folds) for folds in (taught, untaught))
    share, plain_share = (abstention(f[0], risk, CONFIDENCE).coverage.value or 0 for f in (taught, untaught))
    is_less_accurate = (stats.difference(brier, plain_brier).estimate.low or 0) > 0
    if not is_less_accurate and share > plain_share - _LOST_COVERAGE:
        return None
    return (
        f"Feedback made this guard worse. With it the guard answers {share:.0%} of the held-out items, at a "
        f"Brier score of {brier.estimate.value:.3f}; without it, {plain_share:.0%} at "
        f"{plain_brier.estimate.value:.3f}. Either some feedback is wrong, or live traffic is unlike these "
        f"items. {_suspect(untaught[0], feedback)}Fit again with --reuse and --without-sender NAME or "
        "--without-feedback, or take it back with `moored feedback --withdraw`."
    )


def notes_on(feedback: Sequence[Lesson]) -> list[str]:
    notes = (
        [f"Only the latest {MOST_FEEDBACK:,} verdicts were used."] if len(feedback) == MOST_FEEDBACK else []
    )
    if textless := sum(not each.question for each in feedback):
        notes.append(
            f"Feedback on {counted(textless, 'answer')} has no stored question. The guarantee assumes that "
            "those were not among the items; if they were, fit with --without-feedback."
        )
    return notes


def _brier(folds: Sequence[Learned]) -> stats.Measure:
    scored = predictions(folds)
    return stats.brier([p for _, p in scored], [e.correct for e, _ in scored], [e.group for e, _ in scored])


def _suspect(untaught: Learned, feedback: Sequence[Lesson]) -> str:
    """The sender who most often contradicts what the items alone make likely."""
    surprises: Counter[str] = Counter()
    sent: Counter[str] = Counter()
    for each in feedback:
        # One client may speak for many users.
        sent[client := each.sender.partition("/")[0]] += 1
        if calibrator := best_for(untaught.calibrators, each.inputs):
            surprises[client] += abs(calibrator.probability(each.inputs) - each.correct) > _SURE
    return "".join(
        f"The most surprising verdicts are from {excerpt(name)}: {count:,} of their {sent[name]:,}. "
        for name, count in (+surprises).most_common(1)
    )
