"""HTTP to one model, which several replicas may serve."""

import json
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import aiohttp
from yarl import URL

from moored.models.addresses import hidden_steps, public_address
from moored.models.base import CallError, Reporter
from moored.models.credentials import Credentials
from moored.models.network import advice_on, proxy_for, trusted_certificates
from moored.version import __version__

MAX_RESPONSE_BYTES = 32 * 2**20
REST_SECONDS = 15.0
"""How long a replica that failed is left alone."""
_UNLIKE_A_WORD = 16
"""A part of an address that is this long is hidden wherever it occurs; a shorter one, only in a path."""
_NEVER_CONNECTED = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
)


@lru_cache(maxsize=256)  # a URL keeps the parts that aiohttp asks of it for every request
def _below(base: URL, path: str) -> URL:
    return base.with_path(base.path.rstrip("/") + path, keep_query=True)


@dataclass(slots=True)
class Replica:
    url: URL
    proxy: URL | None
    resting_until: float = 0.0

    def route(self, path: str) -> URL:
        return _below(self.url, path)

    def __str__(self) -> str:
        return public_address(str(self.url))


@dataclass(frozen=True, slots=True)
class HttpResponse:
    status: int
    body: str
    headers: Mapping[str, str]
    set_cookies: Sequence[str] = ()


class Endpoint:
    was_absent = False
    """Whether nothing was listening at the last `look_up`."""

    def __init__(
        self,
        addresses: Sequence[str],
        credentials: Credentials,
        reporter: Reporter,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self.replicas = [Replica(URL(address), proxy_for(URL(address))) for address in addresses]
        self._credentials = credentials
        self._reporter = reporter
        for address, replica in zip(addresses, self.replicas, strict=True):
            for step in hidden_steps(address):
                credentials.hide(step, after="" if len(step) >= _UNLIKE_A_WORD else "(?<=/)")
            for value in replica.url.query.values():
                if len(value) >= _UNLIKE_A_WORD:
                    credentials.hide(value)
            if replica.proxy and replica.proxy.password:
                credentials.hide(f"{replica.proxy.password}@", after="(?<=:)")
        is_secure = any(replica.url.scheme == "https" for replica in self.replicas)
        self._session = aiohttp.ClientSession(
            headers={"User-Agent": f"moored/{__version__}", **(headers or {})},
            connector=aiohttp.TCPConnector(limit=0, ssl=trusted_certificates() if is_secure else True),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=10),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def post(
        self,
        path: str,
        body: Any,
        lane: int,
        url: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> HttpResponse:
        async with self.stream(path, body, lane, url, headers) as response:
            cookies = response.headers.getall("Set-Cookie", ())
            return HttpResponse(response.status, await self.read(response), response.headers, cookies)

    def stream(
        self,
        path: str,
        body: Any,
        lane: int,
        url: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        """The response of the lane's replica, before its body is read. `url` is a whole address on it."""
        return self._request("POST", path, lane, url, headers, json=body)

    def passed_on(
        self,
        method: str,
        path: str,
        query: Sequence[tuple[str, str]],
        data: bytes,
        headers: Mapping[str, str],
        lane: int,
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        """Another program's request, as it came."""
        return self._request(method, path, lane, None, headers, params=query, data=data or None)

    @asynccontextmanager
    async def _request(
        self,
        method: str,
        path: str,
        lane: int,
        url: str | None,
        headers: Mapping[str, str] | None,
        **content: Any,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        replica, credentials = self._replica_for(lane), self._credentials
        try:
            for is_last in (False, True):
                used = credentials.headers
                async with self._session.request(
                    method,
                    url or replica.route(path),
                    headers={**used, **headers} if headers else used,
                    proxy=replica.proxy,
                    allow_redirects=False,
                    **content,
                ) as response:
                    if response.status in (401, 403) and not is_last and await credentials.renew(used):
                        continue
                    if response.status in (502, 503):
                        self._rest(replica)
                    yield response
                    return
        except aiohttp.ClientError as error:
            self._rest(replica)
            raise CallError(
                self.without_key(f"no response from {replica} ({error or type(error).__name__})"),
                retry=True,
                unreachable=isinstance(error, _NEVER_CONNECTED),
                advice=advice_on(error, replica.url, replica.proxy),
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
        """The JSON at `path` below the server's root, from the first replica that has it.

        Failing that, it is the JSON with which one says that it is unavailable, or None.
        """
        excuse, refusals = None, 0
        for replica in self.replicas:
            root = replica.url.path.rstrip("/").removesuffix("/v1")
            try:
                async with self._session.get(
                    replica.url.with_path(root + path, keep_query=True),
                    headers=self._credentials.headers,
                    proxy=replica.proxy,
                    allow_redirects=False,
                    timeout=aiohttp.ClientTimeout(total=10),
                ) as response:
                    if response.status == 200:
                        self.was_absent = False
                        return json.loads(await self.read(response))
                    if response.status == 503:
                        excuse = json.loads(await self.read(response))
            except (aiohttp.ClientError, TimeoutError, ValueError, RecursionError, CallError) as error:
                refusals += isinstance(getattr(error, "os_error", None), ConnectionRefusedError)
        self.was_absent = refusals == len(self.replicas)
        return excuse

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
        return self._credentials.scrubbed(text)


def _rest_ends(replica: Replica) -> float:
    return replica.resting_until
