"""What the HTTP providers share: the exchange, and adapting to the parameters that a model refuses."""

import json
import re
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from moored.models.base import CallError, Model, Reply, Reporter, Request
from moored.models.endpoint import Endpoint
from moored.models.failures import Failure
from moored.models.spec import ModelSpec

DEFAULT_MAX_TOKENS = 8192
"""Generous, because a reasoning model's thinking counts against it."""
_SMALLEST_TOKEN_LIMIT = 512
_OPTIONAL = ("temperature", "top_logprobs", "logprobs", "seed", "cache_control")
_TOO_LARGE = re.compile(r"too large|at most|less than|valid range|maximum|exceed|greater than|> \d", re.I)


class HttpModel(Model):
    path: ClassVar[str]
    conversation_fields: ClassVar[tuple[str, ...]]
    """The parts of a request's body that the ledger already holds as messages."""
    token_limits: ClassVar[tuple[str, ...]]
    """The names of the limit on a reply's length. The last is tried if the first is refused."""
    headers: ClassVar[Mapping[str, str]] = {}
    endpoint: Endpoint

    def __init__(self, spec: ModelSpec, reporter: Reporter) -> None:
        super().__init__(spec, reporter)
        self._max_tokens = spec.settings.max_tokens or DEFAULT_MAX_TOKENS
        self._token_limit_name = self.token_limits[0]
        self._refused: set[str] = set()

    @abstractmethod
    def body(self, request: Request) -> dict[str, Any]:
        """The provider's request, less the token limit and the user's own parameters."""

    @abstractmethod
    def read(self, document: Any) -> Reply | Failure:
        """The provider's HTTP 200 response, which may yet be an error."""

    def prepare(self) -> None:
        self.spec.api_key()

    async def open(self) -> None:
        self.endpoint = Endpoint(self.spec.addresses, self.spec.api_key(), self.headers, self.reporter)

    async def close(self) -> None:
        await self.endpoint.close()

    async def complete(self, request: Request) -> Reply:
        body = self._adapted_body(request)
        response = await self.endpoint.post(self.path, body, request.lane)
        sent = {name: value for name, value in body.items() if name not in self.conversation_fields}
        result = Failure(response.status, response.body, response.headers)
        reply = self._read_text(response.body) if response.status == 200 else result
        if isinstance(reply, Reply):
            return replace(reply, sent=sent, raw=response.body)
        if reply.is_bad_request:
            self._adapt(reply.body, body)
            # Compared afresh, since a concurrent call may have made the change that this one needs.
            if self._adapted_body(request) != body:
                return await self.complete(request)
        if reply.outcome:
            return Reply("", reply.outcome, detail=reply.message, sent=sent, raw=response.body)
        raise reply.error(self.spec.name)

    def _read_text(self, text: str) -> Reply | Failure:
        try:
            return self.read(json.loads(text))
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
            raise CallError(f"the response is not a chat reply: {text[:200]!r}", retry=True) from None

    def _adapted_body(self, request: Request) -> dict[str, Any]:
        body = {**self.spec.settings.parameters, **self.body(request)}
        body["model"] = self.spec.served_name
        if not body.keys() & self.token_limits:
            constraint = (
                request.constraint if self.constrained and not self.spec.settings.max_tokens else None
            )
            limit = constraint.max_tokens if constraint else self._max_tokens
            body[self._token_limit_name] = request.max_tokens or limit
        return {name: value for name, value in body.items() if name not in self._refused}

    def _adapt(self, complaint: str, body: Mapping[str, Any]) -> None:
        """Rules by model name go stale, so the provider's own complaint decides."""
        limit_name = self._token_limit_name
        if limit_name in body and re.search(rf"{limit_name}|in the completion|output tokens", complaint):
            if _TOO_LARGE.search(complaint):
                self._lower_token_limit(body[limit_name])
            else:
                self._token_limit_name = self.token_limits[-1]
            return
        for name in _OPTIONAL:
            if name in body and re.search(rf"\b{name}\b", complaint, re.I):
                self._refused.add(name)
                self.reporter.notice(f"{self.spec.name} refuses '{name}', so requests go without it.")

    def _lower_token_limit(self, refused: int) -> None:
        if refused == self._max_tokens and refused > _SMALLEST_TOKEN_LIMIT:
            self._max_tokens = refused // 2
            self.reporter.notice(
                f"{self.spec.name} refuses replies of {refused} tokens; trying {refused // 2}."
            )


def count(usage: Any, name: str) -> int:
    """A token count from a usage object, where null and absent both occur."""
    value = usage.get(name) if isinstance(usage, dict) else None
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**40 else 0
