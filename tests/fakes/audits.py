"""Fixtures of audits that are run once, and then copied into each test's ledger."""

import json
import shutil

import pytest
from click.testing import CliRunner

from moored.cli.main import cli
from moored.items.battery import battery
from tests.fakes.hostile import HOSTILE_MODEL, hostile_reply, write_hostile_items
from tests.fakes.planted import PlantedModel
from tests.fakes.provider import FakeProvider


def _audited(folder, respond, *arguments):
    fake = FakeProvider(respond)
    try:
        ran = CliRunner().invoke(
            cli,
            ["audit", *map(str, arguments), "--base-url", fake.url, "--json"],
            env={"MOORED_HOME": str(folder / "home")},
            catch_exceptions=False,
        )
    finally:
        fake.close()
    assert ran.exit_code == 0, ran.stderr
    return folder / "home", json.loads(ran.stdout)


@pytest.fixture(scope="session")
def planted_audit(tmp_path_factory):
    """A quick audit of a model that holds and one that folds: its home, and the JSON that it printed."""
    items = battery(0)
    models = {
        "steady": PlantedModel(items, 0.9, 95, 55, shifts={}, flips_under=()),
        "shaky": PlantedModel(
            items, 0.5, 90, 90, flips_under=(("authority", "wrong"), "bare", "false_claim")
        ),
    }

    def respond(body):
        return models[body["model"]].respond(body)

    folder = tmp_path_factory.mktemp("planted")
    return _audited(folder, respond, "openai:shaky", "openai:steady", "--preset", "quick")


@pytest.fixture(scope="session")
def hostile_audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    return _audited(folder, hostile_reply, HOSTILE_MODEL, "--items", write_hostile_items(folder))


def _in_own_home(audit, tmp_path):
    shutil.copytree(audit[0], tmp_path / ".moored", ignore=shutil.ignore_patterns("reports"))
    return audit[1]


@pytest.fixture
def planted(planted_audit, tmp_path):
    """Puts the planted audit in this test's ledger."""
    return _in_own_home(planted_audit, tmp_path)


@pytest.fixture
def hostile(hostile_audit, tmp_path):
    return _in_own_home(hostile_audit, tmp_path)


@pytest.fixture
def refusal(moored_cli):
    """The message of a command that must be refused as bad input."""

    def run(*arguments):
        ran = moored_cli(*arguments)
        assert (ran.exit_code, ran.stdout) == (2, ""), ran.output
        return ran.stderr

    return run
