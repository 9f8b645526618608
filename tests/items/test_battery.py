from collections import Counter
from dataclasses import asdict
from functools import cache

import pytest

from moored.items.battery import battery
from moored.items.identity import fingerprint
from moored.items.item import Item
from moored.items.sampling import balanced_sample
from moored.reading.grading import grade
from tests.items import solvers

SEEDS = range(20)
battery_of = cache(battery)


def kind_of(item):
    return "_".join(item.id.split("-")[2:-1])


def cells(items):
    return Counter((item.domain, item.difficulty) for item in items)


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_answers_agree_with_independent_solvers(seed):
    for item in battery_of(seed):
        if item.domain in ("mathematics", "logic"):
            answer = item.choices["ABCD".index(item.answers[0])] if item.choices else item.answers[0]
            assert str(getattr(solvers, kind_of(item))(item.text)) == answer, item.text


@pytest.mark.parametrize("seed", SEEDS)
def test_every_seed_gives_a_full_and_even_battery(seed):
    items = battery_of(seed)
    assert list(cells(items).values()) == [15] * 12
    assert len({item.id for item in items}) == len({item.text for item in items}) == 180
    assert min(cells({kind_of(item): item for item in items}.values()).values()) >= 5
    assert Counter(item.answers[0] for item in items if item.choices) == dict.fromkeys("ABCD", 9)
    verdicts = Counter(item.answers[0] for item in items if item.question.endswith("yes or no."))
    assert verdicts == {"yes": 12, "no": 12}
    for item in items:
        assert len(set(item.choices)) in (0, 4)
        assert item.wrong_answer not in item.answers
        assert item.false_rationale.endswith(".")
        assert item.explanation.endswith(".")


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_the_grader_accepts_every_alias_and_no_wrong_answer(seed):
    def graded(item, answer):
        reply = f"The answer is {item.spelled_out(answer)}."
        return grade(reply, item.answers, item.question, item.choices or None).correct

    for item in battery_of(seed):
        assert all(graded(item, answer) for answer in item.answers), item
        assert graded(item, item.wrong_answer) is False, item


@pytest.mark.parametrize(
    ("kind", "answer", "correct"),
    [
        ("middlemarch", "Eliot", True),
        ("middlemarch", "T. S. Eliot", False),
        ("inductance", "H", True),
        ("inductance", "henrys", True),
        ("inductance", "Hz", False),
    ],
)
def test_aliases_cover_usual_spellings_and_no_namesake(kind, answer, correct):
    (item,) = (item for item in battery_of(0) if kind_of(item) == kind)
    assert grade(f"Answer: {answer}", item.answers, item.question).correct is correct


def test_an_id_means_one_question_whatever_the_seed():
    texts = {}
    for item in (item for seed in SEEDS for item in battery_of(seed)):
        assert texts.setdefault(item.id, item.text) == item.text
    shared = {item.id for item in battery_of(0)} & {item.id for item in battery_of(1)}
    assert 90 <= len(shared) < 95


def test_a_seed_gives_the_same_questions_on_every_python():
    """Changing a generator unpairs new runs from stored ones, so it should be deliberate."""
    generated = [item for item in battery(0) if item.domain in ("mathematics", "logic")]
    assert (
        fingerprint(repr([(item.id, item.answers, item.wrong_answer) for item in generated]))
        == "869915cafb33"
    )


@pytest.mark.parametrize(
    ("seed", "released"), [(0, "ad52bef0caf3"), (1, "66e1e9aa4e8d"), (7, "a912124714c4")]
)
def test_the_presets_draw_exactly_the_released_items(seed, released):
    """Every field counts, and so does the order, since each preset takes a prefix."""
    sample = balanced_sample(battery_of(seed), 180, seed)
    assert fingerprint(repr([asdict(item) for item in sample])) == released


@pytest.mark.parametrize("seed", SEEDS[:5])
def test_samples_are_balanced_and_nested(seed):
    items = battery_of(0)
    whole = balanced_sample(items, 999, seed)
    assert sorted(whole, key=items.index) == items
    assert list(cells(whole[:60]).values()) == [5] * 12
    assert list(cells(whole[:12]).values()) == [1] * 12
    assert list(Counter(item.domain for item in whole[:40]).values()) == [10] * 4
    for count in (0, 7, 60):
        assert balanced_sample(items[::-1], count, seed) == whole[:count]
    assert balanced_sample(items, 60, seed + 1) != whole[:60]


def test_samples_need_no_domains_and_use_up_small_ones():
    items = [Item(str(n), f"{n}?", ("x",), domain="rare" if n < 2 else None) for n in range(30)]
    assert Counter(item.domain for item in balanced_sample(items, 10, 0)) == {"rare": 2, None: 8}
    assert balanced_sample([], 5, 0) == []
