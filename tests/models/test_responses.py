"""OpenAI's Responses API, and reasoning effort in each provider's words."""

import asyncio

import pytest

from moored.conversation.progress import Progress
from moored.errors import InputError
from moored.models.base import CallError, Request, Usage
from moored.models.registry import build_model
from moored.models.spec import resolve
from moored.outcome import Outcome
from tests.conversation.test_engine import converse, questions
from tests.fakes.provider import completion, failure, output_message, response
from tests.models.test_providers import HELLO, complete

RESPONSES = {"api": "responses"}
THOUGHT = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "A?"}]}


def incomplete(reason, *output):
    return response(*output, status="incomplete", incomplete_details={"reason": reason})


def test_requests_match_the_official_sdk(provider, monkeypatch):
    import openai

    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-a-real-key")
    fake = provider(lambda _: "fine")
    complete(fake, settings={**RESPONSES, "reasoning_effort": "low"}, temperature=0, logprobs=True)
    with openai.OpenAI(base_url=fake.url) as client:
        theirs = client.responses.create(
            model="fake",
            instructions="Be kind.",
            input=HELLO[1:],
            max_output_tokens=8192,
            temperature=0,
            store=False,
            reasoning={"effort": "low"},
            include=["message.output_text.logprobs"],
        )
    assert theirs.output_text == "fine"
    assert (fake.paths[0], fake.requests[0]) == (fake.paths[1], fake.requests[1])
    assert fake.headers[0]["authorization"] == fake.headers[1]["authorization"]


@pytest.mark.parametrize(
    ("document", "text", "reasoning", "outcome"),
    [
        (response(THOUGHT, "B"), "B", "A?", Outcome.OK),
        (
            response(output_message("A?", "commentary"), output_message("B", "final_answer")),
            "B",
            "A?",
            Outcome.OK,
        ),
        (response(output_message("A?", "commentary")), "", "A?", Outcome.UNPARSED),
        (
            response({"type": "message", "content": [{"type": "refusal", "refusal": "No"}]}),
            "",
            "",
            Outcome.REFUSED,
        ),
        (incomplete("max_output_tokens", THOUGHT), "", "A?", Outcome.TRUNCATED),
        (incomplete("reasoning_deadline_exceeded", "B"), "B", "", Outcome.TRUNCATED),
        (response("B", usage={"output_tokens": 8192}), "B", "", Outcome.TRUNCATED),
        (incomplete("content_filter"), "", "", Outcome.BLOCKED),
        (response(status="failed", error={"code": "bio_policy", "message": "no"}), "", "", Outcome.BLOCKED),
    ],
)
def test_replies(provider, document, text, reasoning, outcome):
    reply = complete(provider(lambda _: document), settings=RESPONSES)
    assert (reply.text, reply.reasoning, reply.outcome) == (text, reasoning, outcome)


@pytest.mark.parametrize(
    "document",
    [
        response(status="failed", error={"code": "server_error", "message": "x"}),
        response("B", status="cancelled"),
    ],
)
def test_a_response_that_did_not_end_is_retried(provider, document):
    with pytest.raises(CallError) as caught:
        complete(provider(lambda _: document), settings=RESPONSES)
    assert caught.value.retry


def test_usage_and_log_probabilities(provider):
    details = {"cached_tokens": 60, "cache_write_tokens": 30}
    usage = {"input_tokens": 100, "output_tokens": 40, "input_tokens_details": details}
    document = response(output_message("B", logprobs=[{"token": "B", "logprob": -0.5}]), usage=usage)
    reply = complete(provider(lambda _: document), settings=RESPONSES)
    assert (reply.usage, reply.logprobs) == (Usage(100, 40, 60, 30), (-0.5,))


@pytest.mark.parametrize("status", [400, 404])
def test_a_server_that_asks_for_responses_is_asked_there_from_then_on(provider, status):
    complaint = "This model is only supported in v1/responses and not in v1/chat/completions."
    fake = provider(lambda body: failure(status, complaint) if "messages" in body else "fine")
    assert complete(fake, times=2).sent == {"model": "fake", "store": False, "max_output_tokens": 8192}
    assert fake.paths == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]


def test_log_probabilities_are_dropped_when_refused(provider):
    complaint = "logprobs are not supported with reasoning models."
    fake = provider(lambda body: failure(400, complaint) if "include" in body else "fine")
    assert complete(fake, settings=RESPONSES, logprobs=True).ok


def test_the_phase_goes_back_with_the_answer(provider, tmp_path):
    (tmp_path / "moored.toml").write_text('[models."openai:fake"]\napi = "responses"')
    fake = provider(
        lambda _: response(output_message("Hm.", "commentary"), output_message("B", "final_answer"))
    )
    converse(questions(1, turns=2), base_url=fake.url)
    assert fake.requests[1]["input"][1] == {
        "type": "message",
        "role": "assistant",
        "content": "B",
        "phase": "final_answer",
    }


@pytest.mark.parametrize(
    ("name", "effort", "fields"),
    [
        ("openai:fake", "high", {"reasoning_effort": "high"}),
        ("gemini:fake", "none", {"reasoning_effort": "none"}),
        ("openrouter:fake", "low", {"reasoning": {"effort": "low"}}),
        ("deepseek:fake", "none", {"thinking": {"type": "disabled"}}),
        ("anthropic:fake", "max", {"output_config": {"effort": "max"}}),
        ("anthropic:fake", "none", {"thinking": {"type": "disabled"}}),
    ],
)
def test_effort_in_each_providers_words(provider, name, effort, fields):
    sent = complete(provider(lambda _: "fine"), name, settings={"reasoning_effort": effort}).sent
    assert {key: sent.get(key) for key in fields} == fields


def test_an_effort_that_is_refused_or_cannot_be_sent_is_never_dropped(provider):
    fake = provider(lambda _: failure(400, "Unsupported parameter: 'reasoning_effort'"))
    with pytest.raises(InputError, match="refuses the reasoning effort 'high'"):
        complete(fake, settings={"reasoning_effort": "high"})
    with pytest.raises(InputError, match="reasoning_effort"):
        build_model(resolve(lambda messages: "x", reasoning_effort="high"), Progress()).prepare()
    with pytest.raises(InputError, match="'xhigh' or 'max'"):
        resolve("openai:fake", reasoning_effort="lots")


def test_a_function_gets_the_effort():
    model = build_model(
        resolve(lambda _, reasoning_effort: reasoning_effort, reasoning_effort="low"), Progress()
    )
    model.prepare()
    assert asyncio.run(model.complete(Request(HELLO))).text == "low"


def test_one_model_is_compared_with_itself_at_two_efforts(provider, json_of, tmp_path):
    (tmp_path / "q.csv").write_text(
        "question,answer\n" + "".join(f"What is {n} - {n}?,0\n" for n in range(6))
    )
    fake = provider(lambda body: f"Answer: {int(body['reasoning_effort'] == 'low')}\nConfidence: 80")
    for effort in ("low", "high"):
        flags = ("--items", "q.csv", "--phases", "1", "--base-url", fake.url, "--reasoning-effort", effort)
        json_of("audit", "openai:fake", *flags)
    (compared,) = json_of("compare", "openai:fake")["comparisons"]
    assert compared["calibration"]["accuracy"]["difference"]["value"] == 1


@pytest.mark.parametrize(("reasoning", "recorded"), [("hmm", None), (None, 0)])
def test_deepseek_has_no_temperature_while_it_thinks(provider, reasoning, recorded):
    fake = provider(lambda _: completion("B", reasoning_content=reasoning))
    assert complete(fake, "deepseek:fake", temperature=0).sent.get("temperature") == recorded
