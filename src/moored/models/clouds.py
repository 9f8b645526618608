"""Azure, Bedrock and Vertex: where each serves a model, and how it wants its key."""

import os
import re
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from moored.errors import InputError
from moored.models.anthropic import API_VERSION, AnthropicModel
from moored.models.base import Model, Reporter
from moored.models.openai import OpenAIModel
from moored.models.spec import ModelSpec


class AzureModel(OpenAIModel):
    """The v1 API is OpenAI's own. The dated one has the deployment in its path, and a header for the key."""

    def __init__(self, spec: ModelSpec, reporter: Reporter) -> None:
        super().__init__(spec, reporter)
        self._version = spec.settings.api_version or os.environ.get("OPENAI_API_VERSION")
        if self._version and not spec.settings.api_key_command:  # a command's token is a bearer token
            self.key_header = "api-key"
        if self._version and "/deployments/" not in spec.addresses[0]:
            self.path = f"/deployments/{quote(str(spec.served_name), safe='')}{self.path}"

    @property
    def addresses(self) -> list[str]:
        """The portal shows the resource's address with no path, and that is what people copy."""
        query = f"?{urlencode({'api-version': self._version})}" if self._version else ""
        root = "/openai" if self._version else "/openai/v1"
        return [
            address + ("" if urlsplit(address).path else root) + ("" if "?" in address else query)
            for address in self.spec.addresses
        ]


class FoundryModel(AnthropicModel):
    def __init__(self, spec: ModelSpec, reporter: Reporter) -> None:
        super().__init__(spec, reporter)
        self.key_header = None if spec.settings.api_key_command else "x-api-key"


class VertexClaudeModel(AnthropicModel):
    """The model is named in the path, and the version in the body."""

    def __init__(self, spec: ModelSpec, reporter: Reporter) -> None:
        super().__init__(spec, reporter)
        self.path = f"/publishers/anthropic/models/{spec.served_name}:rawPredict"
        self.fixed_headers = {}

    def naming(self) -> dict[str, Any]:
        return {"anthropic_version": API_VERSION}


def bedrock_model(spec: ModelSpec, reporter: Reporter) -> Model:
    return (AnthropicModel if _is_claude(spec) else OpenAIModel)(spec, reporter)


def vertex_model(spec: ModelSpec, reporter: Reporter) -> Model:
    return (VertexClaudeModel if _is_claude(spec) else OpenAIModel)(spec, reporter)


def azure_address(spec: ModelSpec) -> str:
    if endpoint := os.environ.get("AZURE_OPENAI_ENDPOINT"):
        return endpoint
    raise _missing(
        spec, "its resource's address, such as https://NAME.openai.azure.com", "AZURE_OPENAI_ENDPOINT"
    )


def foundry_address(spec: ModelSpec) -> str:
    if resource := os.environ.get("ANTHROPIC_FOUNDRY_RESOURCE"):
        return f"https://{_name(spec, 'resource', resource)}.services.ai.azure.com/anthropic"
    raise _missing(spec, "its resource", "ANTHROPIC_FOUNDRY_RESOURCE")


def bedrock_address(spec: ModelSpec) -> str:
    region = _required(spec, "region", "AWS_REGION", "AWS_DEFAULT_REGION")
    return f"https://bedrock-mantle.{region}.api.aws/{'anthropic' if _is_claude(spec) else 'openai/v1'}"


def vertex_address(spec: ModelSpec) -> str:
    project = _required(spec, "project", "GOOGLE_CLOUD_PROJECT", "ANTHROPIC_VERTEX_PROJECT_ID")
    region = _required(spec, "region", "GOOGLE_CLOUD_LOCATION", "CLOUD_ML_REGION")
    hosts = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}
    host = hosts.get(region, f"{region}-aiplatform")
    root = f"https://{host}.googleapis.com/v1/projects/{project}/locations/{region}"
    if _is_claude(spec):
        return root
    return f"{root}/{'publishers/openai/v1' if spec.settings.api == 'responses' else 'endpoints/openapi'}"


def _is_claude(spec: ModelSpec) -> bool:
    return spec.settings.api is None and "claude" in str(spec.served_name)


def _required(spec: ModelSpec, setting: str, *variables: str) -> str:
    for value in (getattr(spec.settings, setting), *map(os.environ.get, variables)):
        if value:
            return _name(spec, setting, value)
    raise _missing(spec, f"a {setting}", variables[0], setting)


def _name(spec: ModelSpec, what: str, value: str) -> str:
    """It becomes part of the address that the key is sent to. Old projects are called `domain.com:name`."""
    if not re.fullmatch(r"\w[\w.:-]*" if what == "project" else r"[\w-]+", value, re.ASCII):
        raise InputError(f"The {what} of {spec.name} is {value!r}. Give its name alone.")
    return value


def _missing(spec: ModelSpec, what: str, variable: str, setting: str = "base_url") -> InputError:
    table = f'[models."{spec.name}"] in moored.toml'
    return InputError(f"{spec.name} needs {what}. Set {variable}, or `{setting}` under {table}.")
