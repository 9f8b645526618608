"""The text of `--dry-run`."""

from collections.abc import Mapping
from typing import Any

from moored.pages.numbers import dollars
from moored.pages.plain import printable


def forecast_text(document: Mapping[str, Any]) -> str:
    lines = [
        f"{name}: up to {model['calls']:,} calls, about {model['tokens']['input']:,} tokens in and "
        f"{model['tokens']['output']:,} out, cost {dollars(model['cost'])}"
        for name, model in document["models"].items()
    ]
    lines.append(
        "Nothing was called. Tokens are estimates: reasoning adds to the cost, and caching lowers it."
    )
    if document["cost"] is None:
        lines.append("A model's prices can be set in moored.toml.")
    return printable("\n".join(lines))
