import asyncio
import json
import os
import re
import resource
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from moored.errors import InputError
from moored.guard.proxy.access import Access
from tests.fakes.provider import failure
from tests.guard.proxy.operating import chat, eventually, give, health, metrics, send, trust_of
from tests.guard.quiz import KNOWN, NAME, UNKNOWN, question
from tests.ledger.databases import contents

TOKEN, KEY = "proxy-token-secret", "sk-upstream-secret"


@pytest.fixture
def serve(upstream):
    """`moored serve` as a process. `process.stop()` sends SIGTERM, and returns the log."""
    started = []

    def start(*flags):
        process = subprocess.Popen(
            [
                sys.executable,
                "-m",
                "moored",
                "serve",
                NAME,
                "--base-url",
                upstream.url,
                "--port",
                "0",
                *flags,
            ],
            env={**os.environ, "MOORED_PROXY_TOKEN": TOKEN, "OPENAI_API_KEY": KEY},
            stderr=subprocess.PIPE,
            text=True,
        )
        started.append(process)
        process.url = next(filter(None, (re.search(r"http://\S+/v1", line) for line in process.stderr)))[0]

        def stop():
            process.terminate()
            lines = [json.loads(line) for line in process.stderr]
            assert process.wait() == 0
            return lines

        process.stop = stop
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_the_metrics_count_what_happened(start, fitted, upstream):
    url = start(base_url=upstream.url).base_url
    known, unknown = trust_of(url), trust_of(url, question(UNKNOWN))
    give(url, known["id"])
    send(url, "GET", "/a/path/of/the/client")
    found = metrics(url)
    assert all(name.startswith("moored_") and "client" not in name for name in found)
    assert found["moored_decisions_total answer"] == found["moored_decisions_total abstain"] == 1
    assert found["moored_p_correct_sum"] == pytest.approx(known["p_correct"] + unknown["p_correct"])
    assert found["moored_calls_total"] == len(upstream.requests)
    assert found["moored_added_seconds_count"] == found["moored_requests_total /v1/chat/completions 200"] == 2
    assert found["moored_feedback_total right"] == found["moored_failures_total request_refused"] == 1


def test_each_failure_is_one_line_with_no_secret_and_no_customers_text(serve, upstream, model):
    proxy = serve()
    upstream.respond = lambda body: failure(500, f"{body} {KEY}", code="zelda")
    assert {chat(proxy.url, "I am zelda.", TOKEN)[0] for _ in range(20)} == {500}
    assert health(proxy.url) == (503, "unhealthy", ["upstream"])
    assert (
        send(proxy.url, "GET", "/zelda", token=TOKEN[:-1])[0] == send(proxy.url, "GET", "/metrics")[0] == 401
    )
    with socket.create_connection(("127.0.0.1", urlsplit(proxy.url).port)) as raw:
        raw.sendall(f"GET /health HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\0\r\n\r\n".encode())
        assert b" 400 " in raw.recv(100)
    upstream.respond = lambda body: (
        failure(400, "I am zelda.") if "max_tokens" in body else model.respond(body)
    )
    trust_of(proxy.url, f"I am zelda. {question(KNOWN)}", TOKEN)
    assert health(proxy.url) == (200, "ok", [])
    log = proxy.stop()
    events = [line["event"] for line in log]
    assert events[:23] == ["upstream_failed"] * 20 + ["request_refused"] * 2 + ["malformed_request"]
    assert "scoring_call_failed" in events
    assert not re.search("zelda|secre", json.dumps(log))


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limits")
def test_a_full_disk_is_unhealthy_and_loses_no_answer(serve, fitted):
    proxy = serve()
    limits = resource.prlimit(proxy.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(proxy.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
    trust = trust_of(proxy.url, token=TOKEN)
    assert (trust["decision"], give(proxy.url, trust["id"], token=TOKEN)[0]) == ("answer", 503)
    eventually(lambda: health(proxy.url) == (503, "unhealthy", ["disk"]))
    send(proxy.url, "GET", "/metrics", token=TOKEN)
    resource.prlimit(proxy.pid, resource.RLIMIT_FSIZE, limits)
    eventually(lambda: give(proxy.url, trust["id"], token=TOKEN)[0] == 200)
    assert {"ledger_away", "ledger_back"} <= {line["event"] for line in proxy.stop()}


def test_on_sigterm_replies_go_out_unscored_if_need_be(serve, fitted, upstream, model):
    proxy, slow = serve("--drain-seconds", "8"), {"scoring": "max_tokens", "reply": "messages"}
    # The first scoring call goes alone and loads the readers, so a slow one would hold up the rest.
    trust_of(proxy.url, token=TOKEN)
    arrived = set()

    async def respond(body):
        part = body["messages"][0]["content"].partition(":")[0].split()[-1]
        arrived.add(part)
        await asyncio.sleep(60 if slow.get(part) in body else 0 if "max_tokens" in body else 1)
        return model.respond(body)

    upstream.respond = respond
    with ThreadPoolExecutor() as pool:
        asked = [
            pool.submit(chat, proxy.url, f"{part}: {question(KNOWN)}", TOKEN) for part in ("none", *slow)
        ]
        eventually(lambda: len(arrived) >= 3)
        proxy.stop()
    (_, whole), (_, unscored), (status, refusal) = (each.result() for each in asked)
    assert (whole["trust"]["decision"], unscored["trust"]["decision"]) == ("answer", "unscored")
    assert (status, refusal["error"]["code"]) == (503, "stopping")
    assert len(contents()["guard_trust"]) == 3


@pytest.mark.parametrize(
    "named", ["a-secret-alone", "web=secret", "a b=long-secret", "a=one-secret,b=one-secret"]
)
def test_mistyped_tokens_are_refused_and_not_shown(named):
    with pytest.raises(InputError, match="MOORED_PROXY_TOKENS") as raised:
        Access.on("127.0.0.1", None, named)
    assert "secret" not in str(raised.value)
