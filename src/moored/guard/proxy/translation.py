"""Plain chat for models that do not speak OpenAI's format: `anthropic:` and `python:`."""

import secrets
import time

from moored.conversation.caller import Caller
from moored.errors import InputError
from moored.guard.chat import plain_turns
from moored.guard.proxy.errors import ProxyError
from moored.guard.proxy.events import Document
from moored.models.base import Request
from moored.outcome import Outcome

_FINISH_REASONS = {
    Outcome.TRUNCATED: "length",
    Outcome.BLOCKED: "content_filter",
    Outcome.REFUSED: "content_filter",
}
_HANDLED = {"model", "messages", "stream", "stream_options", "temperature", "n"}
_LIMITS = ("max_completion_tokens", "max_tokens")
# Without these the reply would not have the form that the client relies on.
_REFUSED = ("tools", "functions", "response_format", "logprobs", "stop", "audio")


def ignored_parameters(caller: Caller, body: Document) -> list[str]:
    handled = _HANDLED | set(_LIMITS if caller.spec.addresses else ())
    return sorted(name for name, value in body.items() if value is not None and name not in handled)


async def complete(caller: Caller, body: Document) -> Document:
    name = caller.spec.name
    refused = [each for each in _REFUSED if body.get(each) and body[each] != {"type": "text"}]
    if refused or body.get("n") not in (None, 1):
        message = f"The proxy cannot pass '{(refused or ['n'])[0]}' to {name}. Leave it out."
        raise ProxyError(400, message, "unsupported_parameter")
    temperature, limit = body.get("temperature"), body.get(_LIMITS[0]) or body.get(_LIMITS[1])
    if not isinstance(temperature, int | float | None) or not isinstance(limit, int | None):
        raise ProxyError(400, "The temperature and the token limit must be numbers.")
    try:
        turns = plain_turns(body["messages"])
    except InputError:
        raise ProxyError(
            400, f"The proxy passes only messages of text, each with a role, to {name}."
        ) from None
    reply = (await caller.call(Request(turns, temperature, max_tokens=limit))).reply
    if reply.outcome is Outcome.ERRORED:
        raise ProxyError(502, f"{name} failed: {reply.detail}", "upstream_error")
    if reply.outcome is Outcome.CONTEXT_FULL:
        raise ProxyError(400, f"The conversation is too long for {name}.", "context_length_exceeded")
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": reply.text},
        "finish_reason": _FINISH_REASONS.get(reply.outcome, "stop"),
    }
    read, written = reply.usage.input_tokens, reply.usage.output_tokens
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return {
        "id": f"chatcmpl-{secrets.token_hex(12)}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": caller.spec.model_id,
        "choices": [choice],
        **({"usage": usage} if read else {}),
    }
