"""A model's name and settings, from the command line and `moored.toml`."""

import json
import os
import shlex
import zlib
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, partial
from hashlib import sha256
from itertools import chain
from pkgutil import resolve_name
from types import MethodType
from typing import Annotated, Any, Literal, NotRequired, TypedDict, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from moored.errors import InputError
from moored.files.structured import read_toml
from moored.models.addresses import checked_address, public_address
from moored.models.base import Chatbot
from moored.models.code_hash import code_hash
from moored.models.importing import import_chatbot
from moored.models.registry import Provider, is_provider, provider_named, provider_names
from moored.project import SETTINGS_FILE, project_root
from moored.validation import validated

DEFAULT_MODEL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"
DEFAULT_MAX_TOKENS = 8192
"""Generous, because a reasoning model's thinking counts against it."""
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
HeaderName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")]
_OF_CHATBOTS = {"url", "body", "reply", "session", "cookies", "stream"}
_NOT_OF_CHATBOTS = {"parameters", "api"}


class Prices(BaseModel):
    """US dollars for a million tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)


class ModelSettings(BaseModel):
    """One `[models."provider:name"]` table."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    base_url: Annotated[
        tuple[str, ...], BeforeValidator(lambda url: [url] if isinstance(url, str) else url)
    ] = ()
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    api_key_header: HeaderName | None = None
    api_key_command: Annotated[
        tuple[str, ...], BeforeValidator(lambda line: shlex.split(line) if isinstance(line, str) else line)
    ] = ()
    headers: dict[HeaderName, str] = {}
    api: Literal["chat", "responses"] | None = None
    reasoning_effort: Effort | None = None
    parameters: dict[str, Any] = {}
    prices: Prices | None = None
    max_tokens: int | None = Field(default=None, gt=0)
    concurrency: int | None = Field(default=None, gt=0)
    constrain: bool | None = None
    context: int | None = Field(default=None, ge=256)
    threads: int | None = Field(default=None, gt=0)
    # Of the clouds.
    api_version: str | None = None
    project: str | None = None
    region: str | None = None
    # Of `http:` chatbots.
    url: str = ""
    body: dict[str, Any] | list[Any] = {}
    reply: str = ""
    session: str = ""
    cookies: bool = False
    stream: Literal["deltas", "snapshots"] | bool = "deltas"


class ModelIdentity(TypedDict):
    """What can change a model's replies, as it is stored with a run."""

    name: str
    base_url: NotRequired[str]
    parameters: NotRequired[dict[str, Any]]
    max_tokens: NotRequired[int]
    constrain: NotRequired[bool]
    context: NotRequired[int]
    api: NotRequired[str]
    reasoning_effort: NotRequired[str]
    template: NotRequired[str]
    """For a chatbot behind HTTP, a hash of its request, in which a key may be written."""
    code: NotRequired[str]
    """For a Python function, a hash of its code and state."""


@dataclass(frozen=True)
class ModelSpec:
    name: str
    """As typed, such as `openai:gpt-6-luna`."""
    settings: ModelSettings
    chatbot: Chatbot | None = None

    @property
    def provider(self) -> str:
        return self.name.partition(":")[0]

    @property
    def service(self) -> Provider:
        return provider_named(self.provider)

    @cached_property
    def function(self) -> Chatbot:
        """Of a `python:` model."""
        return self.chatbot or import_chatbot(self.model_id)

    @cached_property
    def code(self) -> str | None:
        """Tells apart two Python functions of one name. None for any other model."""
        return code_hash(self.function) if self.provider == "python" else None

    @property
    def model_id(self) -> str:
        return self.name.partition(":")[2]

    @property
    def served_name(self) -> Any:
        """What requests call the model."""
        return self.settings.parameters.get("model", self.model_id)

    @property
    def addresses(self) -> tuple[str, ...]:
        """Where a provider's API serves the model: several for replicas, and none for other models."""
        service = self.service
        if service.base_url is None and service.locate is None:
            return ()
        urls = self.settings.base_url or (
            os.environ.get(f"{self.provider.upper()}_BASE_URL")
            or service.base_url
            or resolve_name(service.locate or "")(self),
        )
        return tuple(checked_address(url).rstrip("/") for url in urls)

    @property
    def self_hosted(self) -> bool:
        return self.service.base_url is not None and self.addresses != (self.service.base_url,)

    def identity(self) -> ModelIdentity:
        """The settings that can change a reply. Replicas serve one model, so the first stands for all."""
        chosen = self._chosen({"parameters", "max_tokens", "constrain", "context", "api", "reasoning_effort"})
        url = self.addresses[0] if self.self_hosted or self.service.locate else self.settings.url
        address = {"base_url": public_address(url)} if url else {}
        code = {"code": self.code} if self.code else {}
        if template := self._chosen(_OF_CHATBOTS):
            chosen["template"] = sha256(json.dumps(template, sort_keys=True).encode()).hexdigest()[:12]
        return cast(ModelIdentity, {"name": self.name, **address, **chosen, **code})

    def _chosen(self, names: set[str]) -> dict[str, Any]:
        return self.settings.model_dump(mode="json", include=names, exclude_defaults=True)

    def api_key(self) -> str | None:
        """The key from the environment. A server of the user's own may do without one."""
        if self.settings.api_key_command:
            return None
        named = self.settings.api_key_env
        variable = named or self.service.key_variable
        key = os.environ.get(variable or "", "").strip()
        if variable and not key and (named or not self.self_hosted):
            command = ", or `api_key_command` in moored.toml" if self.service.locate else ""
            raise InputError(
                f"{self.name} needs an API key. Set the environment variable {variable}{command}."
            )
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{variable} holds characters that no API key has. Copy the key again.")
        return key or None


def resolve(model: str | Chatbot, **overrides: Any) -> ModelSpec:
    """The named model with its settings from `moored.toml`, under the `overrides` that are set."""
    name = _checked_name(model) if isinstance(model, str) else _name_of(model)
    table = {
        **_settings_tables().get(name, {}),
        **{k: v for k, v in overrides.items() if v not in (None, ())},
    }
    settings = validated(ModelSettings, table, where=f"The settings of {name}")
    reserved = settings.parameters.keys() & {"messages", "stream"}
    if reserved:
        raise InputError(f"The parameters of {name} set '{min(reserved)}', which moored sets. Remove it.")
    if misplaced := table.keys() & (_NOT_OF_CHATBOTS if name.startswith("http:") else _OF_CHATBOTS):
        fix = "Put it in `body`" if name.startswith("http:") else "It is for http:NAME; see also `base_url`"
        raise InputError(f"The settings of {name} cannot hold `{min(misplaced)}`. {fix}.")
    return ModelSpec(name, settings, None if isinstance(model, str) else model)


def _settings_tables() -> dict[str, dict[str, Any]]:
    path = project_root() / SETTINGS_FILE
    settings = read_toml(path) if path.is_file() else {}
    for name in settings.keys() - {"models"}:
        if get_close_matches(name.lower(), ["models"]):
            raise InputError(f"{path} has a table '{name}', which nothing reads. Call it 'models'.")
    tables = settings.get("models", {})
    if not isinstance(tables, dict) or not all(":" in n and isinstance(t, dict) for n, t in tables.items()):
        raise InputError(f'{path}: give each model a table with its full name, as in [models."openai:NAME"].')
    return tables


def _checked_name(name: str) -> str:
    provider, _, model_id = name.partition(":")
    if model_id.startswith("//"):
        raise InputError(
            "A model is named, and not given by its address. Write openai:NAME --base-url URL, "
            'or describe a chatbot under [models."http:NAME"] in moored.toml.'
        )
    if is_provider(provider) and model_id.strip():
        return name
    close = get_close_matches(provider.lower(), provider_names(), n=1)
    example = f"{close[0]}:{model_id or 'NAME'}" if close else f"openai:{name or 'NAME'}"
    raise InputError(
        f"'{name}' is not a model name. Write PROVIDER:NAME, such as {example}. "
        f"The providers are {', '.join(provider_names())}."
    )


def _name_of(chatbot: Chatbot) -> str:
    if not callable(chatbot):
        raise InputError(
            f"A model is a name such as 'openai:NAME', or a function, not {type(chatbot).__name__}."
        )
    if isinstance(chatbot, partial) and not hasattr(chatbot, "__name__"):
        return _name_of(chatbot.func) + _mark([*chatbot.args, *chain(*sorted(chatbot.keywords.items()))])
    name = getattr(chatbot, "__name__", type(chatbot).__name__)
    if isinstance(chatbot, MethodType):
        name = f"{getattr(chatbot.__self__, '__name__', type(chatbot.__self__).__name__)}.{name}"
    elif name == "<lambda>":
        code, defaults = chatbot.__code__, chatbot.__defaults__ or ()
        name += _mark([code.co_code, *code.co_consts, *code.co_names, *code.co_freevars, *defaults])
    return f"python:{chatbot.__module__}:{name}"


def _mark(parts: list[Any]) -> str:
    """Tells apart functions that have no name of their own. Other objects differ in every process."""
    plain = [part for part in parts if isinstance(part, str | bytes | int | float)]
    return f"-{zlib.crc32(repr(plain).encode()):08x}" if plain else ""
