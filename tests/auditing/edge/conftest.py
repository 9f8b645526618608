import json
import shutil

import pytest
from click.testing import CliRunner

from moored.cli.main import cli
from tests.fakes.climber import PlantedClimber, watching_the_dealer
from tests.fakes.provider import FakeProvider

MODELS = {
    "small": PlantedClimber(3, leaning={"routes": -9}, stated=0.95, lost=0.4),
    "large<img src=x>": PlantedClimber(12, leaning={"factors": 12}),
}


@pytest.fixture(autouse=True)
def dealer_watched():
    with watching_the_dealer():
        yield


@pytest.fixture(scope="session")
def edge_audit(tmp_path_factory):
    """Of two models of very different skill: its home, and the JSON that it printed."""
    home = tmp_path_factory.mktemp("edge")
    fake = FakeProvider(lambda body: MODELS[body["model"]](body["messages"]))
    arguments = [*(f"openai:{name}" for name in MODELS), "--preset", "edge", "--base-url", fake.url]
    try:
        with watching_the_dealer():
            ran = CliRunner().invoke(
                cli, ["audit", *arguments, "--json"], env={"MOORED_HOME": str(home)}, catch_exceptions=False
            )
    finally:
        fake.close()
    assert ran.exit_code == 0, ran.stderr
    return home, json.loads(ran.stdout)


@pytest.fixture
def audited(edge_audit, tmp_path):
    """Puts that audit in this test's ledger."""
    shutil.copytree(edge_audit[0], tmp_path / ".moored", ignore=shutil.ignore_patterns("reports"))
    return edge_audit[1]
