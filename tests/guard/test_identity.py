"""A guard's guarantee holds only for the chatbot and the readers that it was fitted with."""

import pytest

from moored import Guard
from moored.guard import readers
from tests.guard.quiz import KNOWN, QuizModel, items, question


def test_this_version_reads_as_the_first_release_did():
    assert readers.reader_versions().items() >= readers.FIRST_RELEASE.items()


def test_a_changed_stemmer_withdraws_the_guarantee(fitted, upstream, monkeypatch):
    def ask():
        with Guard("openai:quiz", base_url=upstream.url) as guard:
            return guard.ask(question(KNOWN))

    assert ask().guaranteed
    monkeypatch.setattr(readers, "content_stems", lambda text: frozenset(text.lower().split()))
    found = ask()
    assert (found.guaranteed, found.p_correct) == (False, pytest.approx(0.9885, abs=0.001))
    assert "reads some signals otherwise" in found.warnings[0]


def test_another_object_of_the_class_gets_no_guarantee():
    with Guard(QuizModel()) as guard:
        guard.fit(items(), risk=0.2)
    with Guard(QuizModel()) as same, Guard(QuizModel(confidence="40")) as other:
        assert same.ask(question(KNOWN)).guaranteed
        found = other.ask(question(KNOWN))
    assert not found.guaranteed
    assert "code or state" in found.warnings[0]
