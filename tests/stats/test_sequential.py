"""Confidence sequences, against their definitions worked out another way, and against their promise."""

import math
from functools import cache

import numpy as np
import pytest
from scipy import integrate, optimize
from scipy import stats as reference

from moored import stats
from moored.stats import Estimate
from moored.stats.sequential import (
    BETS,
    STAKES,
    allowing_for_stopping,
    betting_bounds,
    watched_p,
    watched_quantile,
)
from moored.stats.settling import ALIKE, shortfall


def wealth(items, candidate):
    """Plays the game item by item. Each is a list of observations."""
    most, purses = max(map(len, items)), list(STAKES)
    for item in items:
        gain = sum(x - candidate for x in item) / most / candidate
        purses = [purse * (1 + bet * gain) for purse, bet in zip(purses, BETS, strict=True)]
    return sum(purses)


@pytest.mark.parametrize("seed", range(5))
def test_the_bounds_are_where_the_bets_have_won_forty_times_the_stake(seed):
    rng = np.random.default_rng(seed)
    items = [list(rng.beta(1 + seed, 2, rng.integers(1, 6))) for _ in range(40)]
    mirrored = [[1 - x for x in item] for item in items]
    low, high = (optimize.brentq(lambda m, s=s: wealth(s, m) - 40, 0.01, 0.99) for s in (items, mirrored))
    found = betting_bounds(np.array([sum(i) for i in items]), np.array([len(i) for i in items], float))
    assert found == pytest.approx((low, 1 - high), abs=1e-6)


@pytest.mark.parametrize("truth", [0.03, 0.3, 0.5])
def test_the_exact_chance_of_ever_missing_a_rate_is_under_the_promise(truth):
    """Sums the chances of all paths of 150 coin flips. The usual interval, looked at as often, fails."""

    def ever_missed(bounds):
        alive = np.ones(1)
        for n in range(1, 151):
            alive = np.convolve(alive, [1 - truth, truth])
            for order in (range(n + 1), range(n, -1, -1)):
                for hits in (k for k in order if alive[k] > 1e-9):
                    low, high = bounds(hits, n)
                    if low <= truth <= high:
                        break
                    alive[hits] = 0
        return 1 - alive.sum()

    def betting(hits, n):
        return betting_bounds((np.arange(n) < hits).astype(float), np.ones(n))

    assert 0.005 < ever_missed(betting) < 0.05
    assert ever_missed(lambda hits, n: (stats.wilson(hits, n).low, stats.wilson(hits, n).high)) > 0.2


@pytest.mark.parametrize("items", [10, 100, 3000])
def test_the_normal_mixture_equals_its_integral(items):
    def mixed(z, start):
        def density(bet):
            return math.exp(bet * z * math.sqrt(items) - bet**2 * items / 2) * reference.norm.pdf(bet, 0, 0.5)

        return integrate.quad(density, start, 6, points=[z / math.sqrt(items)])[0]

    assert mixed(watched_quantile(items), -6) == pytest.approx(20, rel=1e-5)
    assert watched_p(3.5, items) == pytest.approx(1 / (2 * mixed(3.5, 0)), rel=1e-5)
    assert watched_p(-1, items) == 1


def test_every_kind_of_figure_widens_and_keeps_its_value():
    rng = np.random.default_rng(0)
    items, stated = np.repeat(np.arange(60), 2), rng.integers(5, 11, 120) / 10
    right = rng.random(120) < stated - 0.15

    def figures():
        of_both = (stats.overconfidence, stats.ece, stats.brier, stats.auroc)
        measures = [stats.rate(right, items), stats.mean(stated, items)]
        return [each.estimate for each in (*measures, *(f(stated, right, items) for f in of_both))]

    with allowing_for_stopping():
        watched = figures()
    with allowing_for_stopping(alpha=0.005):
        stricter = figures()
    for usual, wide, wider in zip(figures(), watched, stricter, strict=True):
        assert usual.value == wide.value
        assert wider.low <= wide.low <= usual.low
        assert wider.high > wide.high > usual.high


def test_repeating_a_trial_adds_no_evidence():
    flags = np.arange(30) % 3 == 0
    with allowing_for_stopping():
        once, often = (
            stats.rate(flags).estimate,
            stats.rate(flags.repeat(5), np.arange(30).repeat(5)).estimate,
        )
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize("limit", [0.66, 0.75])
def test_the_items_that_are_said_to_be_missing_about_settle_it(watched, limit):
    def measured(items):
        return stats.rate(np.arange(items) % 10 < 7).estimate

    with allowing_for_stopping(watched):
        total = 100 + shortfall(measured(100), 100, limit).more
        enough, too_few = measured(total * 12 // 100 * 10), measured(total * 7 // 100 * 10)
    assert not enough.low <= limit <= enough.high
    assert too_few.low <= limit <= too_few.high


def test_a_figure_on_the_line_still_gets_a_number():
    found = shortfall(Estimate(0.0, -0.1, 0.1, 50), 50, within=ALIKE)
    assert found.sentence.startswith("About 150 more items would show any gap to be under 5 points")
    assert shortfall(Estimate(0.5, None, None, 1), 1) is None


@pytest.mark.parametrize("apart", [0.04, 0.5, 0.9])
def test_two_equal_models_are_seldom_parted_however_often_one_looks(apart):
    """They differ on the share `apart` of the items. This interval is approximate, so it is tried."""

    @cache
    def are_parted(items, first_alone, second_alone):
        alike = np.arange(items - first_alone - second_alone) % 2
        a, b = (np.r_[[x] * first_alone, [1 - x] * second_alone, alike] for x in (1, 0))
        with allowing_for_stopping():
            gap = stats.difference(stats.rate(a), stats.rate(b)).estimate
        return not gap.low <= 0 <= gap.high

    draws = np.random.default_rng(0).random((200, 128))
    first, second = (draws < apart / 2).cumsum(axis=1), (draws > 1 - apart / 2).cumsum(axis=1)
    looks = range(8, 129, 8)
    parted = [
        any(are_parted(n, a[n - 1], b[n - 1]) for n in looks) for a, b in zip(first, second, strict=True)
    ]
    assert np.mean(parted) <= 0.05
