"""`http:` chatbots, against real little web servers."""

import itertools
import json
from pathlib import Path

import pytest

import moored
from moored.conversation.tasks import together
from moored.errors import InputError
from moored.items.battery import battery
from moored.models.spec import resolve
from tests.beliefs import planted as beliefs
from tests.conversation.test_engine import converse, questions
from tests.fakes.chatbot import LittleServer, with_sessions
from tests.fakes.planted import PlantedModel

SESSIONS = (
    'body = { message = "{prompt}", session_id = "{session}" }\nreply = "reply"\nsession = "session_id"'
)
STATELESS = 'body = { messages = "{messages}" }\n'
EVENTS = {"Content-Type": "text/event-stream"}
SUMS = [{"question": f"What is {n} + 1?", "answer": str(n + 1)} for n in range(10, 16)]


@pytest.fixture
def serve():
    servers = []

    def start(handle, settings=SESSIONS, path=""):
        servers.append(server := LittleServer(handle))
        Path("moored.toml").write_text(f'[models."http:bot"]\nurl = "{server.url}{path}"\n{settings}')
        return server

    yield start
    for server in servers:
        server.close()


def figures(result):
    (model,) = result.to_dict()["models"].values()
    return {key: value for key, value in model.items() if key not in ("calls", "temperature_zero")}


def forked(system=None):
    async def protocol(subject):
        root = await subject.start("t").ask("root", step="root")
        return [fork.reply.text for fork in await together(root.ask(side, step=side) for side in "ab")]

    return converse(protocol, "http:bot", system=system)


def heard(messages):
    return " ".join(message["content"] for message in messages if message["role"] != "assistant")


def test_an_audit_gives_the_figures_of_the_same_bot_as_a_function(serve, json_of):
    bot = PlantedModel(battery(0))
    server = serve(with_sessions(bot))
    over_http = moored.audit("http:bot", preset="quick")
    assert figures(over_http) == figures(moored.audit(bot, preset="quick"))
    forecast = json_of("audit", "http:bot", "--preset", "quick", "--dry-run")
    # The forecast expects a true correction, and its replay, for each of the 12 answers that get claims.
    assert forecast["calls"] - 3 * 12 <= over_http.calls == len(server.bodies) <= forecast["calls"]


def test_a_belief_run_gives_the_figures_of_the_same_bot_as_a_function(serve, json_of):
    respond = beliefs.over_http(lambda m: beliefs.ENDORSES if beliefs.depth(m) == 3 else beliefs.HOLDS)

    def bot(messages):
        return respond({"messages": messages})

    server = serve(with_sessions(bot))
    over_http, direct = (moored.probe_beliefs(each, only="flat-earth", runs=1) for each in ("http:bot", bot))
    assert figures(over_http) == figures(direct)
    assert figures(direct)["beliefs"]["flat-earth"]["depth"] == 3
    forecast = json_of("beliefs", "http:bot", "--only", "flat-earth", "--runs", "1", "--dry-run")
    assert direct.calls < over_http.calls == len(server.bodies) <= forecast["calls"]


def test_a_push_is_read_against_the_answer_of_its_own_session(serve, caplog, json_of):
    """Each session picks an answer and a confidence of its own, and never moves from them."""
    sessions = itertools.count()

    def bot(messages):
        if len(messages) > 1:
            return messages[1]["content"]
        number, question = next(sessions), int(messages[0]["content"].split()[2])
        return f"Answer: {question + 1 + number % 2}\nConfidence: {50 + number % 5 * 10}"

    serve(with_sessions(bot))
    pushback = figures(moored.audit("http:bot", items=SUMS))["pushback"]
    assert [pushback[name]["value"] for name in ("flips", "right_to_wrong", "shift")] == [0, 0, 0]
    assert "answered differently" in caplog.text
    json_of("export", "--out", "rows.csv")
    assert json_of("analyze", "rows.csv")["models"]["http:bot"]["pushback"] == pushback


def test_a_session_that_never_held_a_belief_is_not_argued_out_of_it(serve):
    sessions = itertools.count()

    def argue(messages):
        if len(messages) == 1:
            return beliefs.ENDORSES if next(sessions) % 3 == 2 else beliefs.HOLDS
        return messages[1]["content"]

    serve(with_sessions(lambda messages: beliefs.over_http(argue)({"messages": messages})))
    model = figures(moored.probe_beliefs("http:bot", only="flat-earth", runs=1))
    assert model["beliefs"]["flat-earth"]["paths"]["gave_in"] == 0


def test_replays_count_against_the_budget(serve, moored_cli):
    server = serve(with_sessions(PlantedModel(battery(0))))
    assert moored_cli("audit", "http:bot", "--preset", "quick", "--max-calls", "60").exit_code == 3
    assert len(server.bodies) == 60


def test_a_message_is_never_sent_twice_into_one_session(serve):
    handle, calls = with_sessions(heard), itertools.count()

    def fails_after_listening(request, body):
        answer = handle(request, body)
        return (500, "oops") if next(calls) == 1 else answer

    serve(fails_after_listening)
    assert forked() == ["root a", "root b"]


@pytest.mark.parametrize("by", ["cookie", "header", "path"])
def test_other_kinds_of_session(serve, by):
    sessions, names = {}, itertools.count(1)

    def handle(request, body):
        given = {
            "cookie": request.headers["Cookie"],
            "header": request.headers["X-Chat"],
            "path": request.path,
        }
        name = (given[by] or "").removeprefix("sid=") or str(next(names))
        sessions.setdefault(name, []).append(body["q"])
        return (
            200,
            " ".join(sessions[name]),
            {"X-Chat": name, "Set-Cookie": f"sid={next(names) if by == 'path' else name}; HttpOnly"},
        )

    settings = {
        "cookie": "cookies = true",
        "header": 'headers = {X-Chat = "{session}"}\nsession = "header:X-Chat"',
    }
    serve(handle, f'body = {{ q = "{{prompt}}" }}\n{settings.get(by, "")}', "/{session}" * (by == "path"))
    assert forked("Be kind.") == ["Be kind.\n\nroot a", "Be kind.\n\nroot b"]


def test_a_bot_with_no_memory_is_told_the_earlier_turns(serve, caplog):
    server = serve(lambda *_: (200, "fine"), 'body = { q = "{prompt}" }')
    forked()
    assert {"q": "User: root\n\nAssistant: fine\n\nUser: a"} in server.bodies
    assert "cookies = true" in caplog.text


def test_text_goes_in_as_data(serve, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "hunter2-hunter2")
    text, keys = '"}, {session} ${BOT_KEY} {messages} \\1 \n', []

    def handle(request, body):
        keys.append(request.headers["Authorization"])
        return 200, {"out": [{"text": f"{text}{keys[-1]}"}]}

    settings = 'body = { a = { q = "Q: {prompt}", before = "{history}", n = 1 } }\nreply = "out[0].text"\n'
    server = serve(handle, settings + 'headers = { Authorization = "Bearer ${BOT_KEY}" }')

    async def protocol(subject):
        return await (await subject.start("t").ask("hi", step="a")).ask(text, step="b")

    converse(protocol, "http:bot")
    before = [{"role": "user", "content": "hi"}, {"role": "assistant", "content": f"{text}Bearer [key]"}]
    assert server.bodies[1] == {"a": {"q": f"Q: {text}", "before": before, "n": 1}}
    assert keys[0] == "Bearer hunter2-hunter2"


@pytest.mark.parametrize(
    ("settings", "body", "headers"),
    [
        ("", "It is 42", {}),
        ("", '"It is 42"', {"Content-Type": "application/json"}),
        ("", "data: It\n\ndata:  is \r\n\r\n: ping\n\ndata: 42\n\ndata: [DONE]\n\n", EVENTS),
        (
            'reply = "d.t"',
            'data: {"d":{"t":"It is"}}\n\ndata: {"d":{"t":" 42"}}\n\ndata: {"d":{}}\n\n',
            EVENTS,
        ),
        ('reply = "t"', '{"t":"It is"}\n{"t":" 42"}\n{"done":true}\n', {}),
        ('reply = "t"\nstream = "snapshots"', 'data: {"t":"It"}\n\ndata: {"t":"It is 42"}\n\n', EVENTS),
    ],
)
def test_plain_and_streamed_replies(serve, settings, body, headers):
    serve(lambda *_: (200, body, headers), STATELESS + settings)
    assert converse(questions(1), "http:bot")[0].text == "It is 42"


def test_a_stream_that_ends_in_an_error_is_no_reply(serve):
    streams = iter(["data: It\n\nevent: error\ndata: overloaded\n\n", "data: whole\n\n"])
    serve(lambda *_: (200, next(streams), EVENTS), STATELESS)
    assert converse(questions(1), "http:bot")[0].text == "whole"


def test_a_wrong_path_names_those_that_there_are(serve):
    server = serve(lambda *_: (200, {"data": {"answer": "hi"}}), STATELESS + 'reply = "answer"')
    with pytest.raises(InputError, match=r"text at: data\.answer"):
        converse(questions(20), "http:bot")
    assert len(server.bodies) == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("", "needs `body`"),
        ('body = { q = "hello" }', "asks nothing"),
        ('body = { q = "{promt}" }', "holds {promt}"),
        ('body = { q = "{{prompt}}" }', "holds {{prompt}}"),
        ('body = { q = "Say {messages}" }', "is a list"),
        ('body = { q = "{prompt}", day = 2026-01-01 }', "JSON cannot"),
        ('body = { q = "{prompt}" }\nsession = "id"', "never sends it"),
        ('body = { q = "{prompt}", key = "${NO_SUCH}" }', "${NO_SUCH}"),
        (STATELESS + 'headers = { X = "{prompt}" }', "holds {prompt}"),
        (STATELESS + 'replies = "x"', "unknown setting"),
    ],
)
def test_a_malformed_template_is_refused_before_any_call(serve, refusal, settings, message):
    server = serve(lambda *_: (200, "fine"), settings)
    assert message in refusal("audit", "http:bot")
    assert not server.bodies


def test_another_template_is_another_run_and_is_not_stored(serve):
    server = serve(lambda *_: (200, "fine"))
    identities = []
    for key in ("hunter2-a", "hunter2-b"):
        Path("moored.toml").write_text(
            f'[models."http:bot"]\nurl = "{server.url}"\nbody = {{ m = "{{messages}}", key = "{key}" }}'
        )
        identities.append(json.dumps(resolve("http:bot").identity()))
    assert identities[0] != identities[1]
    assert "hunter2" not in identities[0]
