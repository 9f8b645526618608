"""The keys that a model's requests carry, and taking them out of whatever comes back."""

import asyncio
import os
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence

from moored.errors import InputError
from moored.models.spec import ModelSpec

VARIABLE = re.compile(r"\$\{(?P<variable>[A-Za-z_]\w*)\}")
COMMAND_SECONDS = 60
_SHORTEST_SECRET = 8
"""A placeholder such as "x" is no secret, and replacing it would mangle the reply."""
_NAMED_LIKE_A_KEY = re.compile(r"auth|key|token|secret|cookie|password", re.I)


class Credentials:
    def __init__(self, key: str | None = None, header: str | None = None) -> None:
        self.headers: Mapping[str, str] = {}
        self._key_header = header or "Authorization"
        self._command: Sequence[str] = ()
        self._renewing = asyncio.Lock()
        self._secrets: list[re.Pattern[str]] = []
        if key:
            self._use(key)

    @classmethod
    def of(cls, spec: ModelSpec, usual_header: str | None = None) -> "Credentials":
        """Reads the environment and runs the key command, so that what is missing is found at once."""
        settings = spec.settings
        credentials = cls(spec.api_key(), settings.api_key_header or usual_header)
        for name, template in settings.headers.items():
            value = VARIABLE.sub(lambda found: credentials.variable(found[1], spec.name), template)
            if not (value.isascii() and value.isprintable()):
                raise InputError(f"The header {name} of {spec.name} is not one line of ASCII. Correct it.")
            if _NAMED_LIKE_A_KEY.search(name):
                credentials.hide(value.rpartition(" ")[2])
            others = {key: v for key, v in credentials.headers.items() if key.lower() != name.lower()}
            credentials.headers = {**others, name: value}
        if settings.api_key_command:
            credentials._command = settings.api_key_command
            credentials._use(credentials._fresh_key())
        return credentials

    def variable(self, name: str, model: str) -> str:
        """The value of `${name}`, which is from then on treated as a key."""
        if not (value := os.environ.get(name, "").strip()):
            raise InputError(f"The settings of {model} use ${{{name}}}. Set that environment variable.")
        self.hide(value)
        return value

    async def renew(self, refused: Mapping[str, str]) -> bool:
        """Whether there are now other headers than those that were `refused`."""
        if not self._command:
            return False
        async with self._renewing:  # many calls meet the expiry together, and one command serves them all
            if self.headers is refused:
                self._use(await asyncio.to_thread(self._fresh_key))
        return self.headers != refused

    def hide(self, secret: str, *, after: str = "") -> None:
        if len(secret) >= _SHORTEST_SECRET or after:
            pattern = re.compile(after + "".join(map(_spellings, secret)))
            if pattern not in self._secrets:
                self._secrets.append(pattern)

    def scrubbed(self, text: str) -> str:
        for secret in self._secrets:
            text = secret.sub("[key]", text)
        return text

    def _use(self, key: str) -> None:
        self.hide(key)
        is_bearer = self._key_header.lower() == "authorization"
        self.headers = {**self.headers, self._key_header: f"Bearer {key}" if is_bearer else key}

    def _fresh_key(self) -> str:
        """The command's arguments and output may hold keys, so an error shows neither."""
        name = f"The api_key_command ({shlex.quote(self._command[0])})"
        try:
            ran = subprocess.run(
                self._command, stdin=subprocess.DEVNULL, capture_output=True, timeout=COMMAND_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"{name} took over {COMMAND_SECONDS} s. Run it yourself to see why.") from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"{name} cannot be run: {cause}. Install it, or correct the setting.") from None
        if ran.returncode:
            raise InputError(f"{name} ended with code {ran.returncode}. Run it yourself to see why.")
        key = ran.stdout.strip()
        if not re.fullmatch(rb"[!-~]+", key):
            raise InputError(f"{name} did not print a key. Make it print the key alone, on one line.")
        return key.decode()


def _spellings(character: str) -> str:
    """Servers echo a key inside JSON, an address or a web page, each of which escapes its punctuation."""
    if character.isalnum():
        return character
    code = ord(character)
    return rf"(?:\\*{re.escape(character)}|(?i:\\+u{code:04x}|%{code:02x}|&#x{code:x};|&#{code};))"
