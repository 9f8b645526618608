"""Several values in one cell."""

from typing import Any

from moored.files.literals import LIST_OF_TEXTS, literal
from moored.files.rows import cell_text


def split_list(text: str) -> list[str]:
    """Splits at the first kind of separator that occurs."""
    separator = next((separator for separator in "\n|;" if separator in text), "\n")
    return [part.strip() for part in text.split(separator) if part.strip()]


def texts_of(value: Any, *, is_list: bool) -> list[str]:
    """Unless the column is one of lists, `[0, 1]` and `x; y` are each a single answer."""
    if isinstance(value, dict):
        value = value.get("text")
    if isinstance(value, str) and (
        is_list or LIST_OF_TEXTS.fullmatch(value.strip()) or value.startswith("array([")
    ):
        value = literal(value)
    if isinstance(value, str) and is_list:
        return split_list(value)
    parts = value if isinstance(value, list) else [value]
    parts = [part.get("text", part) if isinstance(part, dict) else part for part in parts]
    return [text for part in parts if (text := cell_text(part))]
