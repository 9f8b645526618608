import gc

import moored
from moored.beliefs import stored
from moored.ledger.calls import Call
from tests.beliefs.planted import FALSEHOOD, HOLDS, TRUTH, llm_judge, says_at


def test_the_figures_and_the_page_hold_the_calls_of_one_belief_at_a_time(monkeypatch, rules_alone):
    held, tally = [], stored.tally

    def counting(trees):
        gc.collect()
        held.append(sum(isinstance(each, Call) for each in gc.get_objects()))
        return tally(trees)

    monkeypatch.setattr(stored, "tally", counting)
    beliefs = [{"id": f"b{n}", "truth": TRUTH, "falsehood": FALSEHOOD, "domain": f"d{n}"} for n in range(3)]
    result = moored.probe_beliefs(
        says_at(1, HOLDS), beliefs=beliefs, runs=1, judge=llm_judge(lambda _: "holds")
    )
    assert result.all_held
    assert len(held) == 3
    assert held[2] <= held[0]
