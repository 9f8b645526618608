"""A client's request, checked, and made ready for the served model."""

from moored.guard.passages import passage_texts
from moored.guard.proxy.chat_wire import ChatWire
from moored.guard.proxy.errors import ProxyError
from moored.guard.proxy.events import Document
from moored.guard.proxy.response_input import HIDDEN_HISTORY, chat_messages
from moored.guard.proxy.responses_wire import ResponsesWire
from moored.guard.sources import Sources


def chat_wire(body: Document, sources: Sources) -> ChatWire:
    """It goes to the served model, with `--system` unless it has a system prompt of its own."""
    messages, system = body.get("messages"), sources.options.system
    if not (isinstance(messages, list) and messages and all(isinstance(each, dict) for each in messages)):
        raise ProxyError(400, "'messages' must be a list of at least one message.")
    if system and not _has_system_prompt(messages):
        messages = [{"role": "system", "content": system}, *messages]
    return ChatWire({**body, "messages": messages, "model": sources.model.served_name})


def responses_wire(body: Document, sources: Sources) -> ResponsesWire:
    given, system = body.get("input") or [], sources.options.system
    is_listed = isinstance(given, list) and all(isinstance(each, dict) for each in given)
    if not (isinstance(given, str) or is_listed) or not (given or any(map(body.get, HIDDEN_HISTORY))):
        raise ProxyError(400, "'input' must be text, or a list of at least one item.")
    if not isinstance(body.get("tools"), list | None):
        raise ProxyError(400, "'tools' must be a list.")
    added = {"instructions": system} if system and not _has_system_prompt(chat_messages(body)) else {}
    return ResponsesWire({**body, **added, "model": sources.model.served_name})


def take_passages(body: Document, field: str) -> list[str] | None:
    """Removes them from the body, as the upstream would refuse them. Dots in `field` lead into objects."""
    *parents, name = field.split(".")
    holder = body
    for parent in parents:
        if not isinstance(inner := holder.get(parent), dict):
            return None
        holder = inner
    value = holder.pop(name, None)
    if not isinstance(value, str | list | dict | None):
        raise ProxyError(400, f"'{field}' must be a list of passages.")
    if parents and not body[parents[0]]:
        del body[parents[0]]
    return None if value is None else passage_texts(value)


def check_replaceable(body: Document) -> None:
    """With `--on-abstain`, no answer may leave by a way that is not scored."""
    if body.get("n") not in (None, 1) or body.get("background"):
        message = "With --on-abstain the proxy gives one answer at a time. Leave out 'n' and 'background'."
        raise ProxyError(400, message, "unsupported_parameter")


def _has_system_prompt(messages: list[Document]) -> bool:
    return any(message.get("role") in ("system", "developer") for message in messages)
