"""HTTP to one model, which several replicas may serve."""

import json
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from moored.models.base import CallError, Reporter
from moored.version import __version__

MAX_RESPONSE_BYTES = 32 * 2**20
REST_SECONDS = 15.0
"""How long a replica that failed is left alone."""
_SHORTEST_SECRET = 8


@dataclass(slots=True)
class Replica:
    url: URL
    proxy: str | None
    resting_until: float = 0.0

    def route(self, path: str) -> URL:
        return self.url.with_path(self.url.path.rstrip("/") + path, keep_query=True)

    def __str__(self) -> str:
        return str(self.url.with_query(None))


@dataclass(frozen=True, slots=True)
class HttpResponse:
    status: int
    body: str
    headers: Mapping[str, str]


class Endpoint:
    def __init__(
        self, addresses: Sequence[str], key: str | None, headers: Mapping[str, str], reporter: Reporter
    ) -> None:
        self.replicas = [Replica(URL(address), _proxy_for(URL(address))) for address in addresses]
        self._key = key
        self._reporter = reporter
        authorization = {"Authorization": f"Bearer {key}"} if key else {}
        self._session = aiohttp.ClientSession(
            headers={"User-Agent": f"moored/{__version__}", **authorization, **headers},
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=10),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def post(self, path: str, body: Mapping[str, Any], lane: int) -> HttpResponse:
        async with self.stream(path, body, lane) as response:
            return HttpResponse(response.status, await self.read(response), response.headers)

    @asynccontextmanager
    async def stream(
        self, path: str, body: Mapping[str, Any], lane: int
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """The response of the lane's replica, before its body is read."""
        replica = self._replica_for(lane)
        try:
            async with self._session.post(
                replica.route(path), json=body, proxy=replica.proxy, allow_redirects=False
            ) as response:
                if response.status in (502, 503):
                    self._rest(replica)
                yield response
        except aiohttp.ClientError as error:
            self._rest(replica)
            raise CallError(
                self.without_key(f"no response from {replica} ({error or type(error).__name__})"),
                retry=True,
                unreachable=isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError),
            ) from None

    async def read(self, response: aiohttp.ClientResponse) -> str:
        data = bytearray()
        async for chunk in response.content.iter_any():
            data += chunk
            if len(data) > MAX_RESPONSE_BYTES:
                raise CallError(
                    f"the response is over the limit of {MAX_RESPONSE_BYTES >> 20} MB", retry=False
                )
        return self.without_key(data.decode("utf-8", "replace"))

    async def look_up(self, path: str) -> Any:
        """The JSON at `path` below the server's root, from the first replica that has it, or None."""
        for replica in self.replicas:
            root = replica.url.path.rstrip("/").removesuffix("/v1")
            try:
                async with self._session.get(
                    replica.url.with_path(root + path, keep_query=True),
                    proxy=replica.proxy,
                    allow_redirects=False,
                    timeout=aiohttp.ClientTimeout(total=10),
                ) as response:
                    if response.status == 200:
                        return json.loads(await self.read(response))
            except (aiohttp.ClientError, TimeoutError, ValueError, RecursionError, CallError):
                continue
        return None

    async def close(self) -> None:
        await self._session.close()

    def _replica_for(self, lane: int) -> Replica:
        own = self.replicas[lane % len(self.replicas)]
        now = time.monotonic()
        if own.resting_until <= now:
            return own
        awake = [replica for replica in self.replicas if replica.resting_until <= now]
        return awake[lane // len(self.replicas) % len(awake)] if awake else min(self.replicas, key=_rest_ends)

    def _rest(self, replica: Replica) -> None:
        if len(self.replicas) > 1:
            replica.resting_until = time.monotonic() + REST_SECONDS
            self._reporter.notice(
                f"The replica at {replica} failed. The others take its work until it is back."
            )

    def without_key(self, text: str) -> str:
        for replica in self.replicas:  # some gateways take their key in the address, which errors quote
            if replica.url.query_string:
                for query in (replica.url.raw_query_string, replica.url.query_string):
                    text = text.replace(f"?{query}", "")
        # A placeholder such as "x" is no secret, and replacing it would mangle the reply.
        if self._key and len(self._key) >= _SHORTEST_SECRET:
            return text.replace(self._key, "[key]")
        return text


def _rest_ends(replica: Replica) -> float:
    return replica.resting_until


def _proxy_for(url: URL) -> str | None:
    # Looked up once: aiohttp's own `trust_env` does it in a thread on every request.
    if url.host in ("127.0.0.1", "localhost", "::1") or proxy_bypass(url.host or ""):
        return None
    return getproxies().get(url.scheme)
