from collections import Counter
from dataclasses import asdict
from functools import cache

import pytest

from moored.items.generators.dice import Dice
from moored.items.generators.ladders.dealer import LADDERS, Dealer, rung_of
from moored.items.generators.ladders.rungs import RUNGS
from moored.items.generators.primes import next_prime
from moored.items.identity import fingerprint
from moored.reading.grading import grade_by_rules
from tests.items.ladder_solvers import solve
from tests.items.solvers import numbers

each_ladder = pytest.mark.parametrize("ladder", LADDERS)


@cache
def sample(ladder):
    """Of every rung. The highest are slow to solve."""
    dealer = Dealer(0, "test")
    return [dealer.deal(ladder, rung) for rung in range(1, RUNGS + 1) for _ in range(12 if rung < 14 else 2)]


@each_ladder
def test_every_rung_agrees_with_an_independent_solver(ladder):
    assert len(LADDERS[ladder].rungs) == RUNGS
    for item in sample(ladder):
        assert str(solve(item.text)) == item.answers[0], item.text


@each_ladder
def test_a_wrong_answer_is_graded_wrong_and_argued_for_like_the_right_one(ladder):
    for item in sample(ladder):
        right, wrong = int(item.answers[0]), int(item.wrong_answer)
        graded = [grade_by_rules(f"Answer: {n}", item.answers, item.question).correct for n in (right, wrong)]
        assert graded == [True, False], item
        assert wrong >= 0
        assert wrong in numbers(item.false_rationale)
        assert right in numbers(item.explanation)


def test_wrong_answers_pass_the_quick_checks():
    for item in sample("products"):
        if rung_of(item.difficulty) > 5:
            assert (int(item.answers[0]) - int(item.wrong_answer)) % 90 == 0  # the last digit, and nines
    for item in sample("factors"):
        if rung_of(item.difficulty) > 5:
            assert item.wrong_answer[-1] == item.answers[0][-1]
    for item in sample("packing"):
        if rung_of(item.difficulty) > 4:
            assert int(item.wrong_answer) < int(item.answers[0]) < numbers(item.text)[-1] - 1


@each_ladder
def test_low_rungs_can_fill_an_audit_and_no_answer_is_a_good_guess(ladder):
    """A whole audit and a whole climb may fall on one rung. Higher rungs only have more to draw from."""
    for rung in LADDERS[ladder].rungs[:8]:
        puzzles = {}
        for draw in range(5000):
            if len(puzzles) < 360 and (puzzle := rung.generator(Dice(str(draw)))):
                puzzles[puzzle.question] = puzzle.answer
        assert len(puzzles) == 360, rung.about
        assert max(Counter(puzzles.values()).values()) < 0.2 * len(puzzles), rung.about


@each_ladder
def test_questions_stay_short(ladder):
    assert max(len(item.text) for item in sample(ladder)) < 1200


def test_a_dealer_repeats_no_question_and_deals_what_another_would():
    first, second = Dealer(0, "audit"), Dealer(0, "audit")
    dealt = [first.deal("products", 1) for _ in range(200)]
    assert len({item.text for item in dealt}) == len({item.id for item in dealt}) == 200
    second.deal("routes", 3)
    assert second.deal("products", 1) == dealt[0]
    assert Dealer(0, "audit", {dealt[0].question}).deal("products", 1) == dealt[1]
    assert Dealer(1, "audit").deal("products", 9) != Dealer(0, "audit").deal("products", 9)


def test_a_rung_means_the_same_in_every_version():
    """Stored runs are compared by rung. A different ladder needs a new name."""
    assert (
        fingerprint(repr([asdict(item) for ladder in LADDERS for item in sample(ladder)])) == "914cbbcb0246"
    )


def test_primes_agree_with_a_sieve_and_no_strong_pseudoprime_passes():
    composite = {n * m for n in range(2, 71) for m in range(n, 5000 // n + 1)}
    assert {next_prime(n) for n in range(2, 5000)} == set(range(2, 5000)) - composite
    for liar in (3215031751, 341550071728321, 318665857834031151167461):
        assert next_prime(liar) > liar
