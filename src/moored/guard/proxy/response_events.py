"""The items and the named events of the Responses API."""

import secrets
from itertools import count
from typing import Any

from moored.guard.proxy.errors import ProxyError
from moored.guard.proxy.events import Document, event


def new_id(kind: str) -> str:
    return f"{kind}_{secrets.token_hex(16)}"


def text_item(item_id: str, text: str) -> Document:
    part = {"type": "output_text", "text": text, "annotations": [], "logprobs": []}
    return {"type": "message", "id": item_id, "role": "assistant", "status": "completed", "content": [part]}


def named_event(data: Document) -> bytes:
    name = " ".join(str(data.get("type")).split())
    return f"event: {name}\n".encode(errors="replace") + event(data)


class ResponseEvents:
    """Writes one stream, whose events are numbered."""

    def __init__(self) -> None:
        self._numbers = count()

    def opening(self, response: Document) -> bytes:
        empty: Document = {
            **response,
            "status": "in_progress",
            "output": [],
            "usage": None,
            "incomplete_details": None,
        }
        return self._event("created", response=empty) + self._event("in_progress", response=empty)

    def text_begun(self, item_id: str, index: int = 0) -> bytes:
        item = text_item(item_id, "")
        begun = {**item, "status": "in_progress", "content": []}
        return self._event("output_item.added", output_index=index, item=begun) + self._event(
            "content_part.added", **_place(item_id, index), part=item["content"][0]
        )

    def text(self, item_id: str, delta: str, index: int = 0) -> bytes:
        return self._event("output_text.delta", **_place(item_id, index), delta=delta, logprobs=[])

    def text_ended(self, item: Document, index: int = 0) -> bytes:
        place, part = _place(item["id"], index), item["content"][0]
        return (
            self._event("output_text.done", **place, text=part["text"], logprobs=[])
            + self._event("content_part.done", **place, part=part)
            + self._event("output_item.done", output_index=index, item=item)
        )

    def item(self, item: Document, index: int) -> bytes:
        """All the events of an item that is already whole."""
        match item:
            case {"id": str(name), "type": "message", "content": [{"type": "output_text", "text": text}]}:
                return (
                    self.text_begun(name, index) + self.text(name, text, index) + self.text_ended(item, index)
                )
            case {"id": str(name), "type": "function_call", "arguments": arguments}:
                place = {"item_id": name, "output_index": index}
                begun = {**item, "arguments": "", "status": "in_progress"}
                events = self._event("output_item.added", output_index=index, item=begun)
                events += self._event("function_call_arguments.delta", **place, delta=arguments)
                events += self._event(
                    "function_call_arguments.done", **place, arguments=arguments, name=item.get("name")
                )
            case _:
                events = self._event("output_item.added", output_index=index, item=item)
        return events + self._event("output_item.done", output_index=index, item=item)

    def closing(self, response: Document) -> bytes:
        return self._event(
            "incomplete" if response.get("status") == "incomplete" else "completed", response=response
        )

    def failure(self, error: ProxyError) -> bytes:
        """With the error both at the top, as the API states it, and under `error`, where its SDK looks."""
        stated = {name: error.error.get(name) for name in ("code", "message", "param")}
        return named_event(
            {"type": "error", **stated, "error": error.error, "sequence_number": next(self._numbers)}
        )

    def _event(self, kind: str, **fields: Any) -> bytes:
        return named_event({"type": f"response.{kind}", "sequence_number": next(self._numbers), **fields})


def _place(item_id: str, index: int) -> Document:
    return {"item_id": item_id, "output_index": index, "content_index": 0}
