import openai
import pytest

from tests.guard.quiz import NAME
from tests.guard.serving import RunningProxy


@pytest.fixture
def start():
    started = []

    def client_of(model=NAME, **keywords):
        started.append(RunningProxy(model, **keywords))
        return openai.OpenAI(base_url=started[-1].url, api_key="client-token", max_retries=0)

    yield client_of
    for proxy in started:
        proxy.close()
