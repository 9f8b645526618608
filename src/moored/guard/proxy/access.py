"""Who may use the proxy."""

import hmac
import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from aiohttp import web

from moored.errors import InputError
from moored.guard.proxy.errors import ProxyError

TOKEN_VARIABLE = "MOORED_PROXY_TOKEN"
NAMED_TOKENS_VARIABLE = "MOORED_PROXY_TOKENS"
_SHORTEST_TOKEN = 8


@dataclass(frozen=True, slots=True)
class Access:
    host: str
    clients: Mapping[str, str | None] = field(repr=False)
    """The name that goes with each token. The plain token has none."""

    @classmethod
    def on(cls, host: str, token: str | None, named: str | None = None) -> Self:
        """`named` is a list such as `web=TOKEN,support=TOKEN`."""
        clients: dict[str, str | None] = {}
        if token := (token or "").strip():
            clients[_checked(token, TOKEN_VARIABLE)] = None
        for entry in filter(str.strip, (named or "").split(",")):
            name, _, own = (part.strip() for part in entry.partition("="))
            if not (own and re.fullmatch(r"[\w.-]{1,40}", name)) or own in clients:
                raise InputError(
                    f"Write {NAMED_TOKENS_VARIABLE} as NAME=TOKEN,NAME=TOKEN, with no token used twice."
                )
            clients[_checked(own, NAMED_TOKENS_VARIABLE)] = name
        if not clients and not _is_loopback(host):
            raise InputError(
                f"Anyone who can reach '{host}' could spend your API key. "
                f"Set {TOKEN_VARIABLE} to a long random token, which clients then send as their API key."
            )
        return cls(host, clients)

    def check_origin(self, request: web.Request) -> None:
        """Without a token, a web page could reach loopback through the user's browser or by DNS rebinding."""
        if self.clients:
            return
        try:
            named = urlsplit(f"//{request.host}").hostname or ""
        except ValueError:
            named = ""
        if "Origin" in request.headers or not _is_loopback(named):
            raise ProxyError(
                403, f"Web pages and other host names need {TOKEN_VARIABLE}.", "forbidden_origin"
            )

    def check_token(self, request: web.Request) -> str | None:
        """The client's name, if its token has one."""
        scheme, _, sent = request.headers.get("Authorization", "").partition(" ")
        given = sent.strip().encode(errors="replace")
        names = [name for token, name in self.clients.items() if hmac.compare_digest(given, token.encode())]
        if self.clients and not (scheme.lower() == "bearer" and names):
            message = "Send the proxy's token as the API key."
            raise ProxyError(401, message, "invalid_api_key", {"WWW-Authenticate": "Bearer"})
        return names[0] if names else None


def _checked(token: str, variable: str) -> str:
    if not (len(token) >= _SHORTEST_TOKEN and token.isascii() and token.isprintable()):
        raise InputError(
            f"A token in {variable} needs at least {_SHORTEST_TOKEN} printable ASCII characters."
        )
    return token


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
