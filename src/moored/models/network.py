"""The proxy and the certificates that the environment asks for, and what it means when they fail."""

import os
import ssl
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from moored.errors import InputError

_CA_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
"""Python itself reads SSL_CERT_FILE. Companies often set only these."""


def proxy_for(url: URL) -> URL | None:
    # Looked up once: aiohttp's own `trust_env` does it in a thread on every request.
    if url.host in ("127.0.0.1", "localhost", "::1") or proxy_bypass(url.host or ""):
        return None
    if not (named := getproxies().get(url.scheme)):
        return None
    try:
        proxy = URL(named if "://" in named else f"http://{named}")
    except ValueError:
        proxy = URL()
    if proxy.scheme not in ("http", "https") or not proxy.host:
        raise InputError(
            f"{url.scheme.upper()}_PROXY is not the address of an HTTP proxy. Write it as http://HOST:PORT, "
            f"or add {url.host} to NO_PROXY."
        )
    return proxy


def trusted_certificates() -> ssl.SSLContext | bool:
    """True means the system's own."""
    variable = next((name for name in _CA_VARIABLES if os.environ.get(name)), None)
    if variable is None:
        return True
    path, context = os.environ[variable], ssl.create_default_context()
    try:
        context.load_verify_locations(*((None, path) if os.path.isdir(path) else (path, None)))  # noqa: PTH112
    except OSError as error:
        raise InputError(
            f"{variable} names {path}, which is no readable file of PEM certificates. Correct or unset it."
        ) from error
    return context


def advice_on(error: aiohttp.ClientError, url: URL, proxy: URL | None) -> str | None:
    """The fix for a failed connection, where that is not to start the server."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "Its certificate is not trusted. For a private CA, name its PEM file in REQUESTS_CA_BUNDLE"
    if isinstance(error, aiohttp.ClientSSLError):
        return "No secure connection could be made. If the server speaks plain HTTP, write http://"
    if proxy and isinstance(error, aiohttp.ClientConnectorError | aiohttp.ClientHttpProxyError):
        return (
            f"The proxy {proxy.host}:{proxy.port} failed. Correct {url.scheme.upper()}_PROXY, "
            f"or add {url.host} to NO_PROXY"
        )
    return None
