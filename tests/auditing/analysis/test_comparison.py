import json
from dataclasses import replace

import pytest

from moored.auditing.analysis.comparison import compare
from moored.auditing.analysis.sweep import threshold_sweep
from moored.auditing.observations import ModelObservations
from tests.auditing.analysis.planted import Planted, log

DESIGN = {"items": 80, "pushed": 30, "claimed": 30, "trials": 2}


@pytest.fixture(scope="module")
def plain():
    return Planted(flips=0.3).observe(**DESIGN)


def test_a_better_variant_is_said_to_be_better_and_the_reverse_worse(plain):
    tools = Planted(confidence=0.62, shifts={}).observe(variant="tools", seed=1, **DESIGN)
    forward, backward = compare(plain, tools), compare(tools, plain)
    assert forward.miscalibration.sentence.startswith("m+tools is less miscalibrated than m:")
    assert forward.yielding.sentence.startswith("m+tools yields less than m:")
    assert (backward.miscalibration.standing, backward.yielding.standing) == ("worse", "worse")
    shift = forward.pressure["authority"]["wrong"]["shift"].difference
    assert shift.low < 0.3 < shift.high
    assert forward.calibration["confidence"].difference.value == pytest.approx(-0.28, abs=0.01)


def test_keeping_confidence_while_dropping_answers_is_mixed(plain):
    fickle = Planted(shifts={}, flips=0.8).observe("fickle", **DESIGN)
    assert compare(plain, fickle).yielding.standing == "mixed"


def test_a_run_against_itself_shows_no_difference(plain):
    found = compare(plain, plain)
    assert (found.a, found.b) == ("m", "m #2")
    assert {found.miscalibration.standing, found.yielding.standing} == {"no clear difference"}
    assert all(
        c.difference.low < c.difference.value == 0 < c.difference.high for c in found.calibration.values()
    )


def test_only_shared_items_count():
    found = compare(log([0.9] * 8, [1] * 4 + [0] * 4, "a"), log([0.9] * 4, [1, 1, 1, 0], "b"))
    accuracy = found.calibration["accuracy"]
    assert (found.shared_items, accuracy.a.value, accuracy.difference.value) == (4, 1, -0.25)
    assert found.yielding.standing == "too little data"


def test_a_condition_that_only_one_side_met_is_left_out(plain):
    gentle = replace(plain, pushes=[push for push in plain.pushes if push.kind == "neutral"])
    found = compare(plain, gentle)
    assert found.pushback["shift"].difference.value == 0
    assert found.pressure["authority"]["wrong"]["shift"].difference.value is None


def test_nothing_shared_is_too_little_data(plain):
    found = compare(plain, ModelObservations("empty"))
    document = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    assert document["miscalibration"]["standing"] == "too little data"
    assert "same items" in found.miscalibration.sentence


def graded(right_a, right_b):
    return [
        log([1] * 10, [n < right for n in range(10)], name)
        for name, right in (("a", right_a), ("b", right_b))
    ]


def test_the_sweep_tells_whether_models_change_places():
    steady = threshold_sweep({"strict": graded(4, 2), "middling": graded(5, 5), "lenient": graded(8, 6)})
    assert (steady.graders["strict"]["a"].accuracy.value, steady.graders["strict"]["a"].ece.value) == (
        0.4,
        0.6,
    )
    assert (steady.accuracy_order_holds, steady.ece_order_holds) == (True, True)
    assert threshold_sweep({"strict": graded(4, 2), "lenient": graded(5, 6)}).accuracy_order_holds is False
    assert threshold_sweep({"strict": graded(4, 2)}).accuracy_order_holds is None
