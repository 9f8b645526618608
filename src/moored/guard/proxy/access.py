"""Who may use the proxy."""

import hmac
import ipaddress
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from aiohttp import web

from moored.errors import InputError
from moored.guard.proxy.errors import ProxyError

TOKEN_VARIABLE = "MOORED_PROXY_TOKEN"
_SHORTEST_TOKEN = 8


@dataclass(frozen=True, slots=True)
class Access:
    host: str
    token: str | None = field(repr=False)

    @classmethod
    def on(cls, host: str, token: str | None) -> Self:
        token = (token or "").strip() or None
        if token is None and not _is_loopback(host):
            raise InputError(
                f"Anyone who can reach '{host}' could spend your API key. "
                f"Set {TOKEN_VARIABLE} to a long random token, which clients then send as their API key."
            )
        if token and not (len(token) >= _SHORTEST_TOKEN and token.isascii() and token.isprintable()):
            raise InputError(
                f"Set {TOKEN_VARIABLE} to at least {_SHORTEST_TOKEN} printable ASCII characters."
            )
        return cls(host, token)

    def check_origin(self, request: web.Request) -> None:
        """Without a token, a web page could reach loopback through the user's browser or by DNS rebinding."""
        if self.token:
            return
        try:
            named = urlsplit(f"//{request.host}").hostname or ""
        except ValueError:
            named = ""
        if "Origin" in request.headers or not _is_loopback(named):
            raise ProxyError(
                403, f"Web pages and other host names need {TOKEN_VARIABLE}.", "forbidden_origin"
            )

    def check_token(self, request: web.Request) -> None:
        scheme, _, sent = request.headers.get("Authorization", "").partition(" ")
        given = sent.strip().encode(errors="replace")
        if self.token and not (
            scheme.lower() == "bearer" and hmac.compare_digest(given, self.token.encode())
        ):
            message = "Send the proxy's token as the API key."
            raise ProxyError(401, message, "invalid_api_key", {"WWW-Authenticate": "Bearer"})


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
