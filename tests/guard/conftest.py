import json
from pathlib import Path

import pytest

from moored.guard.fitted import default_path
from moored.guard.guard import Guard
from moored.guard.setup import Setup
from moored.models.spec import resolve
from tests.guard.quiz import NAME, QuizModel

FORMAT_1 = Path(__file__).with_name("fitted_format_1.json")


@pytest.fixture
def model():
    return QuizModel()


@pytest.fixture
def upstream(provider, model):
    return provider(model.respond)


@pytest.fixture
def fitted(upstream):
    """Installs the committed guard, as if it had been fitted at this fake's address."""
    path = default_path(NAME)
    path.parent.mkdir(parents=True)
    document = json.loads(FORMAT_1.read_text())
    document["setup"] = Setup.of(resolve(NAME, base_url=upstream.url), None, None, None).model_dump()
    path.write_text(json.dumps(document))
    return path


@pytest.fixture
def guard(fitted, upstream):
    with Guard(NAME, base_url=upstream.url) as opened:
        yield opened


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr("moored.conversation.caller.RETRY_DELAYS", (0.001,) * 4)


@pytest.fixture(autouse=True)
def words_only(request, monkeypatch):
    """Claims are read as on an install without the entailment model, unless a test asks for the real one."""
    if not request.node.get_closest_marker("real_model"):
        monkeypatch.setattr("moored.guard.claims.checking.entailment_installed", lambda: False)
