"""Each cloud's request beside the official SDK's, on a fake, and the settings that carry keys."""

import os
import sys

import anthropic
import openai
import pytest
from openai.providers import bedrock, vertex

from moored.errors import InputError, StoppedError
from moored.models.spec import resolve
from tests.fakes.provider import failure
from tests.models.test_providers import HELLO, complete

KEY = "dummy-key-0123"
PRINTS_KEY = [sys.executable, "-Sc", f"print({KEY!r})"]
CHAT = {"max_tokens": 8192, "messages": HELLO}
MESSAGES = {
    "max_tokens": 8192,
    "system": "Be kind.",
    "messages": HELLO[1:],
    "cache_control": {"type": "ephemeral"},
}
RESPONSE = {"max_output_tokens": 8192, "instructions": "Be kind.", "input": HELLO[1:], "store": False}
DATED = {"api_version": "2025-04-01-preview"}
PLACE = "/v1/projects/p/locations/global"


@pytest.fixture(autouse=True)
def dummy_keys(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "ANTHROPIC_", "OPENAI_", "CLOUD_ML_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DUMMY", KEY)


def azure(root, **key):
    return openai.AzureOpenAI(azure_endpoint=root, **DATED, **key)


@pytest.mark.parametrize(
    ("name", "path", "settings", "theirs"),
    [
        (
            "azure:d",
            "",
            {},
            lambda root: openai.OpenAI(base_url=f"{root}/openai/v1", api_key=KEY).chat.completions.create(
                model="d", **CHAT
            ),
        ),
        (
            "azure:d",
            "",
            DATED,
            lambda root: azure(root, api_key=KEY).chat.completions.create(model="d", **CHAT),
        ),
        (
            "azure:d",
            "",
            {**DATED, "api": "responses", "api_key_command": PRINTS_KEY},
            lambda root: azure(root, azure_ad_token=KEY).responses.create(model="d", **RESPONSE),
        ),
        (
            "foundry:claude-x",
            "/anthropic",
            {},
            lambda root: anthropic.AnthropicFoundry(
                base_url=f"{root}/anthropic", api_key=KEY
            ).messages.create(model="claude-x", **MESSAGES),
        ),
        (
            "bedrock:openai.m",
            "/openai/v1",
            {},
            lambda root: openai.OpenAI(
                provider=bedrock(base_url=f"{root}/openai/v1", region="us-east-1", api_key=KEY)
            ).chat.completions.create(model="openai.m", **CHAT),
        ),
        (
            "bedrock:anthropic.claude-x",
            "/anthropic",
            {},
            lambda root: anthropic.AnthropicBedrockMantle(
                base_url=f"{root}/anthropic", aws_region="us-east-1", api_key=KEY
            ).messages.create(model="anthropic.claude-x", **MESSAGES),
        ),
        (
            "vertex:google/m",
            f"{PLACE}/endpoints/openapi",
            {"api_key_command": PRINTS_KEY},
            lambda root: openai.OpenAI(
                base_url=f"{root}{PLACE}/endpoints/openapi", api_key=KEY
            ).chat.completions.create(model="google/m", **CHAT),
        ),
        (
            "vertex:m",
            f"{PLACE}/publishers/openai/v1",
            {"api": "responses"},
            lambda root: openai.OpenAI(
                provider=vertex(base_url=f"{root}{PLACE}/publishers/openai/v1", token_provider=lambda: KEY)
            ).responses.create(model="m", **RESPONSE),
        ),
        (
            "vertex:claude-x@1",
            PLACE,
            {},
            lambda root: anthropic.AnthropicVertex(
                base_url=f"{root}/v1", project_id="p", region="global", access_token=KEY
            ).messages.create(model="claude-x@1", **MESSAGES),
        ),
    ],
)
def test_requests_match_the_official_sdks(provider, name, path, settings, theirs):
    fake = provider(lambda _: "fine")
    root = fake.url.removesuffix("/v1")
    fake.url = root + path
    assert complete(fake, name, settings={"api_key_env": "DUMMY", **settings}).text == "fine"
    theirs(root)
    assert (fake.paths[0], fake.requests[0]) == (fake.paths[1], fake.requests[1])
    # Foundry takes either of two headers, and its SDK sends the key in both.
    for header in (
        "authorization",
        "x-api-key",
        "anthropic-version",
        *(["api-key"] * ("foundry" not in name)),
    ):
        assert fake.headers[0].get(header) == fake.headers[1].get(header), header


def test_addresses_match_the_official_sdks():
    """These clients are only made, and send nothing."""
    here = {"region": "us-east-1", "project": "p"}
    claude = anthropic.AnthropicVertex(project_id="p", region="us-east-1", access_token=KEY)
    assert resolve("vertex:claude-x", **here).addresses == (
        f"{claude.base_url}projects/p/locations/us-east-1",
    )
    clients = {
        "vertex:m": openai.OpenAI(
            provider=vertex(project="p", location="us-east-1", token_provider=lambda: KEY)
        ),
        "bedrock:m": openai.OpenAI(provider=bedrock(region="us-east-1", api_key=KEY)),
        "bedrock:anthropic.claude-x": anthropic.AnthropicBedrockMantle(aws_region="us-east-1", api_key=KEY),
    }
    for name, client in clients.items():
        api = None if "claude" in name else "responses"
        assert resolve(name, api=api, **here).addresses == (str(client.base_url).rstrip("/"),)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("azure:d", "", "AZURE_OPENAI_ENDPOINT"),
        ("foundry:claude-x", "", "ANTHROPIC_FOUNDRY_RESOURCE"),
        ("bedrock:m", "", "AWS_REGION, or `region`"),
        ("bedrock:m", 'region = "x.example/"', "name alone"),
        ("bedrock:m", 'base_url = "URL"', "AWS_BEARER_TOKEN_BEDROCK"),
        ("vertex:m", 'region = "global"', "GOOGLE_CLOUD_PROJECT, or `project`"),
        ("vertex:m", 'base_url = "URL"', "api_key_command"),
        ("openai:m", 'base_url = "URL"\nheaders = {X-Team = "${NO_SUCH}"}', "${NO_SUCH}"),
        ("openai:m", 'base_url = "URL"\nheaders = {X-Team = "a\\nb"}', "one line"),
        ("openai:m", 'base_url = "URL"\napi_key_command = "no-such-program hunter2"', "cannot be run"),
        ("openai:m", 'base_url = "URL"\napi_key_command = "false hunter2"', "ended with code 1"),
        ("openai:m", 'base_url = "URL"\napi_key_command = "echo hunter2 twice"', "did not print a key"),
    ],
)
def test_a_missing_setting_is_named(provider, refusal, tmp_path, name, settings, message):
    fake = provider(lambda _: "fine")
    (tmp_path / "moored.toml").write_text(f'[models."{name}"]\n{settings.replace("URL", fake.url)}')
    said = refusal("audit", name)
    assert message in said
    assert "hunter2" not in said
    assert not fake.requests


def test_a_named_key_header_and_extra_headers(provider):
    fake = provider(lambda _: f"you sent {KEY}")
    settings = {"api_key_env": "DUMMY", "api_key_header": "api-key", "headers": {"X-Team": "t ${DUMMY}"}}
    assert complete(fake, settings=settings).text == "you sent [key]"
    assert [fake.headers[0].get(name) for name in ("api-key", "x-team", "authorization")] == [
        KEY,
        f"t {KEY}",
        None,
    ]


def test_an_expired_key_is_fetched_again_once(provider, tmp_path):
    token, valid = tmp_path / "token", ["first-token"]
    token.write_text("first-token\n")

    def respond(_):
        if fake.headers[-1]["authorization"] not in [f"Bearer {each}" for each in valid]:
            return failure(401, "expired")
        valid[:] = ["second-token"] if len(fake.requests) == 1 else []
        token.write_text("second-token\n")
        return "fine"

    fake = provider(respond)
    with pytest.raises(StoppedError, match="key was refused"):
        complete(fake, times=3, settings={"api_key_command": ["cat", str(token)]})
    assert [headers["authorization"][7:-6] for headers in fake.headers] == [
        "first",
        "first",
        "second",
        "second",
    ]


def test_a_chatbots_settings_are_refused_elsewhere():
    with pytest.raises(InputError, match="base_url"):
        resolve("openai:m", url="http://127.0.0.1")
