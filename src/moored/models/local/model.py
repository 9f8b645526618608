"""`local:` models: the embedded llama.cpp server, spoken to like any other."""

import asyncio
import json
import secrets
import sys
import tempfile
from pathlib import Path

from moored.cores import usable_cores
from moored.errors import InputError, StoppedError, import_extra
from moored.models.base import Reply, Request
from moored.models.credentials import Credentials
from moored.models.endpoint import Endpoint
from moored.models.openai import OpenAIModel

DEFAULT_SLOTS = 4
DEFAULT_CONTEXT = 4096
MAX_SLOTS = 64


class LocalModel(OpenAIModel):
    embedded = True
    _weights: Path
    _process: asyncio.subprocess.Process

    def prepare(self) -> None:
        if (self.spec.settings.concurrency or 0) > MAX_SLOTS:
            raise InputError(
                f"{self.spec.name} keeps a cache in memory for each call at once. "
                f"Give a --concurrency of at most {MAX_SLOTS}."
            )
        for module in ("xllamacpp", "gguf", "huggingface_hub", "ml_dtypes", "safetensors"):
            import_extra(module, extra="local", needed_for=self.spec.name)
        from moored.models.local.weights import find_weights

        self._weights = find_weights(self.spec.model_id, self.reporter)

    async def open(self) -> None:
        key = secrets.token_urlsafe()
        self.endpoint = Endpoint([f"{await self._start(key)}/v1"], Credentials(key), self.reporter)
        await self.detect_llama_cpp()

    async def complete(self, request: Request) -> Reply:
        if self._process.returncode is not None:
            raise StoppedError(
                f"The embedded engine for {self.spec.name} ended, perhaps for lack of memory. "
                "Repeat the command, with a lower --concurrency if it happens again."
            )
        return await super().complete(request)

    async def close(self) -> None:
        await super().close()
        await self._stop()

    async def _start(self, key: str) -> str:
        settings = {
            "path": str(self._weights),
            "key": key,
            "slots": self.spec.settings.concurrency or DEFAULT_SLOTS,
            "context": self.spec.settings.context or DEFAULT_CONTEXT,
            "threads": self.spec.settings.threads or _cores(),
        }
        with tempfile.TemporaryFile() as log:
            self._process = await asyncio.create_subprocess_exec(
                sys.executable,
                "-P",  # nothing beside the script or in the user's folder may shadow an import
                str(Path(__file__).with_name("server.py")),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                start_new_session=True,  # Ctrl-C is for the parent, which then closes the pipe
            )
            assert self._process.stdin
            assert self._process.stdout
            self._process.stdin.write(json.dumps(settings).encode() + b"\n")
            try:
                async for line in self._process.stdout:
                    if line.startswith(b"http://"):
                        return line.decode().strip()
            except BaseException:
                await self._stop()
                raise
            await self._stop()
            log.seek(0)
            errors = [
                line for line in log.read().decode(errors="replace").splitlines() if "error" in line.lower()
            ]
        raise InputError(
            f"llama.cpp cannot load {self._weights}: {errors[0] if errors else 'it gave no reason'}. "
            "Check that it is a complete GGUF file of a chat model, and that it fits in memory."
        )

    async def _stop(self) -> None:
        if self._process.returncode is None:
            self._process.kill()
        await self._process.communicate()


def _cores() -> int:
    usable = usable_cores()
    # On a larger machine half of them are usually hyper-threads, which slow llama.cpp down.
    return usable if usable <= 4 else usable // 2
