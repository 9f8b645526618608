import numpy as np
import pytest
from scipy import special
from sklearn.linear_model import LogisticRegression

from benchmarks.risk_guarantee import simulate, simulate_groups
from moored.guard.learning import Example, halves, learn
from moored.stats.logistic import fit_logistic
from moored.stats.risk_control import CONFIDENCE, certified_threshold, fewest_answers


def test_logistic_regression_matches_scikit_learn():
    random = np.random.default_rng(0)
    features = random.normal(size=(2000, 3)) * [1, 5, 0.5] + [0, 10, -1]
    right = (random.random(2000) < special.expit(features @ [1, 0.1, 0] - 1)).astype(float)
    ours = fit_logistic(features, right, penalties=(3.0,))
    scales = features.std(axis=0)
    theirs = LogisticRegression(C=1 / 3, tol=1e-9).fit((features - ours.centres) / scales, right)
    assert ours.weights * scales == pytest.approx(theirs.coef_[0], abs=1e-3)
    assert ours.intercept == pytest.approx(theirs.intercept_[0], abs=1e-3)


@pytest.mark.parametrize("right", [[0, 0, 1, 1], [1, 1, 1, 1]])
def test_separable_or_constant_data_give_finite_weights(right):
    found = fit_logistic(np.array([[0.0, 7], [0, 7], [1, 7], [1, 7]]), np.array(right, dtype=float))
    assert np.isfinite([found.intercept, *found.weights]).all()
    assert found.weights[1] == 0


def test_a_threshold_takes_exactly_the_fewest_answers():
    def certified(count):
        scores = np.full(count, 0.97)
        return certified_threshold(scores, np.ones(count), 0.1, pilot=scores)

    assert fewest_answers(0.1) == 22  # 0.9 ** 22 is the first power below 0.1
    assert certified(21) is None
    assert certified(22) == 0.45


def test_the_threshold_stops_above_the_answers_that_break_the_risk():
    scores, right = np.repeat([0.95, 0.7], 100), np.repeat([1.0, 1.0, 1.0, 0.0], 50)
    assert certified_threshold(scores, right, 0.1, pilot=scores) == 0.71


def test_the_guarantee_holds_over_many_calibration_sets():
    found = simulate("overlapping", items=400, risk=0.2, repeats=120, seed=1)
    assert found["certified"] > 0.5
    assert found["violated"] <= 1 - CONFIDENCE


def test_answers_that_err_together_count_for_less():
    scores, right = np.full(126, 0.9), np.repeat([1.0] * 20 + [0.0], 6)
    groups = [str(n // 6) for n in range(126)]
    assert certified_threshold(scores, right, 0.1, pilot=scores) is not None
    # One wrong question in 21 is too little evidence, as it is without the copies.
    assert certified_threshold(scores, right, 0.1, pilot=scores, groups=groups) is None
    assert simulate_groups(items=600, risk=0.2, repeats=60, seed=1)["violated"] <= 0.15


def test_smaller_calibrators_foresee_the_largest_and_partial_feedback_teaches_by_its_outcome():
    random = np.random.default_rng(0)
    rows = [(f"q{n}", *random.random(3)) for n in range(200)]
    examples = [
        Example(q, bool(luck < (a + b) / 2), {"confidence": [a], "second": [b]}) for q, a, b, luck in rows
    ]

    def calibrators(feedback):
        found = learn(examples[:100], examples[100:], feedback, risk=0.2, with_record=False).calibrators
        return {each.inputs: each for each in found}

    found = calibrators([])
    full, alone = found["confidence", "second"], found["confidence",]
    # A logistic regression on shares, as scikit-learn takes it: each row once right and once wrong.
    stated = np.array([each.inputs["confidence"] for each in examples[:100]])
    shares = np.array([full.probability(each.inputs) for each in examples[:100]])
    theirs = LogisticRegression(C=1 / 0.3, tol=1e-9).fit(
        np.tile(stated / stated.std(), (2, 1)), np.repeat([1, 0], 100), np.append(shares, 1 - shares)
    )
    assert alone.weights[0] * stated.std() == pytest.approx(theirs.coef_[0, 0], abs=1e-3)
    taught = calibrators([Example(f"f{n}", False, {"confidence": [1.0]}) for n in range(50)])
    assert taught[full.inputs] == full
    assert taught[alone.inputs].weights[0] < 0 < alone.weights[0]


def _noise(count, seed=0):
    random = np.random.default_rng(seed)
    return [
        Example(
            f"alpha{n % 7} beta{n % 2} word{n}?",
            bool(random.random() < 0.5),
            {"confidence": [random.random()]},
        )
        for n in range(count)
    ]


def test_the_record_does_not_see_an_example_s_own_outcome():
    learned = learn(*halves(_noise(400), 0), [], risk=0.1, with_record=True)
    chances = [learned.calibrators[0].probability(each.inputs) for each in learned.held_out]
    assert min(chances) > 0.3
    assert max(chances) < 0.7


def test_feedback_on_a_held_out_question_is_not_learned_from():
    taught, held_out = halves(_noise(60), 0)
    echoes = [Example(f"  {each.question.upper()}?", each.correct, each.inputs) for each in held_out]
    fresh = Example("Something else?", True, {"confidence": [1.0]})
    learned = learn(taught, held_out, [*echoes, fresh], risk=0.1, with_record=False)
    assert learned.taught == [*taught, fresh]
    assert learned.held_out == held_out


def test_a_guard_that_abstains_does_so_with_fewer_signals_too():
    def examples(pushback_tells):
        return [
            Example(
                "",
                n % 2 == 0,
                {"confidence": [1 - n % 2], "pushback": [float((n % 2 == 0) == pushback_tells)]},
            )
            for n in range(100)
        ]

    # Confidence alone would pass, but pushback misleads on the held-out half.
    learned = learn(examples(True), examples(False), [], risk=0.1, with_record=False)
    assert [each.threshold for each in learned.calibrators] == [None] * 3
