"""A package outside moored adds a provider."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

PARROT = """
from moored.providers import CHAT_COMPLETIONS, Model, Provider, Reply

class Parrot(Model):
    async def complete(self, request):
        assert request.instructions is None and request.turns[-1]["content"] == request.prompt
        return Reply(f"Answer: {self.spec.model_id}\\nConfidence: 80")

parrot = Provider(Parrot, is_free=True)
acme = Provider(CHAT_COMPLETIONS, "https://api.acme.invalid/v1", "ACME_KEY")
"""
ENTRY_POINTS = """[moored.providers]
parrot = parrot:parrot
acme = parrot:acme
broken = no_such_module:provider
bare = parrot:Parrot
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    wheel = folder / "parrot-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("parrot.py", PARROT)
        for name, text in {
            "METADATA": "Metadata-Version: 2.1\nName: parrot\nVersion: 1.0\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "entry_points.txt": ENTRY_POINTS,
            "RECORD": "",
        }.items():
            archive.writestr(f"parrot-1.0.dist-info/{name}", text)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--target", folder / "site", wheel]
    subprocess.run(install, check=True, capture_output=True)
    return folder / "site"


def audit(site, *arguments):
    Path("items.csv").write_text("question,answer\nCapital of France?,Paris\nCapital of Peru?,Lima\n")
    path = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
    command = [
        sys.executable,
        "-m",
        "moored",
        "audit",
        *arguments,
        "--items",
        "items.csv",
        "--phases",
        "1",
        "--json",
    ]
    return subprocess.run(command, env={**os.environ, "PYTHONPATH": path}, capture_output=True, text=True)


def test_an_installed_provider_is_audited(site):
    model = json.loads(audit(site, "parrot:Paris").stdout)["models"]["parrot:Paris"]
    assert (model["calibration"]["accuracy"]["value"], model["cost"]) == (0.5, 0)


def test_one_that_speaks_chat_completions_needs_no_class(site, provider):
    assert "ACME_KEY" in audit(site, "acme:large").stderr
    fake = provider(lambda _: "Answer: Lima\nConfidence: 70")
    assert audit(site, "acme:large", "--base-url", fake.url).returncode == 0
    assert fake.requests[0]["model"] == "large"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("broken:x", "cannot be loaded"),
        ("bare:x", "is not a moored.providers.Provider"),
        ("parot:x", "parrot:x"),
    ],
)
def test_a_faulty_provider_is_named(site, name, message):
    ran = audit(site, name)
    assert (ran.returncode, message in ran.stderr, "Traceback" in ran.stderr) == (2, True, False)
