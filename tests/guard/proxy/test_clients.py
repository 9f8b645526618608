"""The score reaches each client in the way that docs/proxy.md shows."""

import asyncio
import json
import threading
from pathlib import Path

import openai
import pytest
from aiohttp import web
from langchain_openai import ChatOpenAI

from moored.conversation.background import BackgroundLoop
from moored.guard.guard import Guard
from moored.guard.proxy.response_events import ResponseEvents, text_item
from tests.fakes.provider import completion, failure
from tests.guard.help_centre import ASKED, INVENTED, PAGE, TRUE, logged_rows
from tests.guard.quiz import NAME
from tests.guard.serving import chunk, streamed

MESSAGES = [
    {"role": "system", "content": f"Answer from this page.\n{PAGE}"},
    {"role": "user", "content": ASKED},
]
GOOD, BAD, SORRY = f"{TRUE} Postage is not refunded.", f"{TRUE} {INVENTED}", "Let me ask a colleague."


class Shop:
    """An upstream with chat, embeddings and, if asked, the Responses API."""

    def __init__(self, has_responses):
        self.text, self.requests, self.has_responses = GOOD, [], has_responses
        self._loop = BackgroundLoop()
        self.url = self._loop.run(self._start())

    def close(self):
        self._loop.close(self._runner.cleanup())

    async def _start(self):
        app = web.Application()
        app.router.add_post("/v1/chat/completions", self._chat)
        app.router.add_post("/v1/embeddings", self._embeddings)
        if self.has_responses:
            app.router.add_post("/v1/responses", self._responses)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _chat(self, request):
        self.requests.append(body := await request.json())
        name = {"id": f"chatcmpl-{len(self.requests)}"}
        if not body.get("stream"):
            return web.json_response(completion(self.text) | name)
        parts = [chunk(role="assistant", content=self.text[:9]), chunk(content=self.text[9:]), chunk("stop")]
        return streamed(*(part | name for part in parts))

    async def _responses(self, request):
        self.requests.append(body := await request.json())
        item, events = text_item("msg_1", self.text), ResponseEvents()
        whole = {"id": f"resp_{len(self.requests)}", "object": "response", "created_at": 1, "model": "quiz"}
        whole |= {"status": "completed", "output": [item]}
        if not body.get("stream"):
            return web.json_response(whole)
        stream = events.opening(whole) + events.item(item, 0) + events.closing(whole)
        return web.Response(body=stream, content_type="text/event-stream")

    async def _embeddings(self, request):
        self.requests.append(await request.json())
        return web.json_response({"object": "list", "data": [{"index": 0, "embedding": [0.5]}]})


@pytest.fixture(params=[True, False], ids=["upstream with responses", "upstream with chat alone"])
def shop(request):
    started = Shop(request.param)
    Guard(NAME, base_url=started.url).fit(logged_rows())
    yield started
    started.close()


def by_chat(client):
    raw = client.chat.completions.with_raw_response.create(model="app", messages=MESSAGES)
    reply = raw.parse()
    assert raw.headers["X-Moored-Id"] == reply.trust["id"]
    assert raw.headers["X-Moored-Decision"] == reply.trust["decision"]
    assert float(raw.headers["X-Moored-P-Correct"]) == reply.trust["p_correct"]
    return reply.choices[0].message.content, reply.trust


def by_chat_stream(client):
    with client.chat.completions.stream(model="app", messages=MESSAGES) as stream:
        reply = stream.get_final_completion()
    return reply.choices[0].message.content, client.get(f"/trust/{reply.id}", cast_to=object)


def by_responses(client):
    reply = client.responses.create(model="app", instructions=PAGE, input=ASKED)
    return reply.output_text, reply.trust


def by_responses_stream(client):
    with client.responses.stream(model="app", input=MESSAGES) as stream:
        text = "".join(event.delta for event in stream if event.type == "response.output_text.delta")
        reply = stream.get_final_response()
    assert reply.output_text == text
    assert client.get(f"/trust/{reply.id}", cast_to=object) == reply.trust
    return text, reply.trust


def by_langchain(client, *, stream=False, **keywords):
    model = ChatOpenAI(
        model="app",
        base_url=str(client.base_url),
        api_key="unused",
        include_response_headers=True,
        **keywords,
    )
    first, *rest = model.stream(MESSAGES) if stream else [model.invoke(MESSAGES)]
    reply = sum(rest, first)
    answer_id = reply.response_metadata["headers"]["x-moored-id"]
    return reply.text, client.get(f"/trust/{answer_id}", cast_to=object)


CLIENTS = [
    *(by_chat, by_chat_stream, by_responses, by_responses_stream, by_langchain),
    lambda client: by_langchain(client, stream=True),
    lambda client: by_langchain(client, use_responses_api=True),
    lambda client: by_langchain(client, stream=True, use_responses_api=True),
]


@pytest.mark.parametrize("on_abstain", [None, SORRY])
def test_each_client_gets_the_score_and_the_guarantee(start, shop, on_abstain):
    client = start(base_url=shop.url, on_abstain=on_abstain)
    for ask in CLIENTS:
        shop.text = GOOD
        text, trust = ask(client)
        assert (text, trust["decision"], trust["guaranteed"], trust["scoring_calls"]) == (
            GOOD,
            "answer",
            True,
            0,
        )
        shop.text = BAD
        text, trust = ask(client)
        assert (text, trust["decision"], trust["replaced"]) == (
            on_abstain or BAD,
            "abstain",
            bool(on_abstain),
        )
        assert INVENTED in trust["message"]


def test_passages_in_a_field_or_pasted_and_other_routes(start, shop):
    client = start(base_url=shop.url)
    named = client.responses.create(model="app", input=ASKED, extra_body={"passages": [{"text": PAGE}]})
    assert "passages" not in shop.requests[-1]
    pasted = client.responses.create(model="app", input=f"Context: {PAGE}\n\nQuestion: {ASKED}")
    assert named.trust["p_correct"] == pasted.trust["p_correct"] > 0.9
    assert client.embeddings.create(model="small", input="x", encoding_format="float").data[0].embedding == [
        0.5
    ]
    assert shop.requests[-1]["model"] == "small"
    for path in ("/trust/unknown", "/%2e%2e/props"):
        with pytest.raises(openai.NotFoundError, match=r"No reply has|Chat is at"):
            client.get(path, cast_to=object)


def test_a_bridged_stream_passes_at_once_and_carries_tool_calls(start, upstream):
    seen = threading.Event()

    async def until_seen():
        assert await asyncio.to_thread(seen.wait, 10)

    pieces = [
        {"id": "call_1", "function": {"name": "look", "arguments": '{"a"'}},
        {"function": {"arguments": ":1}"}},
    ]
    calls = [chunk(tool_calls=[{"index": 0, **piece}]) for piece in pieces]
    parts = [chunk(content="Wait."), until_seen, *calls, chunk("tool_calls")]
    upstream.respond = lambda body: failure(404) if "input" in body else streamed(*parts)
    client, tools = start(base_url=upstream.url), [{"type": "function", "name": "look", "parameters": {}}]
    with client.responses.stream(model="app", input=ASKED, tools=tools) as stream:
        for _ in stream:
            seen.set()
        said, call = stream.get_final_response().output
    assert (said.content[0].text, call.call_id, json.loads(call.arguments)) == ("Wait.", "call_1", {"a": 1})
    assert upstream.requests[-1]["tools"][0]["function"]["name"] == "look"
    with pytest.raises(openai.BadRequestError, match="previous_response_id"):
        client.responses.create(model="app", input=ASKED, previous_response_id="resp_1")


def test_trust_states_every_call_and_its_cost(start, upstream):
    Path("moored.toml").write_text(f'[models."{NAME}"]\nprices = {{input = 1000, output = 2000}}')
    upstream.respond = lambda _: "Paris."
    client = start(base_url=upstream.url)
    asked, thanked = (
        client.chat.completions.create(model="app", messages=[{"role": "user", "content": said}]).trust
        for said in ("Which city?", "hi, thanks!")
    )
    assert (asked["calls"], thanked["calls"], len(upstream.requests)) == (8, 1, 9)
    assert (asked["cost"], thanked["cost"], thanked["decision"]) == (pytest.approx(0.16), 0.02, "unscored")


def test_content_in_parts_is_scored_whole(start, upstream):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    parts = [chunk(content=[thought, {"type": "text", "text": "10"}]), chunk(content="02"), chunk("stop")]
    upstream.respond = lambda body: streamed(*parts) if body.get("stream") else "1002"
    *_, last = start(base_url=upstream.url).chat.completions.create(
        model="app", messages=MESSAGES[1:], stream=True
    )
    assert last.trust["answer"] == "1002"


@pytest.mark.parametrize("stream", [False, True])
def test_a_later_turn_may_refer_to_a_message_that_the_proxy_wrote(start, shop, stream):
    """The Vercel AI SDK sends earlier replies so, and the upstream knows none of the proxy's ids."""
    client, shop.text = start(base_url=shop.url, on_abstain=SORRY), BAD
    first = client.responses.create(model="app", input=MESSAGES, stream=stream)
    item = (list(first)[-1].response if stream else first).output[0].id

    def go_on(reference):
        turns = [
            *MESSAGES,
            {"type": "item_reference", "id": reference},
            {"role": "user", "content": "Thanks"},
        ]
        return client.responses.create(model="app", input=turns)

    go_on(item)
    sent = shop.requests[-1]
    assert (sent.get("input") or sent["messages"])[2] == {"role": "assistant", "content": SORRY}
    with pytest.raises(openai.BadRequestError, match="Set 'store' to false"):
        go_on(f"{item}0")


def test_the_first_reply_s_scoring_calls_go_at_once(start, upstream):
    async def once_two_have_come(_):
        if len(upstream.requests) == 2:
            await company.wait()
        elif len(upstream.requests) > 2:
            company.set()
        return "1002"

    company, upstream.respond = asyncio.Event(), once_two_have_come
    client = start(base_url=upstream.url, scoring_seconds=5)
    assert client.chat.completions.create(model="app", messages=MESSAGES[1:]).trust["decision"] != "unscored"


def test_what_could_not_be_scored_is_replaced_but_small_talk_is_not(start, upstream):
    client = start(base_url=upstream.url, on_abstain=SORRY)

    def reply_to(said, reply):
        upstream.respond = lambda _: reply
        messages = [MESSAGES[0], {"role": "user", "content": said}]
        return client.chat.completions.create(model="app", messages=messages).choices[0].message.content

    assert reply_to(ASKED, completion("Refunds are inst", "length")) == SORRY
    assert reply_to("Thanks!", "Any time.") == "Any time."
    assert reply_to("Thanks!", "Any time. Gift cards never expire.") == "Any time. Gift cards never expire."
    assert reply_to("Thanks!", "Any time. Every buyer wins a holiday.") == SORRY
    with pytest.raises(openai.BadRequestError, match="one answer at a time"):
        client.chat.completions.create(model="app", messages=MESSAGES, n=2)
