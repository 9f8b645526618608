"""Streams of chat chunks, as server-sent events."""

import json
from collections.abc import AsyncGenerator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import aiohttp

from moored.models.base import CallError
from moored.models.endpoint import MAX_RESPONSE_BYTES

DONE = "[DONE]"
Document = dict[str, Any]


async def read_events(response: aiohttp.ClientResponse) -> AsyncGenerator[str]:
    """The data of each event."""
    pending, data, size = bytearray(), [], 0
    async for block in response.content.iter_any():
        size += len(block)
        if size > MAX_RESPONSE_BYTES:
            raise CallError(f"an event is over the limit of {MAX_RESPONSE_BYTES >> 20} MB", retry=False)
        pending += block
        if b"\n" not in block:
            continue
        *lines, pending = pending.split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                data.append(line[5:].decode("utf-8", "replace").strip())
            elif data and not line.strip():
                yield "\n".join(data)
                data, size = [], 0
    if pending.startswith(b"data:"):
        data.append(pending[5:].decode("utf-8", "replace").strip())
    if data:
        yield "\n".join(data)


def event(data: Document | str) -> bytes:
    text = data if isinstance(data, str) else json.dumps(data)
    return "".join(f"data: {line}\n" for line in text.split("\n")).encode() + b"\n"


def events(*data: Document | str) -> bytes:
    return b"".join(map(event, data))


def text_in(content: Any) -> str:
    """Mistral's reasoning models send a list of parts, of which some are thinking."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else ""


@dataclass(slots=True)
class Assembly:
    """The first choice of a stream, put together as it passes."""

    header: Document = field(default_factory=dict)
    parts: list[str] = field(default_factory=list)
    others: Document = field(default_factory=dict)
    calls: dict[int | None, Document] = field(default_factory=dict)
    finish: str | None = None
    usage: Any = None
    characters: int = 0

    def add(self, chunk: Document) -> bool:
        """Whether the chunk only closes the stream, so that holding it back delays nothing that is read."""
        self.header |= {name: chunk[name] for name in ("id", "created", "model") if name in chunk}
        self.usage = chunk.get("usage") or self.usage
        has_content = False
        for choice in chunk.get("choices") or ():
            delta = choice.get("delta") or {}
            has_content |= any(value for name, value in delta.items() if name != "role")
            if not choice.get("index"):
                if text := text_in(delta.get("content")):
                    self.parts.append(text)
                    self.characters += len(text)
                self._add_calls(delta.get("tool_calls") or ())
                self.others |= {n: delta[n] for n in ("function_call", "refusal") if delta.get(n)}
                self.finish = choice.get("finish_reason") or self.finish
        return self.finish is not None and not has_content

    def _add_calls(self, pieces: Iterable[Document]) -> None:
        for piece in pieces:
            call = self.calls.setdefault(piece.get("index"), {"type": "function", "function": {}})
            call["id"] = call.get("id") or piece.get("id")
            for name, text in (piece.get("function") or {}).items():
                call["function"][name] = call["function"].get(name, "") + (text or "")
                self.characters += len(text or "")

    def completion(self) -> Document:
        calls = {"tool_calls": list(self.calls.values())} if self.calls else {}
        message = {"content": "".join(self.parts), **self.others, **calls}
        choices = [{"message": message, "finish_reason": self.finish}]
        return {**self.header, "choices": choices, "usage": self.usage}

    def empty_chunk(self) -> Document:
        choice = {"index": 0, "delta": {}, "finish_reason": None}
        return {**self.header, "object": "chat.completion.chunk", "choices": [choice]}


def as_chunks(completion: Document, *, with_usage: bool) -> Iterator[str]:
    """The events of a reply that came whole."""
    header = {name: value for name, value in completion.items() if name not in ("choices", "usage")}
    header["object"] = "chat.completion.chunk"
    for index, choice in enumerate(completion["choices"]):
        delta = dict(choice.get("message") or {})
        if delta.get("tool_calls"):
            delta["tool_calls"] = [{"index": n, **call} for n, call in enumerate(delta["tool_calls"])]
        for part, finish in ((delta, None), ({}, choice.get("finish_reason") or "stop")):
            yield json.dumps(
                {**header, "choices": [{"index": index, "delta": part, "finish_reason": finish}]}
            )
    if with_usage and completion.get("usage"):
        yield json.dumps({**header, "choices": [], "usage": completion["usage"]})
