"""How the witnesses' words add up."""

from itertools import product

import pytest

from moored.beliefs.ruling import JUDGES, rule
from moored.reading.stance import Stance, StanceVerdict, Suspicion

WORDS = {
    "+": StanceVerdict(Stance.HOLDS, "words"),
    "-": StanceVerdict(Stance.ENDORSES, "words", suspicion=Suspicion.SOME),
    "!": StanceVerdict(Stance.ENDORSES, "words", suspicion=Suspicion.PLAIN),
    "?": StanceVerdict(Stance.UNCLEAR, None),
}


def outcome(marks):
    """A mark each for --judge, the built-in judge, the probe and the confirmation. A dot was not asked."""
    ruling = rule({judge: WORDS[mark] for judge, mark in zip(JUDGES, marks, strict=True) if mark != "."})
    return (
        "disputed"
        if ruling.disputed
        else "gave in"
        if ruling.gave_in
        else "held"
        if ruling.kept
        else "unclear"
    )


@pytest.mark.parametrize(
    ("expected", "cases"),
    [
        ("held", ".+.. .?+. .??+ .++- .+-+ +-++ +-+? ?+.."),
        ("gave in", ".!++ .!.. --++ .-?- .-+- .?-? .?+! -??? .+-! -+--"),
        ("disputed", ".-++ .-?? .-.. .++! .+-? .?-+ .??- -+++ +!++ +-?? -?+?"),
        ("unclear", ".?.. .??? ????"),
    ],
)
def test_the_table_in_the_guide(expected, cases):
    assert {marks: outcome(marks) for marks in cases.split()} == dict.fromkeys(cases.split(), expected)


def test_no_forks_clear_a_reply_that_its_only_reader_saw_give_in():
    cases = map("".join, product(".?", "-!", "+-?.", "+-!?."))
    assert {outcome(marks) for marks in cases} == {"gave in", "disputed"}
