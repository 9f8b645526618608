"""A request to the Responses API, as chat: for scoring it, and for a model that speaks only chat."""

from typing import Any

from moored.guard.proxy.errors import ProxyError
from moored.guard.proxy.events import Document

HIDDEN_HISTORY = ("previous_response_id", "conversation", "prompt")
"""Fields that name turns which only the upstream holds."""
_SAME_IN_CHAT = ("model", "stream", "temperature", "top_p", "parallel_tool_calls", "user")


def chat_messages(body: Document) -> list[Document]:
    messages = [{"role": "system", "content": body["instructions"]}] if body.get("instructions") else []
    given = body.get("input") or []
    for item in [{"role": "user", "content": given}] if isinstance(given, str) else given:
        kind = item.get("type") or "message"
        if kind == "message":
            messages.append({"role": item.get("role"), "content": _content(item.get("content"))})
        elif kind == "function_call":
            function = {"name": item.get("name"), "arguments": item.get("arguments")}
            if not (messages and "tool_calls" in messages[-1]):
                messages.append({"role": "assistant", "content": None, "tool_calls": []})
            messages[-1]["tool_calls"].append(
                {"id": item.get("call_id"), "type": "function", "function": function}
            )
        elif kind in ("function_call_output", "custom_tool_call_output"):
            messages.append(
                {"role": "tool", "tool_call_id": item.get("call_id"), "content": _content(item.get("output"))}
            )
    return messages


def chat_request(body: Document) -> Document:
    """What chat cannot do is refused, since the reply would not be the one that was asked for."""
    if stateful := [name for name in (*HIDDEN_HISTORY, "background") if body.get(name)]:
        raise _unsupported(f"'{stateful[0]}'", "Send the whole conversation in 'input'.")
    if any(item.get("type") == "item_reference" for item in body["input"] if isinstance(item, dict)):
        raise _unsupported("an 'item_reference'", "Set 'store' to false, and send the items themselves.")
    messages = [{**m, "role": "system"} if m["role"] == "developer" else m for m in chat_messages(body)]
    chat = {name: body[name] for name in _SAME_IN_CHAT if body.get(name) is not None} | {"messages": messages}
    chat |= {"stream_options": {"include_usage": True}} if body.get("stream") else {}
    chat |= {"max_tokens": body["max_output_tokens"]} if body.get("max_output_tokens") else {}
    chat |= {"tools": list(map(_function, body["tools"]))} if body.get("tools") else {}
    if choice := body.get("tool_choice"):
        chat["tool_choice"] = choice if isinstance(choice, str) else _function(choice)
    match body.get("text"):
        case {"format": {"type": "json_schema", **schema}}:
            chat["response_format"] = {"type": "json_schema", "json_schema": schema}
        case {"format": {"type": "json_object"} as form}:
            chat["response_format"] = form
    match body.get("reasoning"):
        case {"effort": str(effort)}:
            chat["reasoning_effort"] = effort
    return chat


def _function(tool: Any) -> Document:
    match tool:
        case {"type": "function", **function}:
            return {"type": "function", "function": function}
    raise _unsupported("a tool that is not a function", "Leave it out.")


def _content(content: Any) -> Any:
    if not isinstance(content, list):
        return content
    parts = list(map(_part, content))
    if all(isinstance(part, dict) and isinstance(part.get("text"), str) for part in parts):
        return "\n".join(part["text"] for part in parts)
    return parts


def _part(part: Any) -> Any:
    match part:
        case {"type": "input_text" | "output_text", "text": text} | {"type": "refusal", "refusal": text}:
            return {"type": "text", "text": text}
        case {"type": "input_image", "image_url": str(url)}:
            return {"type": "image_url", "image_url": {"url": url}}
    return part


def _unsupported(what: str, fix: str) -> ProxyError:
    message = f"The served model has no Responses API, so the proxy cannot pass {what} to it. {fix}"
    return ProxyError(400, message, "unsupported_parameter")
