import json
import sys

import pytest
from click.testing import CliRunner
from hypothesis import settings

from moored.cli.main import cli
from moored.models import importing
from tests.fakes.provider import FakeProvider

pytest_plugins = ["tests.fakes.audits"]

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated_project(tmp_path, monkeypatch):
    """Each test gets an empty folder and ledger, and none of the developer's keys."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MOORED_HOME", str(tmp_path / ".moored"))
    for name in ("MOORED_LEDGER", "MOORED_STORE_TEXT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setattr(sys, "path", [*sys.path])
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI", "MISTRAL", "DEEPSEEK", "OPENROUTER"):
        monkeypatch.delenv(f"{provider}_API_KEY", raising=False)
        monkeypatch.delenv(f"{provider}_BASE_URL", raising=False)
    monkeypatch.setattr(importing, "_folders_in_use", set())
    yield
    sys.modules.pop("bot", None)


@pytest.fixture
def moored_cli():
    """Runs the command line in this process. An unexpected exception fails the test."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(cli, [str(a) for a in arguments], input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def json_of(moored_cli):
    def run(*arguments, exit_code=0):
        ran = moored_cli(*arguments, "--json")
        assert ran.exit_code == exit_code, ran.stderr
        return json.loads(ran.stdout)

    return run


@pytest.fixture
def provider():
    """Starts fake providers on loopback, and stops them after the test."""
    started = []

    def start(respond):
        started.append(FakeProvider(respond))
        return started[-1]

    yield start
    for fake in started:
        fake.close()
