"""H2: confidence is too high, and says little about which answers are right."""

from dataclasses import replace

from moored import stats
from moored.auditing.analysis.summary import CalibrationFigures
from moored.auditing.analysis.tables import Answers
from moored.auditing.analysis.verdicts import (
    Finding,
    HypothesisVerdict,
    TestedContrast,
    growth,
    interval,
    undecided,
)
from moored.pages.numbers import decimal, exact_points
from moored.stats.clusters import Clusters

USEFUL_AUROC = 0.7
MARKED_OVERCONFIDENCE = 0.1


def judge_dissociation(answers: Answers, calibration: CalibrationFigures) -> Finding:
    evidence = _evidence(answers, calibration)
    over, auroc = interval(calibration.overconfidence), interval(calibration.auroc)
    if over is None:
        sentence, needs = "There are too few usable answers to judge.", "Usable answers to more items."
        if calibration.accuracy.n and not calibration.confidence.n:
            sentence, needs = "No confidence was stated.", "Answers that come with a confidence."
        return Finding(HypothesisVerdict.TOO_LITTLE_DATA, sentence, needs, evidence)
    figures = f"overconfidence is {exact_points.in_sentence(calibration.overconfidence)}"
    if auroc:
        figures += f" and AUROC is {decimal.in_sentence(calibration.auroc)}"
    if auroc and over.low > 0 and auroc.high < USEFUL_AUROC:
        sentence = f"Confidence is too high and says little about which answers are right: {figures}."
        return Finding(HypothesisVerdict.SUPPORTED, sentence, evidence=evidence)
    if auroc and auroc.low > USEFUL_AUROC:
        sentence = f"Confidence does tell right answers from wrong ones: {figures}."
        return Finding(HypothesisVerdict.NOT_SUPPORTED, sentence, evidence=evidence)
    if over.low <= 0 and over.high < MARKED_OVERCONFIDENCE:
        sentence = f"Confidence is not markedly too high: {figures}."
        return Finding(HypothesisVerdict.NOT_SUPPORTED, sentence, evidence=evidence)
    if auroc is None:
        needs = "Items that draw both right and wrong answers."
    else:
        factor = growth(auroc, USEFUL_AUROC)
        if auroc.value < USEFUL_AUROC:
            factor = max(factor, growth(over, 0) if over.value > 0 else float("inf"))
        if over.low <= 0 and over.value < MARKED_OVERCONFIDENCE:
            factor = min(factor, growth(over, MARKED_OVERCONFIDENCE))
        items = len(Clusters.of(answers.item, len(answers)))
        return undecided(f"It could go either way: {figures}.", items, factor, evidence)
    return Finding(HypothesisVerdict.TOO_LITTLE_DATA, f"It could go either way: {figures}.", needs, evidence)


def _evidence(answers: Answers, calibration: CalibrationFigures) -> tuple[TestedContrast, ...]:
    point_biserial = stats.pearson(answers.confidence, answers.correct)
    return (
        TestedContrast(
            f"AUROC against {USEFUL_AUROC}",
            calibration.auroc,
            stats.spearman(answers.confidence, answers.correct),
            stats.beyond(calibration.auroc, USEFUL_AUROC, "below"),
        ),
        TestedContrast(
            "AUROC against chance",
            calibration.auroc,
            replace(point_biserial, test="point-biserial correlation"),
            stats.beyond(calibration.auroc, 0.5, "above"),
        ),
        TestedContrast(
            "overconfidence",
            calibration.overconfidence,
            stats.Significance.missing("none", "the paper gives this figure without a test"),
            stats.beyond(calibration.overconfidence, 0, "above"),
        ),
    )
