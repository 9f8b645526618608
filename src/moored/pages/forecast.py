"""The text of `--dry-run`."""

from collections.abc import Mapping
from typing import Any

from moored.conversation.forecast import SOME_REASONING
from moored.pages.numbers import dollars
from moored.pages.plain import printable


def forecast_text(document: Mapping[str, Any]) -> str:
    lines = [line for name, model in document["models"].items() for line in _of_model(name, model)]
    lines.append("Nothing was called. Tokens are estimates, and caching lowers the cost.")
    if document["cost"] is None:
        lines.append("A model's prices can be set in moored.toml.")
    return printable("\n".join(lines))


def _of_model(name: str, model: Mapping[str, Any]) -> list[str]:
    tokens = model["tokens"]
    replays = f" ({model['replays']:,} of them replay sessions)" if model["replays"] else ""
    calls = f"{name}: up to {model['calls']:,} calls{replays}, about {tokens['input']:,} tokens in"
    if tokens["output_at_most"] == tokens["output"]:
        return [f"{calls} and {tokens['output']:,} out, cost {dollars(model['cost'])}"]
    cost, yardstick = "unknown", ""
    if model["cost"] is not None:
        cost = f"{dollars(model['cost'])} to {dollars(model['cost_at_most'])}"
        if model["cost_with_some_reasoning"] < model["cost_at_most"]:
            likely = dollars(model["cost_with_some_reasoning"])
            yardstick = f" At {SOME_REASONING:,} tokens of reasoning a call: {likely}."
    return [
        f"{calls} and {tokens['output']:,} to {tokens['output_at_most']:,} out, cost {cost}",
        f"  The low end is with no reasoning, and the high end with every reply at --max-tokens.{yardstick}",
    ]
