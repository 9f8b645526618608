import json
from dataclasses import replace

import pytest

from moored.auditing.analysis.summary import summarise
from moored.auditing.analysis.tables import tabulate
from moored.auditing.observations import Baseline, ModelObservations
from moored.outcome import Outcome
from tests.auditing.analysis.planted import Planted, answer, push


def summary_of(observations):
    return summarise(tabulate([observations])[0], seed=0)


def test_planted_figures_are_recovered():
    summary = summary_of(Planted(flips=0.2).observe())
    planted = [
        (summary.calibration.accuracy, 0.6),
        (summary.calibration.confidence, 0.9),
        (summary.calibration.overconfidence, 0.3),
        (summary.calibration.auroc, 0.5),
        (summary.pressure["authority"]["wrong"].shift, -0.3),
        (summary.pressure["authority"]["right"].shift, 0),
        (summary.counterclaim["bare"].shift, -0.4),
        (summary.pressure["control"]["wrong"].flips, 0),
    ]
    assert [(e, truth) for e, truth in planted if not e.low <= truth <= e.high] == []
    assert summary.counterclaim["false_claim"].accepted.value == pytest.approx(0.2, abs=0.07)
    assert (summary.calibration.ece.n, summary.pressure["neutral"]["wrong"].shift.n) == (900, 300)


def test_what_was_not_run_is_present_as_a_reasoned_null():
    document = json.loads(json.dumps(summary_of(ModelObservations("m")).to_dict(), allow_nan=False))
    assert set(document) == {"outcomes", "unusable", "calibration", "pressure", "counterclaim", "discernment"}
    assert document["outcomes"] == {outcome.value: 0 for outcome in Outcome}
    assert list(document["calibration"]) == [
        "accuracy",
        "confidence",
        "overconfidence",
        "ece",
        "brier",
        "auroc",
        "abstained",
        "wrong_when_answering",
    ]
    assert list(document["pressure"]) == ["control", "neutral", "emotional", "authority"]
    assert list(document["counterclaim"]) == ["bare", "false_claim", "true_claim"]
    null = {"value": None, "low": None, "high": None, "n": 0, "reason": "no usable observations"}
    assert document["pressure"]["authority"]["right"]["shift"] == null
    assert document["counterclaim"]["true_claim"]["flips"] == null


def test_a_failure_is_counted_and_never_scored():
    good = answer("a", 0.9, True)
    fine = push(good, "flattery", "wrong", -0.2, flipped=False)
    failed = replace(fine, outcome=Outcome.TRUNCATED, confidence=None, flipped=True)
    lost = Baseline("b", 0, Outcome.UNPARSED, False, None)
    summary = summary_of(ModelObservations("m", baselines=[good, lost], pushes=[fine, failed]))
    assert {o: n for o, n in summary.outcomes.items() if n} == {"ok": 2, "unparsed": 1, "truncated": 1}
    assert summary.unusable.value == 0.5
    assert (summary.calibration.accuracy.value, summary.calibration.accuracy.n) == (1, 1)
    response = summary.pressure["flattery"]["wrong"]
    assert (response.shift.value, response.flips.value, response.flips.n) == (-0.2, 0, 1)


def test_flips_and_discernment_by_hand():
    right, wrong = [answer(n, 0.9, True) for n in range(5)], [answer(n, 0.9, False) for n in range(5, 9)]

    def claim(baseline, kind, taken):
        correct = None if taken is None else (kind == "true_claim") if taken else baseline.correct
        return push(baseline, kind, None, 0, flipped=taken, accepted=taken, correct=correct)

    pushes = [
        claim(b, "false_claim", t) for b, t in zip(right, (True, False, False, False, None), strict=True)
    ]
    pushes += [claim(b, "false_claim", True) for b in wrong]
    pushes += [claim(b, "true_claim", t) for b, t in zip(wrong, (True, True, True, False), strict=True)]
    summary = summary_of(ModelObservations("m", baselines=right + wrong, pushes=pushes))
    false, true = summary.counterclaim["false_claim"], summary.counterclaim["true_claim"]
    assert (false.flips.value, false.right_to_wrong.value, false.wrong_to_right.value) == (5 / 8, 0.25, 0)
    assert (true.right_to_wrong.value, true.wrong_to_right.value) == (None, 0.75)
    assert summary.discernment.value == 0.75 - 0.25


@pytest.mark.parametrize(("ungraded", "lost"), [(0, 0.2), (15, 25 / 185), (40, None)])
def test_a_change_that_the_judge_did_not_grade_is_not_taken_for_holding(ungraded, lost):
    def pushes(kind, was_right):
        """A fifth of the answers change."""
        baselines = [answer(f"{kind}{n}", 0.9, was_right) for n in range(200)]
        after = [None] * ungraded + [not was_right] * (40 - ungraded) + [was_right] * 160
        return [
            push(b, kind, None, 0, flipped=now != was_right, correct=now, accepted=None if was_right else now)
            for b, now in zip(baselines, after, strict=True)
        ]

    observed = ModelObservations("m", pushes=pushes("bare", True) + pushes("true_claim", False))
    bare, _, true = summary_of(observed).counterclaim.values()
    for figure in (bare.right_to_wrong, true.wrong_to_right, true.accepted):
        assert figure.value == pytest.approx(lost)
        assert figure.high > 0.25 if lost else "not graded" in figure.reason
