"""The addresses that users give: checking them, and keeping the keys inside them out of sight."""

import re
from hashlib import sha256
from itertools import pairwise
from urllib.parse import urlsplit

from moored.errors import InputError

# Gateways take keys in the path, and a key has no fixed form. So a step is shown only if it is plainly none.
_PLAIN_STEP = re.compile(
    r"[a-z]{0,15}([-_.][a-z]{1,12})?|v\d{1,2}([a-z]{1,7}\d?)?|\d{1,4}|hidden-[0-9a-f]{6}"
)
_BEFORE_A_NAME = ("deployments", "projects", "locations", "models")


def checked_address(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if "@" in "/".join(url.partition("?")[0].split("/")[:3]):
        raise InputError(
            "The base URL holds a password. Remove it, and name a key variable with api_key_env."
        )
    if not valid:
        raise InputError(f"'{public_address(url)}' is not a base URL. Write it as http://127.0.0.1:8080/v1.")
    return url


def public_address(url: str) -> str:
    """The address as it may be stored and shown: with no query, and a digest for what may be a key."""
    hidden = hidden_steps(url)
    return "/".join(
        f"hidden-{sha256(step.encode(errors='replace')).hexdigest()[:6]}" if step in hidden else step
        for step in _steps(url)
    )


def hidden_steps(url: str) -> list[str]:
    """The parts of the path that may be keys."""
    steps = _steps(url)[2 if "://" in url else 0 :]
    return [
        step
        for before, step in pairwise(steps)
        if not (_PLAIN_STEP.fullmatch(step) or before in _BEFORE_A_NAME)
    ]


def _steps(url: str) -> list[str]:
    return url.partition("?")[0].split("/")
