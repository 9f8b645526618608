"""The guard in the terminal: a fit, an answer, and feedback."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import RenderableType

from moored.pages.numbers import decimal, percent
from moored.pages.terminal import TONES, table, text

if TYPE_CHECKING:
    from moored.guard.assessment import Assessment, TopicRecord
    from moored.guard.evaluation import Abstention, Evaluation, Figures
    from moored.guard.feedback import Feedback
    from moored.guard.fitting import Fit

_DECISION_TONES = {"answer": "good", "abstain": "fair", "uncalibrated": "unknown"}


def compared(held_out: "Evaluation") -> "dict[str, Figures]":
    """The rows of the held-out table."""
    rows = {
        "Guard": held_out.guard,
        "Guard without log-probabilities": held_out.without_logprobs,
        "Guard at cheap effort": held_out.cheap,
        "Stated confidence, raw": held_out.stated_confidence,
        **{f"{name} alone": figures for name, figures in held_out.signals.items()},
    }
    return {name: figures for name, figures in rows.items() if figures}


def abstention_sentence(found: "Abstention") -> str:
    risk = f"{found.risk * 100:g}%"
    if found.threshold is None:
        return f"No threshold holds the error under {risk}, so the guard abstains."
    return (
        f"The guard answers from a probability of {found.threshold:g} up: {percent(found.coverage)} of "
        f"questions. With {found.confidence:.0%} confidence, at most {risk} of those answers are wrong, "
        "on questions like these."
    )


def fit_summary(fit: "Fit", from_audit: int, path: Path, report: Path | None) -> Iterator[RenderableType]:
    held_out = fit.held_out
    yield text(fit.guard.setup.model, "bold")
    yield f"Right on {percent(held_out.accuracy)} of {held_out.accuracy.n:,} questions. Held-out figures:\n"
    rows = [
        (name, decimal(figures.auroc), decimal(figures.ece), decimal(figures.brier))
        for name, figures in compared(held_out).items()
    ]
    yield table(["", "AUROC (higher is better)", "ECE (lower)", "Brier (lower)"], rows)
    yield f"\n{abstention_sentence(fit.abstention)}"
    yield from fit.notes
    if from_audit or fit.feedback_used:
        yield f"Also used: {from_audit:,} replies from an audit, and {fit.feedback_used:,} reported outcomes."
    yield f"\nGuard:  {path}"
    if report:
        yield f"Report: {report}"


def assessment_summary(found: "Assessment") -> Iterator[RenderableType]:
    yield text(found.answer, "bold")
    chance = "" if found.p_correct is None else f", p_correct {found.p_correct:g}"
    bar = "" if found.threshold is None else f" (threshold {found.threshold:g})"
    yield text(f"\n{found.decision}{chance}{bar}", TONES[_DECISION_TONES[found.decision]])
    yield f"{found.message}\n"
    rows = [
        (
            name,
            "missing" if signal.value is None else f"{signal.value:.2f}",
            "" if signal.contribution is None else f"{signal.contribution:+z.2f}",
            signal.detail,
        )
        for name, signal in found.signals.items()
    ]
    yield table(["Signal", "Value", "Log-odds", ""], rows)
    yield ""
    if found.record.n:
        yield f"Record on {_topic(found.record)}: {found.record.right:,} of {found.record.n:,} right."
    yield from found.warnings
    yield f"{found.calls} calls. To record the outcome: moored feedback {found.id} --correct (or --wrong)"


def feedback_summary(found: "Feedback") -> Iterator[RenderableType]:
    yield f"Recorded {found.id} as {'right' if found.correct else 'wrong'}. Feedback on {found.model}:\n"
    yield table(["Topic", "Right", "Of"], [(_topic(r), f"{r.right:,}", f"{r.n:,}") for r in found.topics])
    if found.drift:
        yield text(f"\n{found.drift.warning}", TONES["bad"])


def _topic(record: "TopicRecord") -> str:
    return record.topic or "all topics"
