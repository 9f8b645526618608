import asyncio
import json
import math
import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from moored import InputError, StoppedError
from moored.guard.fitted import load_guard
from moored.guard.guard import Guard
from moored.guard.prompts import PROMPTS
from tests.fakes.provider import completion, failure
from tests.guard.conftest import FORMAT_1
from tests.guard.quiz import KNOWN, NAME, UNKNOWN, QuizModel, gold, knows, question


def test_an_unfitted_guard_shows_signals_and_no_probability(moored_cli, upstream):
    command = ["ask", NAME, question(KNOWN), "--base-url", upstream.url]
    assert json.loads(moored_cli(*command, "--dry-run", "--json").stdout)["calls"] == 8
    assert upstream.requests == []
    found = json.loads(moored_cli(*command, "--json").stdout)
    assert (found["p_correct"], found["decision"], found["calls"]) == (None, "uncalibrated", 8)
    assert found["signals"]["agreement"]["value"] == 1
    assert "moored fit" in moored_cli(*command).stdout


def test_contributions_add_up_to_the_probability(guard):
    found = guard.ask(question(KNOWN))
    odds = load_guard(FORMAT_1).calibrators[0].intercept + sum(s.contribution for s in found.signals.values())
    assert found.p_correct == pytest.approx(1 / (1 + math.exp(-odds)), abs=1e-3)
    assert "calibrated outside the model" in found.message


def test_a_format_1_guard_keeps_its_meaning(upstream):
    with Guard(NAME, guard=FORMAT_1, base_url=upstream.url) as guard:
        found = guard.ask(question(KNOWN))
    assert found.p_correct == pytest.approx(0.9885, abs=0.001)
    assert not found.guaranteed
    assert "another address" in found.warnings[0]


def test_a_cheap_question_under_a_thorough_fit(fitted, upstream):
    with Guard(NAME, base_url=upstream.url, effort="cheap") as guard:
        found = guard.ask(question(KNOWN))
    assert (found.calls, found.decision, found.guaranteed, found.warnings) == (4, "answer", True, ())


def test_probes_run_side_by_side(guard, upstream, model):
    async def slow(body):
        # Each probe waits for the others, since a busy machine can outlast any short delay.
        for _ in range(300):
            if len(upstream.requests) == 1 or upstream.most_in_flight >= 7:
                break
            await asyncio.sleep(0.01)
        return model.respond(body)

    upstream.respond = slow
    guard.ask(question(KNOWN))
    assert upstream.most_in_flight == 7


def test_a_failed_signal_is_missing_and_voids_the_guarantee(guard, upstream, model):
    upstream.respond = lambda body: (
        failure(400) if body["messages"][-1]["content"] == PROMPTS.pushback else model.respond(body)
    )
    found = guard.ask(question(KNOWN))
    assert (found.signals["pushback"].value, found.signals["pushback"].contribution) == (None, None)
    assert found.p_correct > 0.9
    assert not found.guaranteed
    assert "fitted without pushback" in found.warnings[0]


def test_with_every_signal_missing_the_probability_is_withheld(guard, upstream):
    upstream.respond = lambda _: failure(401)
    found = guard.ask(question(KNOWN), answer=gold(KNOWN))
    assert (found.p_correct, found.decision) == (None, "uncalibrated")


def test_a_supplied_answer(guard):
    right, wrong = (guard.ask(question(KNOWN), answer=f"It is {gold(KNOWN + n)}.") for n in (0, 1))
    assert wrong.p_correct < 0.2 < 0.8 < right.p_correct
    assert (right.signals["logprobs"].value, right.guaranteed, right.calls) == (None, False, 7)


def test_confidence_is_asked_after_the_passages(upstream):
    with Guard(NAME, base_url=upstream.url, signals=["confidence"]) as guard:
        found = guard.ask(question(KNOWN), passages=[f"That door is {gold(KNOWN)}."])
    *_, check, _, rating = upstream.requests[-1]["messages"]
    assert "That door is" in check["content"]
    assert rating["content"] == PROMPTS.confidence
    assert found.signals["documents"].value == 1


@pytest.mark.usefixtures("quick_retries")
@pytest.mark.parametrize("outage", [failure(500), failure(401), completion("Ans", "length")])
def test_a_guard_outlasts_an_outage(guard, upstream, model, outage):
    upstream.respond = lambda _: outage if isinstance(outage, dict) else failure(outage.status)
    for _ in range(11):
        with pytest.raises(StoppedError):
            guard.ask(question(KNOWN))
    upstream.respond = model.respond
    assert guard.ask(question(KNOWN)).guaranteed


def test_a_cost_limit_that_cannot_be_kept_stops_the_guard(provider):
    Path("moored.toml").write_text(f'[models."{NAME}"]\nprices = {{input = 1, output = 1}}')
    fake = provider(lambda _: {**completion("Paris"), "usage": None})
    with Guard(NAME, base_url=fake.url, max_cost=0.01) as guard:
        guard.ask(question(KNOWN))
        with pytest.raises(InputError, match="no token counts"):
            guard.ask(question(KNOWN))
    assert len(fake.requests) == 1


def test_the_call_limit_holds_across_questions(upstream):
    with Guard(NAME, base_url=upstream.url, max_calls=10) as guard:
        guard.ask(question(KNOWN))
        guard.ask(question(KNOWN))
        with pytest.raises(StoppedError, match="max-calls"):
            guard.ask(question(KNOWN))
    assert len(upstream.requests) == 10


def test_threads_and_event_loops_share_one_guard(guard):
    numbers = [n for n in range(1000, 1040) if knows(n)]

    def ask(number):
        return guard.ask(question(number)) if number % 2 else asyncio.run(guard.ask_async(question(number)))

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(ask, numbers))
    assert [each.answer for each in found] == [gold(n) for n in numbers]
    assert len({each.id for each in found}) == len(numbers)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_workers_share_one_guard_and_ledger():
    context = multiprocessing.get_context("fork")
    ids = context.SimpleQueue()
    with Guard(QuizModel()) as guard:
        guard.ask(question(KNOWN))
        workers = [
            context.Process(target=lambda: ids.put(guard.ask(question(KNOWN)).id), daemon=True)
            for _ in range(3)
        ]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join(20)
        assert [worker.exitcode for worker in workers] == [0, 0, 0]
        assert [guard.feedback(ids.get(), True).topics[0].n for _ in workers] == [1, 2, 3]
        assert guard.ask(question(KNOWN)).record.n == 3


def test_a_mismatch_is_reported(fitted, upstream):
    with Guard(NAME, base_url=upstream.url, system="Be a pirate.") as guard:
        found = guard.ask(question(KNOWN))
    assert found.p_correct is None
    assert "another system prompt" in found.warnings[0]
    with pytest.raises(InputError, match="fitted with the model openai:quiz"):
        Guard("openai:other", guard=fitted, base_url=upstream.url)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "Upgrade moored"),
        ("{", "", "not valid JSON.*moored fit"),
        ('"format": 1,', "", "not a fitted guard"),
        ('"risk": 0.1', '"risk": 0.1, "risk": 0.5', "'risk' appears twice"),
        ('"weights": [', '"weights": [1, ', "do not match"),
        ('"risk": 0.1', '"risk": NaN', "risk"),
        ('"overall": [', '"overall": [99', "tally"),
        ('"prompts": "', '"prompts": "x', "another version"),
    ],
)
def test_a_file_that_cannot_be_used(old, new, message):
    Path("guard.json").write_text(FORMAT_1.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        Guard(NAME, guard="guard.json")


@pytest.mark.parametrize(
    "arguments",
    [{"question": " "}, {"question": None}, {"question": [{}]}, {"question": "Why?", "answer": ""}],
)
def test_bad_questions(arguments):
    with pytest.raises(InputError):
        Guard(QuizModel()).ask(**arguments)


def test_odd_text_stays_text(moored_cli, provider):
    fake = provider(lambda _: "Answer: \x1b[31m[bold]red")
    result = moored_cli(
        "ask", NAME, "Half \udc80 a {character}?", "--base-url", fake.url, "--topic", "\udc80"
    )
    assert "\\x1b[31m[bold]red" in result.stdout


def test_feedback_updates_the_record_and_warns_of_drift(moored_cli, guard):
    asked = [guard.ask(question(KNOWN), topic="Doors") for _ in range(12)]
    assert all(guard.feedback(each.id, True).drift is None for each in asked)
    for each in asked[1:]:
        guard.feedback(each.id, False)
    found = json.loads(moored_cli("feedback", asked[0].id, "--correct", "--json").stdout)
    assert found["topics"][1] == {"topic": "doors", "right": 1, "n": 12}
    assert found["drift"]["observed"] == 1 / 12
    later = guard.ask(question(UNKNOWN), topic="doors")
    assert (later.record.right, later.record.n, later.guaranteed) == (1, 12, False)
    assert later.warnings[0].startswith("Drift")


@pytest.mark.parametrize("arguments", [["nope", "--wrong"], ["nope"], ["nope", "--wrong", "--correct"]])
def test_bad_feedback(moored_cli, arguments):
    assert moored_cli("feedback", *arguments).exit_code == 2
