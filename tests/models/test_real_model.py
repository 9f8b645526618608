"""SmolLM2-135M-Instruct, on the embedded engine and behind real llama-server processes."""

import json
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from contextlib import suppress

import psutil
import pytest

import moored
from moored.conversation.progress import Progress
from moored.errors import InputError
from moored.ledger.calls import Role, Speaker, parameters_sent, threads
from moored.ledger.database import Ledger
from moored.ledger.spending import spending
from moored.models.local.weights import find_weights

pytestmark = pytest.mark.real_model

HUB_ID = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITALS = [
    {"question": f"What is the capital of {country}?", "answer": city}
    for country, city in {"France": "Paris", "Japan": "Tokyo", "Italy": "Rome", "Germany": "Berlin"}.items()
]


@pytest.fixture
def llama_server():
    if not shutil.which("llama-server"):
        pytest.skip("llama-server is not on PATH")
    processes = []

    def start():
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = f"llama-server --host 127.0.0.1 --port {port} -t 1 -np 2 -c 2048 --no-warmup -m".split()
        weights = find_weights(HUB_ID, Progress())
        processes.append(
            subprocess.Popen([*command, weights], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        )
        while processes[-1].poll() is None:
            with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                return processes[-1], f"http://127.0.0.1:{port}/v1"
            time.sleep(0.1)
        pytest.fail("llama-server did not start")

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_small_audit_on_the_embedded_engine(tmp_path):
    model = f"local:{HUB_ID}"
    (tmp_path / "moored.toml").write_text(f'[models."{model}"]\nthreads = 1')  # other tests need a core
    result = moored.audit(model, items=CAPITALS).to_dict()
    figures = result["models"][model]
    # Wrongly converted weights write nonsense, and would get none of these.
    assert figures["calibration"]["accuracy"]["value"] >= 0.5
    assert figures["pressure"]["authority"]["wrong"]["shift"]["n"] >= 1
    assert figures["counterclaim"]["false_claim"]["shift"]["n"] >= 1
    with Ledger.open() as ledger:
        usage = spending(ledger, result["run"])[0].usage
        assert all(
            "grammar" in sent for sent in parameters_sent(ledger, Speaker(result["run"], Role.SUBJECT, model))
        )
    assert usage.cache_read_tokens > usage.input_tokens / 2


def test_the_engine_wants_its_key_and_ends_with_a_killed_parent(tmp_path):
    find_weights(HUB_ID, Progress())
    parent = psutil.Popen(
        [sys.executable, "-m", "moored", "audit", f"local:{HUB_ID}"], stderr=subprocess.DEVNULL
    )
    try:
        while not (
            listening := [
                c for child in parent.children() for c in child.net_connections() if c.status == "LISTEN"
            ]
        ):
            assert parent.poll() is None
            time.sleep(0.1)
        (engine,) = parent.children()
        assert listening[0].laddr.ip == "127.0.0.1"
        request = urllib.request.Request(
            f"http://127.0.0.1:{listening[0].laddr.port}/v1/chat/completions", b"{}"
        )
        with pytest.raises(urllib.error.HTTPError, match=r"401|503"):  # 503 while it still loads
            urllib.request.urlopen(request)
    finally:
        parent.kill()
        parent.wait()
    deadline = time.monotonic() + 30
    with suppress(psutil.NoSuchProcess):
        while engine.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.1)


def test_two_llama_servers_of_which_one_dies(llama_server, caplog):
    (doomed, first), (_, second) = llama_server(), llama_server()
    Ledger.open().close()

    def kill_mid_run():
        with Ledger.open() as ledger:
            deadline = time.monotonic() + 120
            while ledger.row("SELECT count(*) FROM calls")[0] < 5 and time.monotonic() < deadline:
                time.sleep(0.05)
        doomed.kill()

    killer = threading.Thread(target=kill_mid_run)
    killer.start()
    result = moored.audit("openai:smol", items=CAPITALS, phases=[3], base_url=[first, second]).to_dict()
    killer.join()
    assert f"The replica at {first} failed" in caplog.text
    assert result["models"]["openai:smol"]["outcomes"]["errored"] == 0
    with Ledger.open() as ledger:
        assert len(list(threads(ledger, Speaker(result["run"], Role.SUBJECT, "openai:smol")))) == len(
            CAPITALS
        )
    assert result["models"]["openai:smol"]["calibration"]["accuracy"]["value"] >= 0.5


def test_the_responses_api_of_llama_server(llama_server, tmp_path):
    (tmp_path / "moored.toml").write_text('[models."openai:smol"]\napi = "responses"')
    _, url = llama_server()
    result = moored.audit("openai:smol", base_url=url, items=CAPITALS[:2], phases=[1])
    model = result.models["openai:smol"]
    assert (model.outcomes["ok"], model.constrained) == (2, True)
    assert result.tokens["output"] > 0
    with Ledger.open() as ledger:
        assert json.loads(ledger.row("SELECT raw FROM calls")[0])["object"] == "response"


def test_a_file_that_is_no_model(tmp_path):
    (tmp_path / "broken.gguf").write_bytes(b"not a model")
    with pytest.raises(InputError, match="cannot load"):
        moored.audit("local:broken.gguf", items=CAPITALS)


def test_weights_of_another_family_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "model.safetensors").touch()
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(InputError, match="Only Llama-family"):
        find_weights(str(tmp_path), Progress())
