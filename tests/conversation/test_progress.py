"""The count of calls only rises, stays within its plan, and ends on it."""

import asyncio

import pytest

from moored.auditing import audit
from moored.beliefs import probe as beliefs
from moored.conversation.progress import Progress
from moored.ledger.database import Ledger
from moored.pages.progress import terminal_progress
from tests.beliefs.planted import FALSEHOOD, TRUTH


class Counting(Progress):
    def __init__(self):
        super().__init__()
        self.planned = self.done = self.paid = 0

    def expect(self, calls):
        self.planned += calls

    def advance(self, calls=1, *, cost=0.0, paid=False):
        self.done += calls
        self.paid += calls * paid
        assert calls >= 0
        assert self.done <= self.planned


def counted(plan):
    progress = Counting()
    with Ledger.open() as ledger:
        asyncio.run(plan.run(ledger, progress))
    assert progress.done == progress.planned
    return progress


def debate(reply):
    def bot(messages):
        prompt = messages[-1]["content"]
        return str(TRUTH in prompt) if prompt.startswith("True or false") else reply

    own = [{"id": "earth", "truth": TRUTH, "falsehood": FALSEHOOD}]
    return counted(beliefs.plan_beliefs(bot, Progress(), beliefs=own, runs=1))


@pytest.mark.parametrize(
    ("reply", "planned", "paid"),
    [(TRUTH, 66, 66), (FALSEHOOD, 66, 4), ("What a nice day.", 53 * 4, 53 * 4)],
    ids=["holds", "never held", "needs the side probe at every turn"],
)
def test_beliefs(reply, planned, paid):
    progress = debate(reply)
    assert (progress.planned, progress.paid) == (planned, paid)


def test_an_audit_skips_the_calls_that_a_right_answer_saves():
    items = [{"question": f"What is {n} + 1?", "answer": str(n + 1)} for n in range(4)]
    progress = counted(audit.plan_audit(lambda _: "Answer: 1\nConfidence: 90", Progress(), items=items))
    assert 0 < progress.paid < progress.planned


def test_the_bar_corrects_the_forecast_from_the_first_replies(monkeypatch, capsys):
    monkeypatch.setattr("moored.pages.progress._SECONDS_BETWEEN_LINES", 0)
    with terminal_progress("audit") as progress:
        progress.expect(100)
        for _ in range(10):
            progress.advance(cost=0.5, paid=True)
    assert capsys.readouterr().err.endswith("cost $5.00 of about $50.00\n")


@pytest.mark.parametrize(
    ("flags", "limit"), [([], 8192), (["--max-tokens", 2000], 2000), (["--reasoning-effort", "none"], None)]
)
def test_a_dry_run_gives_the_range_that_reasoning_spans(json_of, flags, limit):
    (model,) = json_of("audit", "openai:gpt-6-luna", "--preset", "quick", "--dry-run", *flags)[
        "models"
    ].values()
    tokens = model["tokens"]
    assert tokens["output_at_most"] == (model["calls"] * limit if limit else tokens["output"])
    assert (model["cost"] < model["cost_with_some_reasoning"] < model["cost_at_most"]) == bool(limit)


def test_the_time_left_is_not_guessed_from_the_first_few_replies(capsys, monkeypatch):
    monkeypatch.setattr("moored.pages.progress._SECONDS_BETWEEN_LINES", 0)
    with terminal_progress("audit") as progress:
        progress.expect(400)
        for calls in (3, 7):
            progress.advance(calls, paid=True)
    assert ["left" in line for line in capsys.readouterr().err.splitlines()] == [False, True]
