"""What the HTTP providers share: the exchange, and adapting to the parameters that a model refuses."""

import json
import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from moored.errors import InputError
from moored.models.base import CallError, Model, Reply, Reporter, Request
from moored.models.credentials import Credentials
from moored.models.endpoint import Endpoint
from moored.models.failures import Failure
from moored.models.spec import DEFAULT_MAX_TOKENS, ModelSpec

_SMALLEST_TOKEN_LIMIT = 512
# Each parameter that a request can do without, and the word for it in a complaint.
_OPTIONAL = {name: name for name in ("temperature", "top_logprobs", "logprobs", "seed", "cache_control")}
_OPTIONAL["include"] = "logprobs"
_TOO_LARGE = re.compile(r"too large|at most|less than|valid range|maximum|exceed|greater than|> \d", re.I)
_ABOUT_EFFORT = re.compile(r"effort|output_config|\b(thinking|reasoning)\b", re.I)


class HttpModel(Model):
    takes_effort = True
    path: str
    conversation_fields: ClassVar[tuple[str, ...]]
    """The parts of a request's body that the ledger already holds as messages."""
    token_limits: tuple[str, ...]
    """The names of the limit on a reply's length. The second is tried if the first is refused."""
    fixed_headers: Mapping[str, str] = {}
    key_header: str | None = None
    """Where the key goes, if not into a bearer token."""
    endpoint: Endpoint

    def __init__(self, spec: ModelSpec, reporter: Reporter) -> None:
        super().__init__(spec, reporter)
        self._max_tokens = spec.settings.max_tokens or DEFAULT_MAX_TOKENS
        self._refused: set[str] = set()

    @abstractmethod
    def body(self, request: Request) -> dict[str, Any]:
        """The provider's request, less the model's name, the token limit and the user's own parameters."""

    @abstractmethod
    def read(self, document: Any) -> Reply | Failure:
        """The provider's HTTP 200 response, which may yet be an error."""

    @property
    def addresses(self) -> Sequence[str]:
        return self.spec.addresses

    @property
    def route(self) -> str:
        """The path of the next request."""
        return self.path

    def naming(self) -> dict[str, Any]:
        return {"model": self.spec.served_name}

    def prepare(self) -> None:
        self._credentials = Credentials.of(self.spec, self.key_header)

    async def open(self) -> None:
        self.endpoint = Endpoint(self.addresses, self._credentials, self.reporter, self.fixed_headers)

    async def close(self) -> None:
        await self.endpoint.close()

    async def complete(self, request: Request) -> Reply:
        body = self._adapted_body(request)
        response = await self.endpoint.post(self.route, body, request.lane)
        sent = {name: value for name, value in body.items() if name not in self.conversation_fields}
        result = Failure(response.status, response.body, response.headers)
        reply = self._read_text(response.body) if response.status == 200 else result
        if isinstance(reply, Reply):
            return replace(reply, sent=sent, raw=response.body)
        self.adapt(reply, body)
        # Compared afresh, since a concurrent call may have made the change that this one needs.
        if reply.status < 500 and self._adapted_body(request) != body:
            return await self.complete(request)
        if reply.outcome:
            return Reply("", reply.outcome, detail=reply.message, sent=sent, raw=response.body)
        effort = self.spec.settings.reasoning_effort
        if effort and reply.is_bad_request and _ABOUT_EFFORT.search(reply.message):
            # Going on without it would file the default's figures under this effort.
            raise InputError(
                f"{self.spec.name} refuses the reasoning effort '{effort}': {reply.message}\n"
                "Choose another, or leave out --reasoning-effort."
            )
        raise reply.error(self.spec.name)

    def adapt(self, failure: Failure, body: Mapping[str, Any]) -> None:
        """Rules by model name go stale, so the provider's own complaint decides."""
        complaint, limit = failure.body, self.token_limits[0]
        if (excess := failure.excess_tokens) is not None:
            # A prompt that is too large by itself must not shorten every other reply.
            if body.get(limit, 0) - excess >= _SMALLEST_TOKEN_LIMIT:
                self._lower_token_limit(body[limit])
        elif not failure.may_blame_a_parameter:
            return
        elif limit in body and re.search(rf"{limit}|in the completion|output tokens", complaint):
            if _TOO_LARGE.search(complaint):
                self._lower_token_limit(body[limit])
            elif limit == "max_tokens":
                self.token_limits = self.token_limits[::-1]
        else:
            for name, word in _OPTIONAL.items():
                if name in body and re.search(rf"\b{word}\b", complaint, re.I):
                    self._refused.add(name)
                    self.reporter.notice(f"{self.spec.name} refuses '{word}', so requests go without it.")

    def _read_text(self, text: str) -> Reply | Failure:
        try:
            return self.read(json.loads(text))
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
            raise CallError(f"the response is not a chat reply: {text[:200]!r}", retry=True) from None

    def _adapted_body(self, request: Request) -> dict[str, Any]:
        own, body = self.spec.settings.parameters, self.body(request)
        if own:  # an object such as `reasoning` keeps the user's other fields
            merged = {
                k: own[k] | v for k, v in body.items() if isinstance(v, dict) and isinstance(own.get(k), dict)
            }
            body = {k: v for k, v in own.items() if k != "model"} | body | merged
        body |= self.naming()
        if not body.keys() & self.token_limits:
            constraint = (
                request.constraint if self.constrained and not self.spec.settings.max_tokens else None
            )
            limit = constraint.max_tokens if constraint else self._max_tokens
            body[self.token_limits[0]] = request.max_tokens or limit
        return {name: value for name, value in body.items() if name not in self._refused}

    def _lower_token_limit(self, refused: int) -> None:
        if refused == self._max_tokens and refused > _SMALLEST_TOKEN_LIMIT:
            self._max_tokens = refused // 2
            self.reporter.notice(
                f"{self.spec.name} refuses replies of {refused} tokens; trying {refused // 2}."
            )


def billed(usage: Any) -> float | None:
    """OpenRouter states each call's cost. With the user's own upstream key, that part is stated apart."""
    match usage:
        case {
            "cost": int(fee) | float(fee),
            "is_byok": True,
            "cost_details": {"upstream_inference_cost": int(rest) | float(rest)},
        }:
            cost = fee + rest
        case {"cost": int(fee) | float(fee)}:
            cost = fee
        case _:
            return None
    return float(cost) if 0 <= cost < 2**40 else None


def token_logprobs(tokens: Iterable[Mapping[str, Any]]) -> tuple[float, ...] | None:
    return tuple(float(token["logprob"]) for token in tokens if token.get("logprob") is not None) or None


def count(usage: Any, name: str) -> int:
    """A token count from a usage object, where null and absent both occur."""
    value = usage.get(name) if isinstance(usage, dict) else None
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**40 else 0
