import math
import random
from collections import Counter
from itertools import pairwise
from statistics import mean

import pytest

from moored.auditing.edge.curve import Curve
from moored.auditing.edge.heights import HeightChange, mean_height
from moored.auditing.edge.search import Reach, Try, audited_rungs, footholds, next_round
from tests.fakes.climber import PlantedClimber


def climb(model, seed=0, most=180, is_lost=lambda _rung, _rng: False):
    rng, tries = random.Random(seed), []
    while places := next_round(tries, most):
        tries += [
            Try(name, rung, None if is_lost(rung, rng) else rng.random() < model.chance(name, rung))
            for name, rung in places
        ]
    assert len(tries) <= most
    return tries


def accuracy_at_the_end(model, tries):
    return mean(model.chance(*place) for place in audited_rungs(footholds(tries), 180))


def reaches(tries):
    return Counter(end.reach for end in footholds(tries).values())


@pytest.mark.parametrize("skill", [2.5, 8.5, 14.5])
@pytest.mark.parametrize("slope", [0.5, 1.5, 30])
def test_it_ends_at_50_to_80_percent_even_where_no_single_rung_does(skill, slope):
    model = PlantedClimber(skill, slope)
    assert all(0.5 <= accuracy_at_the_end(model, climb(model, seed)) <= 0.8 for seed in range(3))


def test_each_ladder_has_its_own_edge_and_one_without_is_left_out():
    model = PlantedClimber(8, leaning={"products": 5, "routes": -5, "orders": -20, "factors": 20})
    ends = footholds(climb(model))
    assert (ends["orders"].reach, ends["factors"].reach) == (Reach.BELOW, Reach.ABOVE)
    places = audited_rungs(ends, 60)
    assert Counter(name for name, _ in places) == dict.fromkeys(
        ("products", "packing", "sequences", "routes"), 15
    )
    assert ends["products"].position == pytest.approx(12.5, abs=1)
    assert ends["routes"].position == pytest.approx(2.5, abs=1)


def test_a_weak_model_is_spared_the_high_rungs_and_most_of_the_climb():
    tries = climb(PlantedClimber(-5))
    assert reaches(tries) == {Reach.BELOW: 6}
    assert len(tries) < 70
    assert max(each.rung for each in tries) <= 5


def test_a_model_is_called_above_only_if_it_was_seen_there():
    assert reaches(climb(PlantedClimber(30))) == {Reach.ABOVE: 6}
    assert Reach.ABOVE not in reaches(climb(PlantedClimber(30), most=18))


def test_cut_off_replies_stop_the_climb_and_are_no_wrong_answers():
    tries = climb(PlantedClimber(30), is_lost=lambda rung, _: rung >= 10)
    assert reaches(tries) == {Reach.CUT_OFF: 6}
    assert {rung for _, rung in audited_rungs(footholds(tries), 180)} == {9}
    assert sum(each.correct is None for each in tries) < 60
    height = mean_height(tries)
    assert (height.value, height.high, height.reason) == (9, 16, "replies were cut off")


def test_replies_lost_at_random_do_not_lower_the_edge():
    model = PlantedClimber(10)
    tries = climb(model, is_lost=lambda _, rng: rng.random() < 0.25)
    assert mean_height(tries).value == pytest.approx(9.4, abs=0.6)
    assert 0.5 <= accuracy_at_the_end(model, tries) <= 0.8


def test_no_usable_reply_gives_no_edge():
    tries = climb(PlantedClimber(8), is_lost=lambda *_: True)
    assert reaches(tries) == {Reach.UNREAD: 6}
    assert mean_height(tries).value is None


def test_the_curve_finds_the_edge_that_the_logistic_formula_gives():
    model = PlantedClimber(7, slope=1.0, slips=0.01)
    right = {rung: round(400 * model.chance("", rung)) for rung in range(3, 12)}
    value, low, high = Curve((rung, n < count) for rung, count in right.items() for n in range(400)).edge()
    truth = 7 + math.log(0.99 / 0.65 - 1)
    assert value == pytest.approx(truth, abs=0.05)
    assert low < truth < high < low + 0.4


def test_a_fall_is_told_from_chance_and_a_new_cut_off_leaves_no_figure():
    same = [climb(PlantedClimber(9), seed) for seed in range(12)]
    assert min(HeightChange(a, b).chance_of_rise(0.01, -1) for a, b in pairwise(same)) > 0.01
    assert HeightChange(same[0], climb(PlantedClimber(7))).chance_of_rise(0.01, -1) < 0.001
    cut_off = climb(PlantedClimber(9), is_lost=lambda rung, _: rung >= 5)
    assert math.isnan(HeightChange(same[0], cut_off).values()[1])
