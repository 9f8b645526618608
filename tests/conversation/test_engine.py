import asyncio
import itertools
import json
import time

import pytest

from moored.conversation import caller
from moored.conversation.engine import Engine
from moored.conversation.options import ModelOptions
from moored.conversation.tasks import run_sync, together
from moored.errors import InputError, StoppedError
from moored.ledger.database import Ledger
from moored.ledger.runs import list_runs
from moored.ledger.spending import spending
from moored.outcome import Outcome
from tests.fakes.provider import completion, failure


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(caller, "RETRY_DELAYS", (0.001,) * 5)
    monkeypatch.setattr(caller, "RATE_LIMIT_DELAYS", (0.01,) * 30)


def converse(protocol, model="openai:fake", **keywords):
    """Run `protocol(subject)` as a whole run, and return its result."""

    async def go():
        options = ModelOptions(**keywords)
        specs = options.subjects(model)
        with Ledger.open() as ledger:
            engine = Engine(ledger, specs, options)
            async with engine.run("audit", {}, [specs[0].name], None) as run:
                return await protocol(engine.participant(run, specs[0].name))

    return run_sync(go())


def questions(count, turns=1):
    async def protocol(subject):
        replies = []

        async def ask(number):
            conversation = subject.start(str(number))
            for turn in range(turns):
                conversation = await conversation.ask(f"question {number}", step=str(turn))
                replies.append(conversation.reply)

        await subject.each(range(count), ask, calls=lambda _: turns)
        return replies

    return protocol


def test_branches_fork_from_one_prefix_and_reasoning_is_not_sent_back(provider):
    fake = provider(lambda body: f"<think>hmm</think>re {body['messages'][-1]['content']}")

    async def protocol(subject):
        root = await subject.start("t").ask("root", step="root")
        return await together(root.ask(side, step=side) for side in ("left", "right"))

    left, right = converse(protocol, base_url=fake.url, system="Be kind.")
    assert [m["content"] for m in right.messages] == ["Be kind.", "root", "re root", "right", "re right"]
    assert len(fake.requests) == 3
    with Ledger.open() as ledger:
        parent, sent, reasoning, raw = ledger.row(
            "SELECT parent, sent, reasoning, raw FROM calls WHERE id = ?", [left.call.id]
        )
    assert (parent, json.loads(sent)["model"], reasoning) == (left.history[0].id, "fake", "hmm")
    assert "<think>" in raw


def test_five_trials_of_one_question_are_five_calls(provider):
    fake = provider(lambda _: "4")
    converse(
        lambda s: together(s.start(f"trial {n}").ask("2+2?", step="a") for n in range(5)), base_url=fake.url
    )
    assert len(fake.requests) == 5


def test_max_calls_is_exact_and_resuming_repeats_nothing(provider):
    fake = provider(lambda _: "fine")
    for made in (7, 14):
        with pytest.raises(StoppedError, match="--max-calls 7"):
            converse(questions(10, turns=2), base_url=fake.url, max_calls=7)
        assert len(fake.requests) == made
    assert len(converse(questions(10, turns=2), base_url=fake.url)) == len(fake.requests) == 20
    converse(questions(10, turns=2), base_url=fake.url)
    with Ledger.open() as ledger:
        assert [bool(run.finished) for run in list_runs(ledger)] == [True, True]


def test_max_cost_holds_with_many_calls_in_flight(provider, tmp_path):
    (tmp_path / "moored.toml").write_text('[models."openai:fake"]\nprices = {input = 10000, output = 0}')
    fake = provider(lambda _: "ten cents")
    with pytest.raises(StoppedError, match="--max-cost"):
        converse(questions(100), base_url=fake.url, max_cost=1.05, concurrency=32)
    assert len(fake.requests) == 10
    with Ledger.open() as ledger:
        assert spending(ledger, list_runs(ledger)[0].id)[0].cost == pytest.approx(1.0)


def test_max_cost_needs_a_price(provider):
    fake = provider(lambda _: "fine")
    with pytest.raises(InputError, match="price of openai:fake is unknown"):
        converse(questions(1), base_url=fake.url, max_cost=1)
    assert not fake.requests


def test_a_stop_lets_calls_in_flight_finish_and_keeps_them(provider):
    numbers = itertools.count()

    async def respond(_):
        number = next(numbers)
        await asyncio.sleep(0.1 if number == 4 else 0.3 if number else 0)
        return failure(429, code="insufficient_quota") if number == 4 else "paid for"

    fake = provider(respond)
    with pytest.raises(StoppedError, match="quota"):
        converse(questions(50), base_url=fake.url, concurrency=4)
    with Ledger.open() as ledger:
        assert spending(ledger, list_runs(ledger)[0].id)[0].calls == len(fake.requests) - 1 == 4


@pytest.mark.usefixtures("quick_retries")
def test_concurrency_backs_off_under_a_rate_limit(provider):
    async def respond(_):
        if fake.in_flight > 4:
            return failure(429)
        await asyncio.sleep(0.01)
        return "fine"

    fake = provider(respond)
    replies = converse(questions(200), base_url=fake.url, concurrency=32)
    assert all(reply.ok for reply in replies)
    assert len(fake.requests) < 350


def test_retry_after_is_obeyed(provider):
    times = []

    def respond(_):
        times.append(time.monotonic())
        return failure(429, headers={"retry-after-ms": "400"}) if len(times) == 1 else "fine"

    converse(questions(1), base_url=provider(respond).url)
    assert times[1] - times[0] >= 0.4


@pytest.mark.usefixtures("quick_retries")
def test_a_call_that_always_hangs_errors_after_bounded_retries(provider):
    async def respond(body):
        await asyncio.sleep(30 if body["messages"][0]["content"] == "question 1" else 0)
        return "fine"

    fake = provider(respond)
    replies = converse(questions(3), base_url=fake.url, timeout=0.25)
    assert [reply.outcome for reply in replies] == [Outcome.OK, Outcome.OK, Outcome.ERRORED]
    assert "--timeout" in replies[-1].detail
    assert sum(body["messages"][0]["content"] == "question 1" for body in fake.requests) == 6


@pytest.mark.usefixtures("quick_retries")
@pytest.mark.parametrize("count", [2, 200])
def test_an_outage_stops_the_run_and_resuming_retries_the_failed_calls(provider, count):
    fake = provider(lambda _: failure(500, "down"))
    with pytest.raises(StoppedError, match="keeps failing: HTTP 500: down"):
        converse(questions(count), base_url=fake.url)
    assert len(fake.requests) < 200
    fake.respond = lambda _: "fine"
    assert [reply.text for reply in converse(questions(count), base_url=fake.url)] == ["fine"] * count


def test_calls_that_always_fail_do_not_keep_a_run_from_resuming():
    def bot(messages):
        return None if messages[0]["content"].endswith(("0", "5")) else "fine"

    async def interrupted(subject):
        await questions(64)(subject)
        raise StoppedError("another model stopped the run")

    for _ in range(2):
        with pytest.raises(StoppedError, match="another model"):
            converse(interrupted, bot)
    assert sum(reply.outcome is Outcome.ERRORED for reply in converse(questions(64), bot)) == 13


@pytest.mark.usefixtures("quick_retries")
@pytest.mark.parametrize(
    "broken", [range(0, 200, 17), range(188, 200), range(30)], ids=["spread", "last", "first"]
)
def test_items_that_always_fail_never_block_a_run(provider, broken):
    failing = {f"question {number}" for number in broken}
    fake = provider(lambda body: failure(500) if body["messages"][0]["content"] in failing else "fine")
    replies = converse(questions(200), base_url=fake.url)
    assert sum(reply.outcome is Outcome.ERRORED for reply in replies) == len(broken)


def test_a_huge_concurrency_is_bounded(caplog):
    async def bot(_):
        return str(len(asyncio.all_tasks()))

    assert int(converse(questions(1), bot, concurrency=10**6)[0].text) < 2010
    assert "at most 1,000" in caplog.text


def test_resuming_during_an_outage_never_finishes_the_run():
    def bot(messages):
        return "fine" if messages[0]["content"] == "question 0" else None

    for _ in range(4):
        with pytest.raises(StoppedError, match="keeps failing"):
            converse(questions(15), bot)


@pytest.mark.usefixtures("quick_retries")
def test_a_server_that_is_not_there(provider):
    fake = provider(lambda _: "fine")
    fake.close()
    with pytest.raises(StoppedError, match="Cannot reach openai:fake"):
        converse(questions(50), base_url=fake.url)


def test_a_server_that_drops_old_turns_gives_no_verdict(provider, caplog):
    def respond(body):
        return completion("fine", usage={"prompt_tokens": min(700 * len(body["messages"]), 2048)})

    replies = converse(questions(1, turns=3), base_url=provider(respond).url)
    assert [reply.outcome for reply in replies] == [Outcome.OK, Outcome.OK, Outcome.CONTEXT_FULL]
    assert "stopped growing" in caplog.text


def test_a_token_count_that_never_moves_only_warns(provider, caplog):
    fake = provider(lambda _: completion("fine", usage={"prompt_tokens": 1000}))
    assert all(reply.ok for reply in converse(questions(1, turns=3), base_url=fake.url))
    assert "stopped growing" in caplog.text


def test_each_conversation_stays_on_one_replica(provider):
    replicas = [provider(lambda _: "fine") for _ in range(2)]
    converse(questions(40, turns=3), base_url=[replica.url for replica in replicas])
    first, second = ({body["messages"][0]["content"] for body in replica.requests} for replica in replicas)
    assert not first & second
    assert min(len(first), len(second)) >= 8


def test_a_function_cannot_change_its_siblings_messages():
    def bot(messages, temperature=1.0):
        reply = f"{messages[0]['content']} at {temperature}"
        messages[0]["content"] = "changed"
        return reply

    async def protocol(subject):
        return await (await subject.start("t").ask("hi", step="a")).ask("more", step="b", temperature=0)

    assert converse(protocol, bot).reply.text == "hi at 0"


def test_the_sync_wrapper_works_inside_a_running_loop():
    async def bot(_):
        return "fine"

    async def notebook_cell():
        return converse(questions(2), bot)

    assert [reply.text for reply in asyncio.run(notebook_cell())] == ["fine", "fine"]
