"""A quick run of the coverage benchmark."""

import numpy as np
import pytest

from benchmarks.interval_coverage import TARGETED, WORLDS, coverage, false_positives


@pytest.mark.parametrize(("items", "trials"), [(12, 5), (40, 3)])
def test_intervals_cover_the_truth_with_correlated_trials(items, trials):
    rng, world = np.random.default_rng(0), WORLDS[0]
    shares = coverage(world, world.truth(rng, 100_000), items, trials, 600, rng)
    assert all(0.92 <= shares[name] <= 0.98 for name in TARGETED), shares
    assert min(shares.values()) >= 0.92, shares


def test_deciding_tests_keep_their_false_positive_rate_where_the_papers_do_not():
    rates = false_positives(12, 5, 100, np.random.default_rng(0))
    # Of 100 runs at a true 5%, more than 10 come up about once in a hundred times.
    assert max(rate for name, rate in rates.items() if "paper" not in name) <= 0.1, rates
    assert rates["H1 alike, paper"] > 0.9
    assert rates["H3 one pair, paper"] > 0.1
