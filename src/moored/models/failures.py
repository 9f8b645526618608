"""What an error response means: try again, give up on the call, or stop the run."""

import json
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from moored.errors import StoppedError
from moored.models.base import CallError
from moored.outcome import Outcome

LONGEST_WAIT = 600.0
"""A provider that asks for more patience than this has run out of quota, in effect."""

_BAD_KEY = re.compile(
    r"api[ _-]?key.{0,20}(not valid|invalid|expired)|(invalid|incorrect).{0,5}api[ _-]?key", re.I
)
_NO_QUOTA = re.compile(r"insufficient[_ ](quota|balance|credits)|billing_error|credit balance|PerDay", re.I)
_OVER_BUDGET = re.compile(
    r"spend(ing)?[_ ](limit|cap)|API usage limits|key limit exceeded"
    r"|max[_ ]budget|budget[_ ](has been |is )?exceeded",
    re.I,
)
_CREDIT_IN_FLIGHT = re.compile(r"in[_-]flight", re.I)
_OVER_ALLOWANCE = re.compile(r"request too large for|fewer max_tokens|too large.{0,200}tokens per min", re.I)
_LIMIT_AND_REQUESTED = re.compile(r"limit:? (\d{1,12}), requested:? (\d{1,12})", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|invalid[_ ]model|not a valid model|model.{0,80}not (exist|found)", re.I
)
_CONTEXT_FULL = re.compile(
    r"context[_ ](length|size|window)|prompt is too long|too many (input )?tokens|input token count", re.I
)
_BLOCKED = re.compile(
    r"content[_ ](filter|policy|management)|invalid_prompt|flagged|moderation|bio_policy|policy_violation",
    re.I,
)
_WANTS_RESPONSES = re.compile(r"v1/responses|responses (api|endpoint)", re.I)
_UNKNOWN_MODEL = (
    "The model is unknown there, or has been shut down. Check its name, and the base URL, "
    "which usually ends in /v1."
)
_RETRY_DELAY = re.compile(r'"(?:retryDelay|Retry-After)":\s*"(\d+(?:\.\d+)?)s?"')


@dataclass(frozen=True, slots=True)
class Failure:
    status: int
    body: str
    headers: Mapping[str, str]

    @property
    def is_bad_request(self) -> bool:
        return self.status in (400, 422)

    @property
    def may_blame_a_parameter(self) -> bool:
        """OpenAI answers 403 to a model's parameter that the account may not use."""
        return self.is_bad_request or self.status == 403

    @property
    def wants_responses(self) -> bool:
        return self.status in (400, 404) and _WANTS_RESPONSES.search(self.body) is not None

    @property
    def excess_tokens(self) -> int | None:
        """Set when the limit on a reply's length, which counts in full, is over the account's allowance.

        It is by how much, or 0 where the provider does not say.
        """
        if self.status not in (400, 402, 413, 429) or not _OVER_ALLOWANCE.search(self.body):
            return None
        sizes = _LIMIT_AND_REQUESTED.search(self.body)
        return max(int(sizes[2]) - int(sizes[1]), 0) if sizes else 0

    @property
    def message(self) -> str:
        return f"HTTP {self.status}: {' '.join(_error_text(self.body).split())[:300]}"

    @property
    def outcome(self) -> Outcome | None:
        """Set when the error is about this conversation, and so a result in its own right."""
        if self.status in (400, 403, 413, 422) and self.excess_tokens is None:
            if self.status == 413 or _CONTEXT_FULL.search(self.body):
                return Outcome.CONTEXT_FULL
            if _BLOCKED.search(self.body):
                return Outcome.BLOCKED
        return None

    def error(self, model: str, if_unknown: str = _UNKNOWN_MODEL) -> CallError | StoppedError:
        wait = self._requested_wait()
        # OpenRouter holds credit for each request in flight, and frees it when that one ends.
        is_held = self.status == 402 and (wait is not None or bool(_CREDIT_IN_FLIGHT.search(self.body)))
        advice = (None if is_held else self._fault_of_account()) or self._other_advice(wait, if_unknown)
        if advice:
            return StoppedError(f"{model} answered {self.message}\n{advice}")
        if self.excess_tokens is not None and not is_held:  # waiting does not make it smaller
            return CallError(self.message, retry=False)
        retry = is_held or self.status in (408, 409, 429) or self.status >= 500
        return CallError(
            self.message, retry=retry, wait=wait, rate_limited=is_held or self.status in (429, 529)
        )

    def _fault_of_account(self) -> str | None:
        if not 400 <= self.status < 500:
            return None
        if _OVER_BUDGET.search(self.body) or (self.status == 403 and "budget" in self.body.lower()):
            return "The budget or spending limit of this key is reached. Raise it, then repeat the command."
        if self.status == 402 or _NO_QUOTA.search(self.body):
            return "The quota is spent. Add credit or wait for it to renew, then repeat the command."
        if self.status == 401 or _BAD_KEY.search(self.body):
            return "The API key was refused. Set a valid one, then repeat the command."
        if self.status == 403:
            return "The API key was refused for this request. Check what it may use, then repeat the command."
        if self.status == 407:
            return "The proxy wants a password. Write it as HTTP_PROXY=http://USER:PASSWORD@HOST:PORT."
        return None

    def _other_advice(self, wait: float | None, if_unknown: str) -> str | None:
        if wait is not None and wait > LONGEST_WAIT:
            return f"The quota is spent for the next {wait / 60:.0f} minutes. Repeat the command then."
        if self.status in (404, 405) or (self.is_bad_request and _NO_MODEL.search(self.body)):
            return if_unknown
        if 300 <= self.status < 400:
            return (
                "Redirects are not followed, as they would carry the key. Give the final address as base URL."
            )
        return None

    def _requested_wait(self) -> float | None:
        delay = _RETRY_DELAY.search(self.body)  # Gemini and OpenRouter put it in the body
        candidates = (
            _number(self.headers.get("retry-after-ms"), scale=0.001),
            _number(self.headers.get("retry-after")),
            _seconds_until(self.headers.get("retry-after")),
            _number(delay[1] if delay else None),
        )
        return next((max(0.0, wait) for wait in candidates if wait is not None), None)


def _number(text: str | None, scale: float = 1.0) -> float | None:
    try:
        value = float(text or "")
    except ValueError:
        return None
    return value * scale if math.isfinite(value) else None


def _seconds_until(date: str | None) -> float | None:
    try:
        return parsedate_to_datetime(date or "").timestamp() - time.time()
    except (ValueError, OverflowError):
        return None


def _error_text(body: str) -> str:
    try:
        found: Any = json.loads(body)
    except (ValueError, RecursionError):
        return body
    if isinstance(found, list) and found:
        found = found[0]
    for key in ("error", "message"):
        if isinstance(found, dict) and key in found:
            found = found[key]
    return found if isinstance(found, str) else body
