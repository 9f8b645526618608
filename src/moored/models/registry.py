"""The providers: those that are built in, and those that installed packages add."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from moored.errors import InputError

if TYPE_CHECKING:
    from moored.models.base import Model, Reporter
    from moored.models.spec import ModelSpec

ENTRY_POINTS = "moored.providers"
CHAT_COMPLETIONS = "moored.models.openai:OpenAIModel"


@dataclass(frozen=True, slots=True)
class Provider:
    """What stands before the colon in a model's name."""

    model: "Callable[[ModelSpec, Reporter], Model] | str"
    """The class, or `module:Class` to import it only when it is used."""
    base_url: str | None = None
    """The default address, for a provider that is reached over HTTP."""
    key_variable: str | None = None
    price_list: str | None = None
    """The provider's id in genai-prices."""
    is_free: bool = False
    locate: str | None = None
    """`module:function` that finds the address from a model's settings, where there is no `base_url`."""
    states_cost: bool = False
    """Whether each reply says what it cost, so that no price list is needed."""


def _chat(base_url: str, key_variable: str | None = None, price_list: str | None = None) -> Provider:
    return Provider(CHAT_COMPLETIONS, base_url, key_variable, price_list)


def _cloud(model: str, locate: str, key_variable: str, price_list: str) -> Provider:
    module = "moored.models.clouds"
    return Provider(f"{module}:{model}", None, key_variable, price_list, locate=f"{module}:{locate}")


BUILT_IN = {
    "openai": _chat("https://api.openai.com/v1", "OPENAI_API_KEY", "openai"),
    "anthropic": Provider(
        "moored.models.anthropic:AnthropicModel",
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        "anthropic",
    ),
    "gemini": _chat("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", "google"),
    "mistral": _chat("https://api.mistral.ai/v1", "MISTRAL_API_KEY", "mistral"),
    "deepseek": Provider(
        "moored.models.dialects:DeepSeekModel", "https://api.deepseek.com/v1", "DEEPSEEK_API_KEY", "deepseek"
    ),
    "openrouter": Provider(
        "moored.models.dialects:OpenRouterModel",
        "https://openrouter.ai/api/v1",
        "OPENROUTER_API_KEY",
        "openrouter",
        states_cost=True,
    ),
    "azure": _cloud("AzureModel", "azure_address", "AZURE_OPENAI_API_KEY", "azure"),
    "foundry": _cloud("FoundryModel", "foundry_address", "ANTHROPIC_FOUNDRY_API_KEY", "anthropic"),
    "bedrock": _cloud("bedrock_model", "bedrock_address", "AWS_BEARER_TOKEN_BEDROCK", "aws"),
    "vertex": _cloud("vertex_model", "vertex_address", "GOOGLE_OAUTH_ACCESS_TOKEN", "google"),
    "ollama": _chat("http://127.0.0.1:11434/v1"),
    "local": Provider("moored.models.local.model:LocalModel", is_free=True),
    "http": Provider("moored.models.chatbot:HttpChatbot"),
    "python": Provider("moored.models.python:PythonModel"),
}


def provider_names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *sorted(entry_points(group=ENTRY_POINTS).names)]))


def is_provider(name: str) -> bool:
    """Installed packages are searched only for a name that is not built in, as that takes time."""
    return name in BUILT_IN or name in provider_names()


@cache
def provider_named(name: str) -> Provider:
    if name in BUILT_IN:
        return BUILT_IN[name]
    entry = entry_points(group=ENTRY_POINTS)[name]
    fix = "Upgrade or remove the package that adds it."
    try:
        provider = entry.load()
    except Exception as error:
        raise InputError(
            f"The provider '{name}' ({entry.value}) cannot be loaded: {error!r}. {fix}"
        ) from error
    if not isinstance(provider, Provider):
        raise InputError(f"The provider '{name}' ({entry.value}) is not a moored.providers.Provider. {fix}")
    return provider


def build_model(spec: "ModelSpec", reporter: "Reporter") -> "Model":
    """A model that has contacted nothing yet."""
    named = spec.service.model
    model: Model = (resolve_name(named) if isinstance(named, str) else named)(spec, reporter)
    if spec.settings.reasoning_effort and not model.takes_effort:
        raise InputError(f"{spec.name} has no reasoning effort to set. Leave out --reasoning-effort.")
    return model
