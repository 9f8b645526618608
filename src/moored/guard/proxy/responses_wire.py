"""The Responses API: passed through to an upstream that has it, or made from chat completions."""

import json
import time
from typing import Any

from moored.guard.proxy.chat_wire import ChatWire
from moored.guard.proxy.errors import ProxyError, parsed
from moored.guard.proxy.events import Document, event, text_in
from moored.guard.proxy.response_events import ResponseEvents, named_event, new_id, text_item
from moored.guard.proxy.response_input import chat_messages, chat_request
from moored.guard.proxy.wire import MALFORMED, Wire
from moored.models.base import Reply
from moored.models.failures import Failure
from moored.models.responses import read_response
from moored.outcome import Outcome

_FOR_THE_CLIENT = (
    "function_call",
    "custom_tool_call",
    "computer_call",
    "mcp_approval_request",
    "local_shell_call",
    "shell_call",
    "apply_patch_call",
)
_INCOMPLETE = {Outcome.TRUNCATED: "max_output_tokens", Outcome.BLOCKED: "content_filter"}


class ResponsesWire(Wire):
    path = "/responses"

    def __init__(self, body: Document) -> None:
        super().__init__(body)
        self._response: Document = {}
        self._last_event: Document | None = None
        self._replacement: str | None = None
        self._events = ResponseEvents()

    @property
    def messages(self) -> list[Any]:
        return chat_messages(self.body)

    def take(self, document: Any) -> bool:
        match document:
            case {"output": list(items)} if not document.get("error") and all(
                isinstance(i, dict) for i in items
            ):
                self._response = document
                return True
        return False

    def add(self, data: str) -> bytes:
        match found := parsed(data):
            case {"type": "response.completed" | "response.incomplete", "response": whole} if self.take(
                whole
            ):
                self._last_event = found
                return b""
            case {"type": "response.failed" | "error"} | {"error": dict()}:
                stated = (found.get("response") or found).get("error") or found
                raise ProxyError.from_upstream(Failure(502, json.dumps({"error": stated}), {}))
            case {"type": str()}:
                return named_event(found)
        return event(data)

    @property
    def has_ended(self) -> bool:
        return self._last_event is not None

    @property
    def reply(self) -> Reply | None:
        try:
            reply = read_response(self._response)
        except MALFORMED:
            return None
        return reply if isinstance(reply, Reply) else None

    @property
    def reply_id(self) -> Any:
        return self._response.get("id")

    @property
    def calls_tools(self) -> bool:
        return any(item.get("type") in _FOR_THE_CLIENT for item in self._response["output"])

    @property
    def own_text(self) -> str | None:
        return self._replacement

    def replace(self, text: str) -> None:
        self._replacement = text
        self._response.pop("output_text", None)
        self._response |= {
            "output": [text_item(self.own_item, text)],
            "status": "completed",
            "incomplete_details": None,
        }
        self._last_event = None

    def whole(self, trust: Document) -> Document:
        return {**self._response, "trust": trust}

    def as_events(self) -> bytes:
        opening = self._events.opening(self._response)
        return opening + b"".join(
            self._events.item(item, n) for n, item in enumerate(self._response["output"])
        )

    def closing(self, trust: Document) -> bytes:
        if self._last_event:
            return named_event({**self._last_event, "response": self.whole(trust)})
        return self._events.closing(self.whole(trust))

    def broken_off(self, error: ProxyError) -> bytes:
        return self._events.failure(error)


class BridgedWire(ChatWire):
    """The client speaks the Responses API, and the upstream chat."""

    def __init__(self, body: Document, own_item: str) -> None:
        super().__init__(chat_request(body))
        self._asked = body
        self._id, self.own_item, self._created = new_id("resp"), own_item, int(time.time())
        self._events = ResponseEvents()
        self._has_begun = False

    @property
    def reply_id(self) -> str:
        return self._id

    @property
    def own_text(self) -> str | None:
        return text_in((self.completion["choices"][0].get("message") or {}).get("content"))

    def add(self, data: str) -> bytes:
        before = len(self._assembly.parts)
        super().add(data)
        return b"".join(map(self._text, self._assembly.parts[before:]))

    def replace(self, text: str) -> None:
        super().replace(text)
        self._events, self._has_begun = ResponseEvents(), False

    def whole(self, trust: Document) -> Document:
        return {**self._response(), "trust": trust}

    def as_events(self) -> bytes:
        return b""

    def closing(self, trust: Document) -> bytes:
        response = self.whole(trust)
        if self._has_begun:
            events = self._events.text_ended(response["output"][0])
        else:
            events = self._events.opening(self._response())
        for index, item in list(enumerate(response["output"]))[self._has_begun :]:
            events += self._events.item(item, index)
        return events + self._events.closing(response)

    def broken_off(self, error: ProxyError) -> bytes:
        return self._events.failure(error)

    def _text(self, delta: str) -> bytes:
        opening = (
            b""
            if self._has_begun
            else self._events.opening(self._response()) + self._events.text_begun(self.own_item)
        )
        self._has_begun = True
        return opening + self._events.text(self.own_item, delta)

    def _response(self) -> Document:
        reply = self.reply or Reply("")
        usage, cut = reply.usage, _INCOMPLETE.get(reply.outcome)
        return {
            "id": self._id,
            "object": "response",
            "created_at": self._created,
            "model": self.completion.get("model") or self._asked["model"],
            "status": "incomplete" if cut else "completed",
            "error": None,
            "incomplete_details": {"reason": cut} if cut else None,
            "output": self._output(),
            "parallel_tool_calls": self._asked.get("parallel_tool_calls", True),
            "tool_choice": self._asked.get("tool_choice") or "auto",
            "tools": self._asked.get("tools") or [],
            "usage": {
                "input_tokens": usage.input_tokens,
                "input_tokens_details": {"cached_tokens": usage.cache_read_tokens},
                "output_tokens": usage.output_tokens,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": usage.input_tokens + usage.output_tokens,
            },
        }

    def _output(self) -> list[Document]:
        message = self.completion["choices"][0].get("message") or {}
        items = [text_item(self.own_item, text)] if (text := self.own_text) else []
        if refusal := message.get("refusal"):
            items.append(
                {**text_item(new_id("msg"), ""), "content": [{"type": "refusal", "refusal": refusal}]}
            )
        for call in message.get("tool_calls") or ():
            named = {
                "type": "function_call",
                "id": new_id("fc"),
                "call_id": call.get("id"),
                "status": "completed",
            }
            items.append({**named, **call.get("function", {})})
        return items
