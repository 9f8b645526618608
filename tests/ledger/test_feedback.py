import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from moored.errors import InputError
from moored.guard.feedback import record_outcome, withdraw
from moored.ledger.database import Ledger
from moored.ledger.feedback import count_again, tallies
from moored.ledger.guard import StoredAnswer, answers_with_outcomes, store_answer
from moored.ledger.runs import begin_run

IDS = [f"answer{number}" for number in range(8)]


@pytest.fixture
def ledger(either_database):
    with Ledger.open() as opened:
        run, _ = begin_run(opened, "ask", {}, models=["m"], command=None, versions={})
        for name in IDS:
            store_answer(opened, StoredAnswer(name, run.id, "m", "s", None, "q", "a", "asked", {}, None, "x"))
        yield opened


def test_the_tallies_follow_any_course_of_feedback_and_withdrawals(ledger):
    chance, said = random.Random(0), []
    for _ in range(150):
        answer, sender = chance.choice(IDS), chance.choice(["web", "web/1", "web2", "ann"])
        if chance.random() < 0.8:
            correct = chance.random() < 0.5
            record_outcome(ledger, answer, correct, sender, sender)
            said = [each for each in said if each[:2] != (answer, sender)] + [(answer, sender, correct)]
        else:
            only = chance.choice([answer, None])
            gone = [e for e in said if only in (None, e[0]) and sender in (e[1], e[1].partition("/")[0])]
            assert withdraw(ledger, only, sender) == len(gone)
            said = [each for each in said if each not in gone]
        standing = {answer: (topic, correct) for answer, topic, correct in said}.values()
        counts = Counter((name, correct) for topic, correct in standing for name in (None, topic))
        expected = {
            name: (counts[name, True], counts[name, True] + counts[name, False]) for name, _ in counts
        }
        assert tallies(ledger, "m", 10) == expected
    count_again(ledger)
    assert tallies(ledger, "m", 10) == expected


def test_feedback_from_many_connections_at_once_is_counted_once(ledger):
    def send(number):
        with Ledger.open() as own:
            for answer in IDS:
                record_outcome(own, answer, True, sender=str(number))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, range(4)))
    assert tallies(ledger, "m", 10) == {None: (8, 8), "asked": (8, 8)}


def test_leaving_a_sender_out_uncovers_the_feedback_before_theirs(ledger):
    record_outcome(ledger, IDS[0], True, sender="ann")
    for answer in IDS[:2]:
        record_outcome(ledger, answer, False, sender="web/7")
    assert [each.correct for each in answers_with_outcomes(ledger, "m")] == [False, False]
    assert [(a.correct, a.sender) for a in answers_with_outcomes(ledger, "m", ["web"])] == [(True, "ann")]


@pytest.mark.parametrize("field", ["answer_id", "topic", "sender", "correct"])
def test_a_huge_field_is_refused_and_not_echoed(ledger, field):
    with pytest.raises(InputError) as raised:
        record_outcome(ledger, **{"answer_id": IDS[0], "correct": True, field: "x" * 3_000_000})
    assert len(str(raised.value)) < 300
    assert tallies(ledger, "m", 10) == {}
