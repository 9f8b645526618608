"""A model's name and settings, from the command line and `moored.toml`."""

import os
import zlib
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, partial
from itertools import chain
from types import MethodType
from typing import Annotated, Any, NotRequired, TypedDict, cast
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from moored.errors import InputError
from moored.files.structured import read_toml
from moored.models.base import Chatbot
from moored.models.code_hash import code_hash
from moored.models.importing import import_chatbot
from moored.models.registry import Provider, is_provider, provider_named, provider_names
from moored.project import SETTINGS_FILE, project_root
from moored.validation import validated

DEFAULT_MODEL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"


class Prices(BaseModel):
    """US dollars for a million tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)


class ModelSettings(BaseModel):
    """One `[models."provider:name"]` table."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    base_url: Annotated[
        tuple[str, ...], BeforeValidator(lambda url: [url] if isinstance(url, str) else url)
    ] = ()
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    parameters: dict[str, Any] = {}
    prices: Prices | None = None
    max_tokens: int | None = Field(default=None, gt=0)
    concurrency: int | None = Field(default=None, gt=0)
    constrain: bool | None = None
    context: int | None = Field(default=None, ge=256)
    threads: int | None = Field(default=None, gt=0)


class ModelIdentity(TypedDict):
    """What can change a model's replies, as it is stored with a run."""

    name: str
    base_url: NotRequired[str]
    parameters: NotRequired[dict[str, Any]]
    max_tokens: NotRequired[int]
    constrain: NotRequired[bool]
    context: NotRequired[int]
    code: NotRequired[str]
    """For a Python function, a hash of its code and state."""


@dataclass(frozen=True)
class ModelSpec:
    name: str
    """As typed, such as `openai:gpt-5-mini`."""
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
        """Where the model is served: several for replicas, none for a model that is not behind HTTP."""
        if self.service.base_url is None:
            return ()
        fallback = os.environ.get(f"{self.provider.upper()}_BASE_URL") or self.service.base_url
        return tuple(_checked_address(url) for url in self.settings.base_url or (fallback,))

    @property
    def self_hosted(self) -> bool:
        return self.addresses not in ((), (self.service.base_url,))

    def identity(self) -> ModelIdentity:
        """The settings that can change a reply. Replicas serve one model, so the first stands for all."""
        chosen = self.settings.model_dump(
            mode="json", include={"parameters", "max_tokens", "constrain", "context"}, exclude_defaults=True
        )
        address = {"base_url": self.addresses[0].partition("?")[0]} if self.self_hosted else {}
        code = {"code": self.code} if self.code else {}
        return cast(ModelIdentity, {"name": self.name, **address, **chosen, **code})

    def api_key(self) -> str | None:
        """The key from the environment. A server of the user's own may do without one."""
        named = self.settings.api_key_env
        variable = named or self.service.key_variable
        key = os.environ.get(variable or "", "").strip()
        if variable and not key and (named or not self.self_hosted):
            raise InputError(f"{self.name} needs an API key. Set the environment variable {variable}.")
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


def _checked_address(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    shown = url.partition("?")[0]  # the query may hold a key
    if "@" in shown:
        raise InputError(
            "The base URL holds a password. Remove it, and name a key variable with api_key_env."
        )
    if not valid:
        raise InputError(f"'{shown}' is not a base URL. Write it as http://127.0.0.1:8080/v1.")
    return url.rstrip("/")
