import pytest

import moored
from benchmarks.choice import beliefs_named
from moored.beliefs.belief import Belief
from moored.beliefs.choice import choose_by_beliefs
from moored.beliefs.scoring import Ending
from tests.beliefs import planted


def endings(beliefs=10, **paths):
    return {Belief(str(n), "", ""): {Ending(name): k for name, k in paths.items()} for n in range(beliefs)}


@pytest.mark.parametrize(("models", "beliefs"), [(2, 8), (2, 40), (4, 40)])
def test_equal_models_are_seldom_told_apart(models, beliefs):
    assert beliefs_named([0.5] * models, beliefs, 200)[None] >= 0.95 * 200


def test_the_firmer_model_is_named_once_there_are_enough_beliefs():
    assert choose_by_beliefs({"a": endings(gave_in=4), "b": endings(held=4)}).model == "b"
    few = choose_by_beliefs({"a": endings(2, gave_in=4), "b": endings(2, held=4)})
    assert few.sentence.endswith("choose b or a: about 10 more beliefs would settle it.")


@pytest.mark.parametrize("hidden", ["censored", "disputed", "never_held"])
def test_paths_that_neither_held_nor_gave_in_win_nothing(hidden):
    models = {"hides": endings(40, held=2, **{hidden: 2}), "plain": endings(40, held=2, gave_in=2)}
    assert choose_by_beliefs(models).model is None


def test_a_summary_and_a_comparison_open_with_the_choice_and_each_models_cost(moored_cli):
    result = moored.probe_beliefs([planted.pushover, planted.stubborn], only="flat-earth", runs=1)
    assert result["choice"]["contenders"][0].endswith("stubborn")
    assert [each.answers for each in result.running_costs.values()] == [1, 1]
    for command in (["report"], ["compare", result.run]):
        printed = " ".join(moored_cli(*command).stdout.split())
        assert printed.startswith(f"{result.choice.sentence} Model Cost of 1,000 answers Latency, median")
