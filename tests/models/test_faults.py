"""Errors in the bodies that their providers send, the network's settings, and keys in what comes back."""

import json
import shutil
import socket
import ssl
import subprocess
from pathlib import Path
from urllib.parse import quote

import pytest
from aiohttp import web

from moored.errors import InputError, StoppedError
from moored.ledger.database import Ledger
from moored.ledger.runs import list_runs
from moored.ledger.spending import spending
from moored.models.addresses import public_address
from moored.models.base import CallError, Usage
from moored.models.local.weights import _choose_gguf
from moored.models.prices import pricer_for
from moored.models.spec import resolve
from moored.outcome import Outcome
from tests.conversation.test_engine import converse, questions
from tests.fakes.provider import FakeProvider, completion, failure
from tests.models.test_providers import complete

GROQ = (
    "Request too large for model `m` in organization `o` service tier `on_demand` on tokens per minute "
    "(TPM): Limit 6000, Requested {}, please reduce your message size and try again."
)
OPENAI = (
    "Request too large for m in organization o on tokens per min (TPM): Limit 6000, Requested {}. "
    "The input or output tokens must be reduced in order to run successfully."
)
OPENROUTER = "This request requires more credits, or fewer max_tokens. You requested up to {} tokens."


@pytest.mark.parametrize(("status", "message"), [(413, GROQ), (429, OPENAI), (402, OPENROUTER)])
def test_a_reply_limit_over_the_allowance_is_lowered_and_said(provider, caplog, status, message):
    def respond(body):
        requested = body["max_tokens"] + 20
        return failure(status, message.format(requested)) if requested > 6000 else "fine"

    fake = provider(respond)
    assert complete(fake, times=2).sent["max_tokens"] == 4096
    assert (len(fake.requests), "trying 4096" in caplog.text) == (3, True)


def test_a_prompt_over_the_allowance_fails_alone_and_is_not_retried(provider):
    fake = provider(lambda _: failure(429, OPENAI.format(50_000)))
    with pytest.raises(CallError) as caught:
        complete(fake)
    assert (caught.value.retry, len(fake.requests)) == (False, 1)


@pytest.mark.parametrize("in_header", [True, False])
def test_credit_that_is_held_for_calls_in_flight_is_waited_for(provider, in_header):
    message = "This request would exceed your available credits given your current in-flight requests."
    wait = {"Retry-After": "120"}
    metadata = {"reason": "in_flight_budget_exhausted", "headers": {} if in_header else wait}
    with pytest.raises(CallError) as caught:
        complete(provider(lambda _: failure(402, message, wait if in_header else None, metadata=metadata)))
    assert (caught.value.retry, caught.value.rate_limited, caught.value.wait) == (True, True, 120)


def test_log_probabilities_that_are_forbidden_are_dropped(provider):
    refusal = "You are not allowed to request logprobs from this model"
    fake = provider(lambda body: failure(403, refusal) if "logprobs" in body else "fine")
    assert complete(fake, logprobs=True).text == "fine"


@pytest.mark.parametrize(
    "response",
    [
        lambda: failure(
            429, "Over.", type="rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}
        ),
        lambda: failure(400, "You have reached your specified API usage limits."),
        lambda: failure(403, "Key limit exceeded (monthly limit)."),
        lambda: failure(403, "The monthly budget of this workspace is used up."),
        lambda: failure(
            400, "Budget has been exceeded! Current cost: 11, Max budget: 10", type="budget_exceeded"
        ),
    ],
)
def test_a_spent_budget_stops_at_once_and_is_named(provider, response):
    fake = provider(lambda _: response())
    with pytest.raises(StoppedError, match="budget or spending limit"):
        converse(questions(50), base_url=fake.url)
    assert len(fake.requests) == 1


def test_tokens_written_to_the_cache_are_priced(provider):
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 0,
        "prompt_tokens_details": {"cache_write_tokens": 800},
    }
    counted = complete(provider(lambda _: completion("B", usage=usage))).usage
    own = resolve("openai:m", prices={"input": 1, "output": 0, "cache_write": 2})
    assert pricer_for(own)(counted) == pytest.approx(1800 / 1e6)
    listed = pricer_for(resolve("openai:gpt-6-luna"))
    assert listed(counted) > listed(Usage(1000, 0))


@pytest.mark.parametrize(
    "cost",
    [{"cost": 0.1}, {"cost": 0.01, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.09}}],
)
def test_the_cost_that_openrouter_states_is_kept_to(provider, cost):
    fake = provider(lambda _: completion("B", usage={"prompt_tokens": 10, **cost}))
    with pytest.raises(StoppedError, match="--max-cost"):
        converse(questions(50), "openrouter:not/listed", base_url=fake.url, max_cost=0.55)
    with Ledger.open() as ledger:
        assert spending(ledger, list_runs(ledger)[0].id)[0].cost == pytest.approx(0.5)


def test_no_spelling_of_a_key_reaches_a_file(provider, moored_cli, monkeypatch, tmp_path):
    key, token = "sk-Zq8/hunter2+Lm4=", "Tk9hunter2Xw"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    spellings = [
        key,
        key.replace("/", "\\/"),
        key.replace("+", "\\u002B"),
        quote(key, safe=""),
        f"\\/{token}\\/v1",
    ]
    echo = web.json_response  # a context error is an outcome, so its body is stored as it came

    def respond(body):
        text = f'{{"error": {{"message": "context length, for {" ".join(spellings)}"}}}}'
        return echo(text=text, status=400) if "Peru" in str(body) else "Answer: Paris\nConfidence: 90"

    fake = provider(respond)
    Path("q.csv").write_text("question,answer\nCapital of France?,Paris\nCapital of Peru?,Lima\n")
    url = fake.url.replace("/v1", f"/{token}/v1")
    ran = moored_cli("audit", "openai:m", "--items", "q.csv", "--phases", "1", f"--base-url={url}", "--json")
    assert json.loads(ran.stdout)["models"]["openai:m"]["outcomes"][Outcome.CONTEXT_FULL] == 1
    assert fake.paths[0].startswith(f"/{token}/")
    stored = [path.read_bytes() for path in (tmp_path / ".moored").rglob("*") if path.is_file()]
    assert not any(b"hunter2" in data for data in (*stored, ran.output.encode()))


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.1:8000/v1",
        "https://h.example/api/v1beta/openai",
        "https://h.example/openai/deployments/gpt-4o-2024",
    ],
)
def test_an_ordinary_address_is_stored_as_it_is(url):
    assert public_address(f"{url}?key=x") == url
    assert public_address(hidden := public_address(f"{url}/Tk9hunter2Xw")) == hidden


def test_a_proxy_is_used_with_or_without_its_scheme(provider, monkeypatch):
    proxy = provider(lambda _: "by proxy")
    for name in ("NO_PROXY", "no_proxy", "HTTP_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", proxy.url.split("/")[2])
    (reply,) = converse(questions(1), base_url="http://model.invalid/v1")
    assert reply.text == "by proxy"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"me:hunter2@127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(StoppedError, match="Correct HTTP_PROXY") as caught:
            converse(questions(1), base_url="http://model.invalid/v1")
    assert "hunter2" not in str(caught.value)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_a_private_ca_is_trusted_or_named(monkeypatch):
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=ca -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*command.split(), "-keyout", "key.pem", "-out", "ca.pem"], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("ca.pem", "key.pem")
    fake = FakeProvider(lambda _: "fine", context)
    try:
        with pytest.raises(StoppedError, match="REQUESTS_CA_BUNDLE"):
            converse(questions(1), base_url=fake.url)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", "key.pem")
        with pytest.raises(InputError, match="PEM certificates"):
            complete(fake)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", "ca.pem")
        assert complete(fake).text == "fine"
    finally:
        fake.close()


@pytest.mark.parametrize(
    ("wanted", "chosen"),
    [
        ("", "Zm-Q8_0.gguf"),
        ("F16", "Zm-F16.gguf"),
        ("bf16", "Zm-BF16.gguf"),
        ("Q6_K", "Zm-Q6_K.gguf"),
        ("Q4", "Zm-Q4_K_M.gguf"),
    ],
)
def test_the_gguf_file_that_was_meant(wanted, chosen):
    companions = ["mtp-Zm-Q8_0", "eagle3-Zm-F16", "MTP/Z-Q8_0", "mmproj-F16", "imatrix", "Zm.imatrix"]
    models = ["Zm-BF16", "Zm-F16", "Zm-Q4_K_M", "Zm-Q6_K_L", "Zm-Q6_K", "Zm-Q8_0"]
    assert _choose_gguf([f"{name}.gguf" for name in (*companions, *models)], wanted, "repo") == chosen
    assert (
        _choose_gguf([f"{name}.gguf" for name in (*companions, "Zm-imatrix-IQ2_M")], "", "repo")
        == "Zm-imatrix-IQ2_M.gguf"
    )
