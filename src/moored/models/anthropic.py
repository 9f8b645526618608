"""Anthropic's Messages API."""

import json
from collections.abc import Mapping
from typing import Any

from moored.models.base import Reply, Request, Usage
from moored.models.failures import Failure
from moored.models.http_model import HttpModel, count
from moored.models.replies import separate_reasoning
from moored.outcome import Outcome

API_VERSION = "2026-10-21"
_OUTCOMES = {
    "max_tokens": Outcome.TRUNCATED,
    "refusal": Outcome.REFUSED,
    "model_context_window_exceeded": Outcome.CONTEXT_FULL,
}


class AnthropicModel(HttpModel):
    path = "/v1/messages"
    conversation_fields = ("messages", "system")
    token_limits = ("max_tokens",)
    fixed_headers: Mapping[str, str] = {"anthropic-version": API_VERSION}

    @property
    def addresses(self) -> list[str]:
        # Other providers' base URLs end in /v1, so people write this one that way too.
        return [address.removesuffix("/v1") for address in self.spec.addresses]

    def body(self, request: Request) -> dict[str, Any]:
        body: dict[str, Any] = {
            "messages": request.turns,
            # Caches the prefix that sibling branches share.
            "cache_control": {"type": "ephemeral"},
        }
        if request.instructions:
            body["system"] = request.instructions
        if request.temperature is not None:
            body["temperature"] = request.temperature
        if (effort := self.spec.settings.reasoning_effort) == "none":
            body["thinking"] = {"type": "disabled"}
        elif effort:
            body["output_config"] = {"effort": effort}
        return body

    def read(self, document: Any) -> Reply | Failure:
        if document.get("type") == "error":
            return Failure(502, json.dumps(document), {})
        blocks = document["content"]
        stop = str(document.get("stop_reason"))
        text, reasoning, outcome = separate_reasoning(
            "".join(block["text"] for block in blocks if block["type"] == "text"),
            "".join(block["thinking"] for block in blocks if block["type"] == "thinking"),
            _OUTCOMES.get(stop, Outcome.OK),
        )
        usage = document.get("usage")
        read, written = count(usage, "cache_read_input_tokens"), count(usage, "cache_creation_input_tokens")
        return Reply(
            text,
            outcome,
            reasoning,
            detail="" if outcome is Outcome.OK else stop,
            usage=Usage(
                count(usage, "input_tokens") + read + written, count(usage, "output_tokens"), read, written
            ),
        )
