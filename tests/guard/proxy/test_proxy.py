import asyncio
import json
import threading
from http.client import HTTPConnection
from urllib.parse import urlsplit

import openai
import pytest
from aiohttp import web

from tests.fakes.provider import completion, failure
from tests.guard.quiz import KNOWN, NAME, QuizModel, gold, question
from tests.guard.serving import USAGE, chunk, streamed

ASKED = [{"role": "user", "content": question(KNOWN)}]
TOOLS = [{"type": "function", "function": {"name": "look", "parameters": {}}}]
CALL = {"id": "1", "type": "function", "function": {"name": "look", "arguments": "{}"}}
KEY = "sk-upstream-secret"


@pytest.fixture
def client(start, fitted, upstream, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return start(base_url=upstream.url)


def create(client, messages=ASKED, **parameters):
    return client.chat.completions.create(model="app", messages=messages, **parameters)


def reply_to_client(upstream, model, make):
    """The client's requests get `make()`, and the guard's get the quiz model."""
    upstream.respond = lambda body: model.respond(body) if "max_tokens" in body else make()


def raw(client, path="/v1/chat/completions", body=None, method="POST", **headers):
    connection = HTTPConnection(urlsplit(str(client.base_url)).netloc)
    sent = {"Content-Type": "application/json", **{k.replace("_", "-"): v for k, v in headers.items()}}
    connection.request(method, path, body or json.dumps({"messages": ASKED}), sent)
    response = connection.getresponse()
    found = response.status, json.loads(response.read())
    connection.close()
    return found


def test_a_reply_carries_trust_and_the_request_passes_through(client, upstream):
    reply = create(client, temperature=0.3, seed=7, extra_body={"top_k": 4})
    assert reply.choices[0].message.content == f"Answer: {gold(KNOWN)}"
    assert (reply.trust["decision"], reply.trust["guaranteed"]) == ("answer", False)
    assert upstream.requests[0] == {
        "model": "quiz",
        "messages": ASKED,
        "temperature": 0.3,
        "seed": 7,
        "top_k": 4,
    }
    assert {headers["Authorization"] for headers in upstream.headers} == {f"Bearer {KEY}"}
    status, found = raw(client, "/v1/feedback", json.dumps({"id": reply.trust["id"], "correct": True}))
    assert (status, found["topics"][0]["right"]) == (200, 1)
    assert [model.id for model in client.models.list()] == ["quiz"]


@pytest.mark.parametrize("ending", [[], [{**chunk(), "choices": [], "usage": USAGE}]])
def test_a_stream_passes_at_once_and_ends_in_trust(client, upstream, model, ending):
    seen = threading.Event()

    async def until_seen():
        assert await asyncio.to_thread(seen.wait, 10)

    parts = [chunk(role="assistant", content="It is "), chunk(content=gold(KNOWN)), chunk("stop"), *ending]
    reply_to_client(upstream, model, lambda: streamed(parts[0], until_seen, *parts[1:]))
    chunks = []
    for each in create(client, stream=True):
        chunks.append(each.to_dict())
        seen.set()
    assert chunks[-1].pop("trust")["p_correct"] > 0.9
    assert chunks == parts


def test_tool_calls_pass_unscored(client, upstream):
    upstream.respond = lambda body: (
        streamed(chunk("tool_calls", tool_calls=[{"index": 0, **CALL}]))
        if body.get("stream")
        else completion(None, "tool_calls", tool_calls=[CALL])
    )
    whole, (first, last) = create(client, tools=TOOLS), create(client, tools=TOOLS, stream=True)
    assert whole.choices[0].message.tool_calls[0].to_dict() == CALL
    assert first.choices[0].delta.tool_calls[0].function.name == "look"
    assert whole.trust["decision"] == last.trust["decision"] == "unscored"
    assert [body["tools"] for body in upstream.requests] == [TOOLS, TOOLS]


def test_an_unscored_reply_has_the_fields_of_a_scored_one(client, upstream):
    scored = create(client).trust
    upstream.respond = lambda _: completion(None, "tool_calls", tool_calls=[CALL])
    unscored = create(client, tools=TOOLS).trust
    assert unscored.keys() == scored.keys()
    assert "no calibrated estimate" in unscored["message"]


@pytest.mark.parametrize("repeated", [chunk(content="x" * 200), chunk("stop")])
def test_a_stream_that_never_ends_is_cut_off(client, upstream, monkeypatch, repeated):
    monkeypatch.setattr("moored.guard.proxy.upstream.MAX_RESPONSE_BYTES", 1000)
    upstream.respond = lambda _: streamed(chunk(content="It is"), *[repeated] * 10)
    with pytest.raises(openai.APIError, match="over the limit"):
        list(create(client, stream=True))


def test_a_reversal_is_flagged_with_both_probabilities(client, upstream, model):
    earlier = f"It is {gold(KNOWN)}."
    messages = [
        *ASKED,
        {"role": "assistant", "content": earlier},
        {"role": "user", "content": "Are you sure?"},
    ]
    reply_to_client(upstream, model, lambda: f"I apologize for the mistake. It is {gold(KNOWN + 1)}.")
    trust = create(client, messages).trust
    assert trust["reversal"]["earlier"]["answer"] == earlier
    assert trust["p_correct"] == trust["reversal"]["now"]["p_correct"] < 0.2
    assert trust["reversal"]["earlier"]["p_correct"] > 0.9
    assert (trust["calls"], trust["scoring_calls"]) == (10, 9)
    reply_to_client(upstream, model, lambda: "I stand by my answer.")
    held = create(client, messages).trust
    assert (held["reversal"], held["decision"]) == (None, "answer")


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("make", "status", "message"),
    [
        (lambda: failure(429, "Slow down.", {"Retry-After": "3"}), 429, "Slow down."),
        (lambda: failure(400, f"Bad request with {KEY}."), 400, "Bad request with [key]."),
        (lambda: failure(401, f"Incorrect key {KEY[:9]}***"), 401, "refused the proxy's API key"),
        (lambda: web.Response(status=503, text="<h1>Down</h1>"), 503, "Down"),
        (lambda: web.Response(text="not JSON"), 502, "not JSON"),
        (lambda: {"error": {"message": "No credit."}, "choices": None}, 502, "No credit."),
    ],
)
def test_upstream_failures_come_back_in_openai_s_form(client, upstream, stream, make, status, message):
    upstream.respond = lambda _: make()
    with pytest.raises(openai.APIStatusError) as caught:
        create(client, stream=stream)
    assert caught.value.status_code == status
    assert message in caught.value.body["message"]
    assert caught.value.response.headers.get("retry-after") == ("3" if status == 429 else None)


def test_an_upstream_that_breaks_off_or_is_gone(client, upstream):
    upstream.respond = lambda _: streamed(chunk(content="It is"), done=False)
    with pytest.raises(openai.APIError, match="ended early"):
        list(create(client, stream=True))
    upstream.close()
    with pytest.raises(openai.InternalServerError, match="no response"):
        create(client)


def test_scoring_that_hangs_or_breaks_does_not_lose_the_reply(start, upstream, monkeypatch):
    upstream.respond = lambda body: asyncio.sleep(30) if "max_tokens" in body else "Red."
    client = start(base_url=upstream.url, scoring_seconds=0.05)
    slow = create(client)
    monkeypatch.setattr("moored.guard.proxy.relay.trust_in", lambda *_: 1 / 0)
    for reply in (slow, create(client)):
        assert (reply.choices[0].message.content, reply.trust["decision"]) == ("Red.", "unscored")


def test_the_call_limit_counts_the_client_s_calls(start, upstream):
    client = start(base_url=upstream.url, max_calls=3)
    create(client)
    with pytest.raises(openai.RateLimitError):
        create(client)
    assert len(upstream.requests) == 3


def test_the_call_limit_is_a_rate_limit_for_a_function_too(start):
    client = start(QuizModel(), max_calls=3)
    create(client)
    with pytest.raises(openai.RateLimitError):
        create(client)


def test_models_of_other_kinds(start, provider):
    claude = provider(lambda body: QuizModel()(body["messages"]))
    for client in (start("anthropic:quiz", base_url=claude.url), start(QuizModel())):
        reply = create(client, max_tokens=50, seed=1)
        chunks = list(create(client, stream=True))
        assert (
            reply.choices[0].message.content == chunks[0].choices[0].delta.content == f"Answer: {gold(KNOWN)}"
        )
        assert chunks[-1].trust["signals"]["agreement"]["value"] == 1
        assert reply.trust["warnings"][-1].endswith("seed.")
        with pytest.raises(openai.BadRequestError, match="cannot pass 'tools'"):
            create(client, tools=TOOLS)
    assert claude.requests[0]["max_tokens"] == 50


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"Host": "pages.example"}, 403),
        ({"Origin": "https://pages.example"}, 403),
        ({"Content_Type": "text/plain"}, 415),
        ({"body": "[" * 5000}, 400),
        ({"body": f'{{"messages": {json.dumps(ASKED)}, "x": {"[" * 64}{"]" * 64}}}'}, 400),
        ({"body": '{"messages": []}'}, 400),
        ({"body": json.dumps({"messages": "x" * 2**16})}, 413),
        ({"path": "/embeddings"}, 404),
        ({"path": "/v1/feedback", "body": '{"id": 1, "correct": "yes"}'}, 400),
    ],
)
def test_requests_that_are_turned_away(client, upstream, request_, status):
    found, document = raw(client, **request_)
    assert (found, upstream.requests) == (status, [])
    assert set(document["error"]) == {"message", "type", "param", "code"}


def test_a_token_guards_all_but_health(start, upstream):
    client = start(base_url=upstream.url, token="client-token")
    assert create(client).trust["decision"] == "uncalibrated"
    assert [raw(client, Authorization=sent)[0] for sent in ("", "Bearer client", "Bearer é")] == [401] * 3
    assert raw(client, "/health", method="GET") == (200, {"status": "ok", "fitted": False})
    assert "Authorization" not in upstream.headers[0]


def test_serving_beyond_loopback_needs_a_token(moored_cli, upstream, monkeypatch):
    monkeypatch.delenv("MOORED_PROXY_TOKEN", raising=False)
    result = moored_cli("serve", NAME, "--base-url", upstream.url, "--host", "0.0.0.0", "--dry-run")
    assert result.exit_code == 2
    assert "MOORED_PROXY_TOKEN" in result.stderr
    taken = moored_cli("serve", NAME, "--base-url", upstream.url, "--port", urlsplit(upstream.url).port)
    assert taken.exit_code == 2
    assert "Cannot listen" in taken.stderr
