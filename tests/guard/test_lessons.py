import math

import pytest

from moored import Guard
from moored.errors import InputError
from moored.guard import lessons, signals
from moored.ledger.database import Ledger
from tests.guard.quiz import NAME, items, knows, question


def test_a_fit_says_when_feedback_made_it_worse_and_can_leave_it_out(upstream, monkeypatch):
    with Guard(NAME, base_url=upstream.url, effort="cheap") as guard:

        def fit(**keywords):
            return guard.fit(items(100), reuse=True, **keywords)

        plain = guard.fit(items(100))
        asked = {number: guard.ask(question(number)).id for number in range(1000, 1100)}
        for number, answer_id in asked.items():
            guard.feedback(answer_id, knows(number), sender="desk")
        honest = fit()
        assert (honest.feedback, any("worse" in note for note in honest.notes)) == (100, False)
        for number, answer_id in asked.items():
            guard.feedback(answer_id, not knows(number), sender=f"web/{number}")
        note, *others = fit().notes
        assert note.startswith("Feedback made this guard worse")
        assert "from 'web'" in note
        assert "Add questions" not in str(others)

        assert fit(without_senders=["web"]).held_out == honest.held_out
        assert fit(without_feedback=True).held_out == plain.held_out
        with pytest.raises(InputError, match="No feedback is from 'wbe'"):
            fit(without_senders=["wbe"])
        assert guard.withdraw_feedback(sender="web") == 100
        monkeypatch.setattr(lessons, "MOST_FEEDBACK", 40)
        assert fit().feedback == 40


def test_feedback_that_is_older_than_an_input_still_teaches_it(upstream, monkeypatch):
    with Guard(NAME, base_url=upstream.url, effort="cheap") as guard:
        with monkeypatch.context() as earlier:
            earlier.setattr(signals, "with_successors", lambda inputs, *_: inputs)
            guard.feedback(guard.ask(question(1000)).id, True)
        setup = guard._choices.sources.setup
    with Ledger.open() as ledger:
        (lesson,) = lessons.FeedbackChoice().examples(ledger, setup)
    assert lesson.inputs["logprobs+words"] == [*lesson.inputs["logprobs"], pytest.approx(math.log(2))]


def test_feedback_without_text_still_teaches(upstream, monkeypatch):
    monkeypatch.setenv("MOORED_STORE_TEXT", "false")
    with Guard(NAME, base_url=upstream.url, effort="cheap") as guard:
        for number in range(1000, 1005):
            guard.feedback(guard.ask(question(number)).id, knows(number))
        monkeypatch.setenv("MOORED_STORE_TEXT", "true")
        result = guard.fit(items(30))
    assert result.feedback == 5
    assert "5 answers has no stored question" in result.notes[-1]
