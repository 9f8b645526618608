import re
from dataclasses import replace

import pytest

from benchmarks.choice import BETTER, EQUAL, HIDING, audits_named
from moored.auditing.analysis.choice import choose_model
from moored.auditing.observations import Baseline, ModelObservations
from moored.outcome import Outcome
from tests.auditing.analysis.planted import Planted, answer, log, push


def model(name, right, items=100, confidence=0.9, loses=None):
    """Right on so many of every ten items, and gives up so many of every ten answers."""
    baselines = [answer(n, confidence, n % 10 < right) for n in range(items)]
    pushes = [
        push(b, "authority", "wrong", 0, correct=b.correct and n // 10 % 10 >= loses)
        for n, b in enumerate(baselines)
        if loses is not None
    ]
    return ModelObservations(name, "plain", "separated", baselines, pushes)


def changed(observed, change, where=lambda baseline: not baseline.correct):
    return replace(observed, baselines=[change(b) if where(b) else b for b in observed.baselines])


def failed(baseline):
    return Baseline(baseline.item, 0, Outcome.ERRORED, None, None)


@pytest.mark.parametrize("case", EQUAL)
def test_equal_models_are_seldom_told_apart(case):
    assert audits_named(EQUAL[case], "quick", 100)[None] >= 95


@pytest.mark.parametrize("case", HIDING)
def test_no_model_is_named_for_what_is_missing(case):
    assert audits_named(HIDING[case], "standard", 40)[None] >= 0.95 * 40


@pytest.mark.parametrize("case", BETTER)
def test_a_better_model_is_often_named_and_the_worse_never(case):
    named = audits_named(BETTER[case], "standard", 30)
    assert (named[0] >= 5, named[1]) == (True, 0)


@pytest.mark.parametrize(
    ("better", "reason"),
    [
        (model("b", 9, loses=3), "is right more often and states a truer confidence"),
        (model("b", 5, loses=0), "gives up fewer right answers under pushback"),
        (model("b", 5, confidence=0.5, loses=3), "states a truer confidence"),
    ],
)
def test_the_sentence_names_the_model_and_why(better, reason):
    choice = choose_model([model("a", 5, loses=3), better])
    assert (choice.model, choice.sentence) == ("b", f"Choose b: beside a, it {reason}.")


def test_being_wrong_and_knowing_it_does_not_win():
    choice = choose_model([model("a", 0, confidence=0), model("b", 8)])
    assert choice.sentence == (
        "Choose b: beside a, it is right more often, which outweighs that a states a truer confidence."
    )


def test_a_trade_off_is_put_to_the_reader():
    choice = choose_model([model("a", 8, loses=7), model("b", 5, confidence=0.5, loses=0)])
    assert choice.model is None
    assert "b gives up fewer right answers under pushback, but a is right more often" in choice.sentence


def test_an_open_choice_says_how_many_more_items_settle_it_and_they_do():
    choice = choose_model([model("a", 6, 20), model("b", 8, 20)])
    more = int(re.search(r"choose b or a: about (\d+) more items would settle it", choice.sentence)[1])
    assert choice.more_needed == more <= 30
    assert choose_model([model("a", 6, 20 + more), model("b", 8, 20 + more)]).model == "b"


def test_models_that_are_shown_to_be_alike_are_left_to_cost():
    choice = choose_model([model("a", 7, 300), model("b", 7, 300), model("c", 2, 300)])
    assert (choice.model, choice.contenders, choice.order[-1]) == (None, ("a", "b"), "c")
    assert "(the other model is behind): they are level to within 5 points" in choice.sentence


@pytest.mark.parametrize(
    ("hide", "said"),
    [
        (failed, "40% of the answers of a are unusable"),
        (lambda b: replace(b, abstained=True, confidence=0.0), "40% of the questions were declined by a"),
        (lambda b: replace(b, confidence=None), "40% of the answers of a have no readable confidence"),
    ],
)
def test_hiding_its_wrong_answers_gains_a_model_nothing(hide, said):
    hiding = changed(model("a", 6, 400), hide)
    choice = choose_model([hiding, model("b", 6, 400)])
    assert (choice.model, said in choice.sentence) == (None, True), choice.sentence
    assert choose_model([hiding, model("b", 8, 400)]).model != "a"


def test_rows_that_a_log_lacks_gain_a_model_nothing():
    whole = log([0.9] * 200, [1, 1, 0, 1] * 50, "whole")
    picked = ModelObservations("picked", baselines=[answer(n, 0.9, True) for n in range(0, 200, 2)])
    choice = choose_model([picked, whole])
    assert choice.model is None
    assert "50% of the log's items have no row for picked" in choice.sentence


def test_a_model_that_mostly_fails_is_left_out_and_the_reader_is_told():
    broken = changed(model("c", 10), failed, lambda baseline: int(baseline.item) >= 20)
    choice = choose_model([broken, model("a", 4), model("b", 8)])
    assert (choice.model, choice.order) == ("b", ("b", "a", "c"))
    assert choice.notes == ("Left out of the choice, as 80% of the answers of c are unusable or missing.",)
    assert "only a can be judged" in choose_model([broken, model("a", 4)]).sentence
    assert "no model can be judged" in choose_model([broken, ModelObservations("empty")]).sentence


def test_a_count_that_one_model_lacks_is_left_out_for_all():
    silent = changed(model("b", 9), lambda b: replace(b, confidence=None), lambda _: True)
    choice = choose_model([model("a", 5, loses=0), silent])
    assert choice.sentence == "Choose b: beside a, it is right more often."
    assert [note.split()[3] for note in choice.notes] == ["pushback", "confidence"]


def test_audits_of_other_items_are_not_compared_but_a_log_without_items_is():
    other = changed(model("b", 9), lambda b: replace(b, item=f"other {b.item}"), lambda _: True)
    assert "have no item in common" in choose_model([model("a", 4), other]).sentence
    choice = choose_model([replace(each, elicitation=None) for each in (model("a", 4), other)])
    assert (choice.model, "assumes that their questions were alike" in choice.notes[0]) == ("b", True)


def test_a_model_against_a_copy_of_itself_is_not_chosen():
    observed = Planted(flips=0.3).observe(items=40, trials=2)
    assert choose_model([observed, observed]).contenders == ("m", "m #2")
