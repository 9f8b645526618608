"""OpenAI's Responses API."""

import json
from typing import Any

from moored.files.text import storable
from moored.models.base import Reply, Request, Usage
from moored.models.failures import Failure
from moored.models.http_model import billed, count, token_logprobs
from moored.models.replies import separate_reasoning
from moored.outcome import Outcome

LOGPROBS = "message.output_text.logprobs"
_INCOMPLETE = {"content_filter": Outcome.BLOCKED, "max_messages": Outcome.CONTEXT_FULL}
_ERROR_STATUS = {"server_error": 502, "rate_limit_exceeded": 429}


def response_request(request: Request, effort: str | None, *, phased: bool) -> dict[str, Any]:
    """A model that is `phased` labels its messages, and expects the label back."""
    label = {"type": "message"} | ({"phase": "final_answer"} if phased else {})  # llama.cpp needs the type
    turns = [{**turn, **label} if turn["role"] == "assistant" else turn for turn in request.turns]
    body: dict[str, Any] = {"input": turns, "store": False}  # by default the provider keeps every reply
    if request.instructions:
        body["instructions"] = request.instructions
    if request.temperature is not None:
        body["temperature"] = request.temperature
    if request.logprobs:
        body["include"] = [LOGPROBS]
    if effort:
        body["reasoning"] = {"effort": effort}
    return body


def read_response(document: Any) -> Reply | Failure:
    status, error = document.get("status") or "completed", document.get("error")
    if error or status not in ("completed", "incomplete"):
        code = error.get("code") if isinstance(error, dict) else None
        return Failure(
            _ERROR_STATUS.get(code, 400) if code else 502, json.dumps({"error": error or status}), {}
        )
    items = document["output"]
    messages = [item for item in items if item["type"] == "message"]
    parts = [part for item in messages if item.get("phase") != "commentary" for part in item["content"]]
    said = [part for part in parts if part["type"] == "output_text"]
    outcome, detail = Outcome.OK, ""
    if status == "incomplete":
        detail = (document.get("incomplete_details") or {}).get("reason") or status
        outcome = _INCOMPLETE.get(detail, Outcome.TRUNCATED)
    if refusals := [part["refusal"] for part in parts if part["type"] == "refusal"]:
        outcome, detail = Outcome.REFUSED, refusals[0]
    asides = (item for item in items if item["type"] == "reasoning" or item.get("phase") == "commentary")
    thoughts = (part for item in asides for part in item.get("content") or item.get("summary") or ())
    text, reasoning, outcome = separate_reasoning(
        "".join(part["text"] for part in said), "\n".join(part.get("text", "") for part in thoughts), outcome
    )
    return Reply(
        text,
        outcome,
        reasoning,
        detail=storable(str(detail)),
        usage=_usage(document.get("usage")),
        logprobs=token_logprobs(token for part in said for token in part.get("logprobs") or ()),
        billed=billed(document.get("usage")),
    )


def is_phased(document: Any) -> bool:
    return any(item.get("phase") for item in document.get("output") or ())


def _usage(usage: Any) -> Usage:
    details = usage.get("input_tokens_details") if isinstance(usage, dict) else None
    return Usage.within(
        count(usage, "input_tokens"),
        count(usage, "output_tokens"),
        count(details, "cached_tokens"),
        count(details, "cache_write_tokens"),
    )
