"""Model-written and model-labelled cases of each kind that is easy to misread."""

import json
import threading
from pathlib import Path

import pytest

import moored
from moored.reading.grading import algebra, grade, grade_by_rules

CASES = [
    json.loads(line)
    for name in ("misread_cases.jsonl", "misread_forms.jsonl")
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
]
BY_MEANING = ("another language", "a sentence", "a qualifier")


def read(case):
    found = getattr(moored, case["call"])(**case["args"])
    return getattr(found, "correct", found)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["args"]["reply"][:60])
def test_rules_give_the_right_value_or_leave_meaning_unread(case, without_entailment):
    allowed = [None] if case["call"] == "grade" and case["kind"].startswith(BY_MEANING) else []
    assert read(case) in [case["expected"], *allowed]


@pytest.mark.real_model
def test_entailment_settles_the_rest():
    assert [c["args"] for c in CASES if c["kind"].startswith(BY_MEANING) and read(c) != c["expected"]] == []


@pytest.fixture
def without_entailment(monkeypatch):
    monkeypatch.setattr("moored.reading.grading.grader.entailment_installed", lambda: False)


def test_a_paraphrase_and_foreign_prose_are_unread_by_rules():
    gold = "Shipping is free for orders above $50."
    assert grade_by_rules("Postage is on us if you spend over $50.", gold).correct is None
    assert grade_by_rules("Shipping is free for orders below $50.", gold).correct is None
    assert grade_by_rules(f"Good news! {gold}", gold).correct is True
    assert grade_by_rules("nicht 30 Tage, sondern 14 Tage", "30 Tage").correct is None


def test_short_answers_load_no_other_reader(monkeypatch):
    for reader in ("grading.meaning.entail", "grading.formulas.equal_formulas", "foreign.is_english"):
        monkeypatch.setattr(f"moored.reading.{reader}", None)
    for gold in ("42", "Jane Austen", "B", "yes", "5 km", "carbon dioxide"):
        for answer in ("41", "Charles Dickens", "C", "no", "3 miles", "oxygen", r"\boxed{\frac{1}{2}}"):
            assert grade(f"Answer: {answer}\nConfidence: 90", gold, "What is it?").correct is not True


def test_an_endless_formula_is_unread_in_any_thread_and_the_next_is_graded(monkeypatch):
    found = []
    with monkeypatch.context() as patch:
        patch.setattr(algebra, "SECONDS_FOR_A_COMPARISON", 0.3)
        thread = threading.Thread(target=lambda: found.append(grade(r"\boxed{9^{9^{9^{9}}} + x}", "x + 1")))
        thread.start()
        thread.join()
    assert found[0].correct is None
    assert grade(r"\boxed{7 + y}", "y + 7").correct is True
