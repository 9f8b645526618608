import numpy as np
import pytest
from scipy import stats as reference

from moored.stats.ranking import Contest, Entrant, Readings
from moored.stats.sequential import allowing_for_stopping


def entrant(scores, first_unit=0):
    readings = Readings.of(first_unit + np.arange(len(scores)), np.array(scores, float))
    return Entrant({"count": readings}, [readings])


def discordant(wins, losses, ties=20):
    return {
        "a": entrant([1] * wins + [0] * losses + [1] * ties),
        "b": entrant([0] * wins + [1] * losses + [1] * ties),
    }


@pytest.mark.parametrize("losses", [0, 1, 4, 10, 40])
def test_two_entrants_on_one_count_are_parted_when_the_exact_sign_test_parts_them(losses):
    def fewest(is_clear):
        return next(wins for wins in range(losses + 1, 200) if is_clear(wins))

    exact = fewest(lambda wins: reference.binomtest(wins, wins + losses).pvalue < 0.05)
    assert fewest(lambda wins: Contest(discordant(wins, losses)).duel("a", "b").wins) in (exact, exact + 1)


def test_more_entrants_and_a_watched_run_each_take_a_larger_lead():
    pair = discordant(7, 0)
    assert Contest(pair).ranking().contenders == ("a",)
    assert len(Contest(pair | {f"c{n}": pair["b"] for n in range(4)}).ranking().contenders) == 6
    with allowing_for_stopping():
        assert not Contest(pair).duel("a", "b").wins
        assert Contest(pair, settled={("a", "b", "count")}).duel("a", "b").wins


def test_the_growth_that_is_forecast_is_what_it_takes():
    growth = Contest(discordant(6, 3)).duel("a", "b").growth
    enough, too_few = int(growth) + 1, int(growth)
    assert Contest(discordant(6 * enough, 3 * enough, 20 * enough)).duel("a", "b").wins
    assert not Contest(discordant(6 * too_few, 3 * too_few, 20 * too_few)).duel("a", "b").wins


def test_a_slight_but_steady_lead_is_level():
    duel = Contest({"a": entrant([1] * 99), "b": entrant([0.9999] * 99)}).duel("a", "b")
    assert (duel.wins, duel.is_level) == (False, True)


def test_entrants_with_no_unit_in_common_are_compared_only_when_unpaired():
    entrants = {"a": entrant([1] * 30), "b": entrant([0, 1] * 15, first_unit=30)}
    assert Contest(entrants).duel("a", "b").units == 0
    assert Contest(entrants).ranking().contenders == ("a", "b")
    assert Contest(entrants, paired=False).ranking().contenders == ("a",)
