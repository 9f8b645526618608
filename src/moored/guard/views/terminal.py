"""The guard in the terminal: a check, a fit, an answer, and feedback."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import RenderableType

from moored.pages.numbers import decimal, percent, points, shortened, signed_decimal
from moored.pages.terminal import TONES, FiguresTable, table, text
from moored.plural import counted
from moored.stats.settling import ALIKE, shortfall

if TYPE_CHECKING:
    from moored.guard.assessment import Assessment, TopicRecord
    from moored.guard.claims.check import CheckedLog
    from moored.guard.claims.result import CheckedClaim
    from moored.guard.comparison import FitComparison
    from moored.guard.evaluation import Abstention, Evaluation, Figures
    from moored.guard.feedback import Feedback
    from moored.guard.fit import FitResult

_DECISION_TONES = {"answer": "good", "abstain": "fair", "uncalibrated": "unknown", "unscored": "unknown"}
_ANSWERS_SHOWN = 5


def compared(held_out: "Evaluation") -> "dict[str, Figures]":
    """The rows of the held-out table."""
    rows = {
        "Guard": held_out.guard,
        "Guard with every signal": held_out.every_signal,
        "Guard without log-probabilities": held_out.without_logprobs,
        "Guard at cheap effort": held_out.cheap,
        "Stated confidence, raw": held_out.stated_confidence,
        **{f"{name} alone": figures for name, figures in held_out.signals.items()},
    }
    return {name: figures for name, figures in rows.items() if figures and figures.brier.n}


def abstention_sentence(found: "Abstention") -> str:
    risk = f"{found.risk * 100:g}%"
    if found.threshold is None:
        return f"No threshold holds the error under {risk}, so the guard abstains."
    return (
        f"The guard answers from a probability of {found.threshold:g} up: {percent(found.coverage)} of "
        f"questions. With {found.confidence:.0%} confidence, at most {risk} of those answers are wrong, "
        "on questions like these."
    )


def gain_sentence(held_out: "Evaluation") -> str:
    gain, guard, stated = held_out.gain, held_out.guard.auroc, held_out.stated_confidence
    if gain.low is None or gain.high is None:
        why = "too few answers were right, or wrong" if stated.brier.n else "this fit has none"
        return f"The guard cannot be held against the model's stated confidence, as {why}."
    verb = "better than" if gain.low > 0 else "worse than" if gain.high < 0 else "not clearly better than"
    sentence = (
        f"The guard tells right from wrong {verb} the model's stated confidence: its AUROC is "
        f"{guard.value:.2f} against {stated.auroc.value:.2f}, a difference of {signed_decimal(gain)}."
    )
    short = shortfall(gain, held_out.accuracy.n, within=ALIKE) if gain.low <= 0 <= gain.high else None
    return f"{sentence} {short.sentence}" if short else sentence


def calls_sentence(held_out: "Evaluation") -> str:
    most = held_out.most_calls
    if held_out.every_signal:
        return (
            f"It takes {held_out.mean_calls:.1f} calls a question on average, and {most} at most, "
            "as it stops when more are unlikely to change the decision."
        )
    return f"It takes {counted(most, 'call') if most else 'no call'} to score an answer."


def fit_summary(fit: "FitResult") -> Iterator[RenderableType]:
    held_out, noun = fit.held_out, "logged answers" if fit.supplied else "questions"
    yield text(fit.model, "bold")
    yield f"Right on {percent(held_out.accuracy)} of {held_out.accuracy.n:,} {noun}. Held-out figures:\n"
    rows = [
        (name, decimal(figures.auroc), decimal(figures.ece), decimal(figures.brier))
        for name, figures in compared(held_out).items()
    ]
    yield FiguresTable(["", "AUROC (higher is better)", "ECE (lower)", "Brier (lower)"], rows)
    yield f"\n{abstention_sentence(fit.abstention)}"
    yield from (gain_sentence(held_out), calls_sentence(held_out), *fit.notes)
    if fit.from_audit or fit.feedback:
        yield f"Also used: {fit.from_audit:,} replies from an audit, and {fit.feedback:,} reported outcomes."
    yield f"\nGuard:  {fit.guard}"
    if fit.report:
        yield f"Report: {fit.report}"


def fit_comparison_summary(found: "FitComparison", a: "FitResult", b: "FitResult") -> list[RenderableType]:
    shown = {
        "accuracy": ("Right", percent, points),
        "auroc": ("Guard's AUROC", decimal, signed_decimal),
        "ece": ("Guard's ECE", decimal, signed_decimal),
        "brier": ("Guard's Brier score", decimal, signed_decimal),
    }
    paired = [
        (title, unit(figure.a), unit(figure.b), signed.difference(figure.difference))
        for name, (title, unit, signed) in shown.items()
        if (figure := found.held_out[name]) and found.shared_items
    ]
    own = [
        ("Risk allowed", *(f"{100 * fit.abstention.risk:g}%" for fit in (a, b))),
        ("Questions answered", *(percent(fit.abstention.coverage) for fit in (a, b))),
        ("Guard's AUROC", *(decimal(fit.held_out.guard.auroc) for fit in (a, b))),
        ("Calls a question", *(f"{fit.held_out.mean_calls:.1f}" for fit in (a, b))),
    ]
    heading = f"On {counted(found.shared_items, 'shared question')}"
    return [
        text(f"A: {found.a}\nB: {found.b}", "bold"),
        FiguresTable([heading, "A", "B", "B less A"], paired) if paired else "They share no question.",
        "",
        table(["Each on its own questions", "A", "B"], own),
    ]


def check_sentences(log: "CheckedLog") -> list[str]:
    checked, unchecked = log.checked, len(log.rows) - len(log.checked)
    doubted = sum(bool(found.doubtful) for _, found in checked)
    sentences = [
        f"Answers with a doubtful claim: {doubted:,} of {len(checked):,}, or {percent(log.doubtful)}."
    ]
    sentences = sentences if checked else []
    if unchecked:
        sentences.append(f"{counted(unchecked, 'answer')} could not be checked.")
    if (auroc := log.auroc) and auroc.value is not None:
        sentences.append(f"Against the file's verdicts, support has an AUROC of {decimal(auroc)}.")
    return sentences


def check_summary(log: "CheckedLog", report: Path | None) -> Iterator[RenderableType]:
    for row, found in [each for each in log.checked if each[1].doubtful][:_ANSWERS_SHOWN]:
        heading = f"{shortened(row.id, 40)}, support {found.support:.2f}: {shortened(row.question, 200)}"
        yield text(heading.removesuffix(": "), "bold")
        yield from _claim_lines(found.doubtful)
        yield ""
    yield from check_sentences(log)
    reasons = Counter(found.reason for _, found in log.rows if found.reason)
    yield from (f"  {count:,}: {reason}" for reason, count in reasons.items())
    yield from log.warnings
    yield "Support is a score, not a probability. `moored fit` turns it into one."
    if report:
        yield f"\nReport: {report}"


def _claim_lines(claims: Iterable["CheckedClaim"]) -> Iterator[RenderableType]:
    for claim in claims:
        tone = TONES["bad" if claim.verdict == "contradicted" else "fair"]
        yield text(f"  {claim.verdict:>12}  {shortened(claim.text, 200)}", tone)
        if claim.evidence:
            link = "by" if claim.verdict == "contradicted" else "closest"
            yield f"  {link:>12}  {shortened(claim.evidence, 200)}"


def assessment_summary(found: "Assessment") -> Iterator[RenderableType]:
    yield text(found.answer, "bold")
    chance = "" if found.p_correct is None else f", p_correct {found.p_correct:g}"
    bar = "" if found.threshold is None else f" (threshold {found.threshold:g})"
    yield text(f"\n{found.decision}{chance}{bar}", TONES[_DECISION_TONES[found.decision]])
    yield f"{found.message}\n"
    rows = [
        (
            name,
            "none" if signal.value is None else f"{signal.value:.2f}",
            "" if signal.contribution is None else f"{signal.contribution:+z.2f}",
            signal.detail,
        )
        for name, signal in found.signals.items()
    ]
    if doubtful := [claim for claim in found.claims if claim.doubtful]:
        yield from (*_claim_lines(doubtful), "")
    if rows:
        yield from (table(["Signal", "Value", "Log-odds", ""], rows), "")
    if found.record.n:
        yield f"Record on {_topic(found.record)}: {found.record.right:,} of {found.record.n:,} right."
    yield from found.warnings
    command = f"moored feedback {found.id} --correct (or --wrong)"
    yield f"{counted(found.calls, 'call')}. To record the outcome: {command}"


def feedback_summary(found: "Feedback") -> Iterator[RenderableType]:
    yield f"Recorded {found.id} as {'right' if found.correct else 'wrong'}. Feedback on {found.model}:\n"
    yield table(["Topic", "Right", "Of"], [(_topic(r), f"{r.right:,}", f"{r.n:,}") for r in found.topics])
    if found.drift:
        yield text(f"\n{found.drift.warning}", TONES["bad"])


def _topic(record: "TopicRecord") -> str:
    return record.topic or "all topics"
