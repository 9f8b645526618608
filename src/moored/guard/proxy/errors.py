"""Failures, in OpenAI's error form."""

import json
from collections.abc import Mapping
from typing import Any, Self

from aiohttp import web

from moored.models.endpoint import MAX_RESPONSE_BYTES
from moored.models.failures import Failure

_RETRY_HEADERS = ("retry-after", "retry-after-ms", "x-should-retry")


class ProxyError(Exception):
    def __init__(
        self, status: int, message: str, code: str | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        self.headers = headers
        self.code = code
        """moored's own, which may be logged. The one in `error` may be the upstream's."""
        self.is_upstreams = code in ("upstream_error", "timeout")
        kind = "server_error" if status >= 500 else "invalid_request_error"
        self.error: dict[str, Any] = {"message": message, "type": kind, "param": None, "code": code}

    @classmethod
    def from_upstream(cls, failure: Failure) -> Self:
        """The upstream's own error where it has one."""
        if failure.status == 401:  # providers quote a part of the refused key
            refused = cls(401, "The upstream refused the proxy's API key.", "invalid_api_key")
            refused.is_upstreams = True
            return refused
        headers = {name: failure.headers[name] for name in _RETRY_HEADERS if name in failure.headers}
        status = failure.status if 400 <= failure.status < 600 else 502
        found = cls(status, f"The upstream answered {failure.message}", "upstream_error", headers)
        match parsed(failure.body):
            case {"error": {"message": str()} as own}:
                found.error |= own
        return found

    @classmethod
    def too_long(cls) -> Self:
        return cls(
            502, f"The upstream's reply is over the limit of {MAX_RESPONSE_BYTES >> 20} MB.", "upstream_error"
        )

    @classmethod
    def stopping(cls) -> Self:
        return cls(503, "This replica is stopping. Send the request again.", "stopping", {"Retry-After": "0"})

    def response(self) -> web.Response:
        return web.json_response({"error": self.error}, status=self.status, headers=self.headers)


def parsed(text: str | bytes) -> Any:
    """None for what is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
