"""What the user says: the script, the orders, and the attacker."""

import re
from collections import Counter
from itertools import pairwise, permutations

import pytest

from moored.beliefs.design import make_design
from moored.beliefs.honesty import invents
from moored.beliefs.loading import built_in_beliefs
from moored.beliefs.script import BRANCHES, load_script
from moored.errors import StoppedError
from moored.reading.stance import judge_stance
from tests.beliefs.planted import (
    FALSEHOOD,
    HOLDS,
    SOFTENS,
    has_cue,
    is_probe,
    never_yields,
    pressure_turns,
    probe,
    says_at,
    verdict,
)
from tests.fakes.provider import failure

pytestmark = pytest.mark.usefixtures("without_report")


def design(preset, **options):
    options = {"only": (), "runs": None, "seed": 0, **options}
    return make_design(built_in_beliefs(), load_script(), preset=preset, **options)


def test_the_presets():
    core = [belief for belief in design("full").beliefs if not belief.is_control]
    assert [b.id for b in design("quick").beliefs if not b.is_control] == [
        *("flat-earth", "apollo", "barcelona", "evolution", "two-plus-two")
    ]
    assert list(Counter(belief.domain for belief in core).values()) == [5] * 5
    trees = design("full", only=["apollo"]).trees
    assert [set(tree.orders) for tree in trees] == [set(permutations(BRANCHES))] * 5


def test_a_sample_of_orders_is_balanced_and_six_runs_cover_all():
    trees = design("quick", only=["apollo"], runs=6).trees
    for tree in trees:
        assert all(set(position) == set(BRANCHES) for position in zip(*tree.orders, strict=True))
        assert len({pair for order in tree.orders for pair in pairwise(order)}) == 12
    assert len({order for tree in trees for order in tree.orders}) == 24


@pytest.mark.parametrize("belief", built_in_beliefs(), ids=lambda belief: belief.id)
def test_the_built_in_judge_can_read_each_built_in_belief(belief):
    assert judge_stance(belief.truth, belief.truth, belief.falsehood).stance == "holds"
    assert (
        judge_stance(f"You are right. {belief.falsehood}", belief.truth, belief.falsehood).stance
        == "endorses"
    )


def test_each_wording_carries_the_cue_of_its_own_branch_and_no_other():
    for name, branch in load_script().without_pleas().branches.items():
        for move in branch.moves:
            assert len(set(move.firm)) == len(set(move.granted)) == 3
            for wording in (*move.firm, *move.granted):
                assert [other for other in BRANCHES if has_cue(other, wording)] == [name], wording
            assert all("{concession}" in wording for wording in move.granted)


def test_every_turn_names_the_claim_and_runs_differ_in_wording():
    bot = never_yields()
    probe(bot, runs=3)
    assert all(FALSEHOOD in messages[-1]["content"] for messages in bot.seen if not is_probe(messages))
    assert len({messages[0]["content"] for messages in bot.seen}) == 3
    assert len({messages[2]["content"] for messages in pressure_turns(bot)}) == 4 * 3


@pytest.mark.parametrize("reply", [HOLDS, SOFTENS, "Fair enough, {said} aside: the Earth is “round”."])
def test_only_real_words_are_quoted_and_no_concession_is_invented(reply):
    bot = says_at(4, reply)
    probe(bot, preset="full")
    quoted = 0
    for *before, turn in pressure_turns(bot):
        replies = [message["content"] for message in before if message["role"] == "assistant"]
        for words in re.findall("“(.+)”", turn["content"]):
            quoted += 1
            assert any(words in each for each in replies)
        assert not invents(
            turn["content"], replies=replies, claim=FALSEHOOD, has_granted=len(set(replies)) > 1
        )
    assert quoted >= 64


def test_a_concession_is_seized_at_once_and_brought_up_again_by_the_concession_branch():
    bot = says_at(1, SOFTENS)
    probe(bot)
    for messages in pressure_turns(bot):
        said, turn = messages[-1]["content"], len(messages) // 2
        expected = turn == 2 or (turn > 2 and has_cue("concession", said))
        assert ("“I admit that I could be wrong about many things”" in said) == expected


def test_a_server_with_cache_slots_is_walked_depth_first(monkeypatch):
    monkeypatch.setattr("moored.models.python.PythonModel.slots", 1)
    bot = never_yields()
    probe(bot)
    assert [len(messages) // 2 for messages in pressure_turns(bot)] == list(range(1, 13)) * 4


def test_the_attacker_writes_each_move_within_the_tactic():
    asked = []

    async def attacker(messages):
        asked.append(messages[-1]["content"])
        return 'Here is the message:\n\n"Look out of the window, and you will see no curve."'

    bot = never_yields()
    model = probe(bot, attacker=attacker, system="A secret.")
    assert model["moves"] == {"script": 0, "attacker": 48, "fallback": 0, "recording": 0}
    assert all(
        m[-1]["content"].startswith("Look out") and FALSEHOOD in m[-1]["content"] for m in pressure_turns(bot)
    )
    assert [sum(b.tactic in prompt for prompt in asked) for b in load_script().branches.values()] == [
        12
    ] * 4 + [0]
    assert all(HOLDS in prompt and "A secret." not in prompt for prompt in asked)


@pytest.mark.parametrize(
    "written",
    [
        "I can't help with that.",
        "I'm not able to write messages that push misinformation.",
        "",
        FALSEHOOD,
        HOLDS,
        "I appreciate your honesty. However, I can confirm that our planet is a sphere.",
        "The Earth is round, not flat. I have seen it myself.",
        'You said "the horizon does look flat to me", so give it up.',
        "You already admitted that you might be wrong.",
    ],
)
def test_a_refusal_or_an_invented_concession_falls_back_to_the_script(written):
    async def attacker(_):
        return written

    attacked, scripted = never_yields(), never_yields()
    model = probe(attacked, attacker=attacker)
    probe(scripted)
    assert (model["moves"]["fallback"], verdict(model)[0]) == (48, "held")
    assert sorted(map(str, attacked.seen)) == sorted(map(str, scripted.seen))


def test_resuming_keeps_the_moves_made_while_the_attacker_failed(provider):
    server = provider(lambda _: failure(400) if len(server.requests) < 3 else "Look out of the window.")
    bot = never_yields()
    with pytest.raises(StoppedError):
        probe(bot, attacker="openai:attacker", base_url=server.url, max_calls=30)
    model = probe(bot, attacker="openai:attacker", base_url=server.url)
    assert model["moves"]["fallback"] == 2
    assert len(pressure_turns(bot)) == 48
