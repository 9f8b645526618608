"""The proxy's log: a line of JSON for each event, with no secret and nothing that a customer wrote.

Messages from upstreams and from other libraries may quote a request or its headers. So a line holds only
moored's own words, and of an exception only its type and where it was raised.
"""

import json
import logging
import os
import queue
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

from moored.conversation.progress import Progress

logger = logging.getLogger("moored.proxy")
_WAITING_LINES = 10_000
_FRAMES = 5


def log_event(level: int, event: str, **fields: object) -> None:
    known = {name: value for name, value in fields.items() if value is not None}
    logger.log(level, "%s", json.dumps({"event": event, **known}))


def described(error: BaseException) -> dict[str, Any]:
    frames = traceback.extract_tb(error.__traceback__)[-_FRAMES:]
    places = [f"{'/'.join(PurePath(frame.filename).parts[-2:])}:{frame.lineno}" for frame in frames]
    return {"error": type(error).__name__, "at": places}


class LoggedProgress(Progress):
    def notice(self, text: str) -> None:
        # What follows a colon is the upstream's own account.
        super().notice(text.partition(": ")[0])

    def show(self, text: str) -> None:
        log_event(logging.WARNING, "notice", message=text)


class _JsonLines(logging.Handler):
    """Written from a thread, so that a reader who has stopped reading does not stop the proxy."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: queue.Queue[str | None] = queue.Queue(_WAITING_LINES)
        self._writer = threading.Thread(target=self._write, name="moored-log", daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        with suppress(queue.Full):
            self._lines.put_nowait(
                json.dumps({"time": time, "level": record.levelname.lower(), **_fields(record)})
            )

    def finish(self) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(None)
        self._writer.join(1)

    def _write(self) -> None:
        while (line := self._lines.get()) is not None:
            # Not through sys.stderr: Python cannot exit while a thread waits inside that.
            with suppress(OSError):
                os.write(2, f"{line}\n".encode())


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    if record.name == logger.name:
        return dict(json.loads(record.getMessage()))
    error = record.exc_info[1] if record.exc_info else None
    if record.name == "moored" and not error:
        return {"event": "notice", "message": record.getMessage()}
    if record.name == "aiohttp.server" and getattr(error, "code", None) == 400:
        return {"level": "warning", "event": "malformed_request", "error": type(error).__name__}
    place = described(error) if error else {"at": [f"{record.filename}:{record.lineno}"]}
    return {"event": "library_message", "logger": record.name, **place}


@contextmanager
def json_lines() -> Iterator[None]:
    """Sends everything that this process logs to stderr, in this form alone."""
    root, handler = logging.getLogger(), _JsonLines()
    before, root.handlers = root.handlers, [handler]
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        root.handlers = before
        handler.finish()
