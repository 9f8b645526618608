"""Chat completions, from the client through to the upstream."""

from typing import Any

from moored.guard.proxy.errors import ProxyError, parsed
from moored.guard.proxy.events import DONE, Assembly, Document, as_chunks, events
from moored.guard.proxy.wire import MALFORMED, Wire
from moored.models.base import Reply
from moored.models.failures import Failure
from moored.models.openai import read_completion


class ChatWire(Wire):
    path = "/chat/completions"

    def __init__(self, body: Document) -> None:
        super().__init__(body)
        self._whole: Document | None = None
        self._assembly = Assembly()
        self._held: list[Document] = []

    @property
    def messages(self) -> list[Any]:
        return list(self.body["messages"])

    @property
    def completion(self) -> Document:
        return self._whole or self._assembly.completion()

    def take(self, document: Any) -> bool:
        self._whole = document if _read(document) else None
        return self._whole is not None

    def add(self, data: str) -> bytes:
        chunk = parsed(data)
        if isinstance(chunk, dict) and chunk.get("error"):
            raise ProxyError.from_upstream(Failure(502, data, {}))
        before = self._assembly.characters
        try:
            closes = self._assembly.add(chunk)
        except MALFORMED:
            closes = False
        self.size += len(data) if closes else self._assembly.characters - before
        if closes:
            self._held.append(chunk)
            return b""
        held, self._held = self._held, []
        return events(*held, data)

    @property
    def has_ended(self) -> bool:
        return self._assembly.finish is not None

    @property
    def reply(self) -> Reply | None:
        return _read(self.completion)

    @property
    def reply_id(self) -> Any:
        return self.completion.get("id")

    @property
    def calls_tools(self) -> bool:
        message = self.completion["choices"][0].get("message") or {}
        return bool(message.get("tool_calls") or message.get("function_call"))

    def replace(self, text: str) -> None:
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        self._whole = {**self.completion, "choices": [choice]}
        self._assembly, self._held = Assembly(), []

    def whole(self, trust: Document) -> Document:
        return {**self.completion, "trust": trust}

    def as_events(self) -> bytes:
        options = self.body.get("stream_options")
        with_usage = isinstance(options, dict) and bool(options.get("include_usage"))
        return b"".join(map(self.add, as_chunks(self.completion, with_usage=with_usage)))

    def closing(self, trust: Document) -> bytes:
        *held, last = self._held or [self._assembly.empty_chunk()]
        return events(*held, {**last, "trust": trust}, DONE)

    def broken_off(self, error: ProxyError) -> bytes:
        return events(*self._held, {"error": error.error})


def _read(completion: object) -> Reply | None:
    try:
        reply = read_completion(completion)
    except MALFORMED:
        return None
    return reply if isinstance(reply, Reply) else None
