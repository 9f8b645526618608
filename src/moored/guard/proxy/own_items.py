"""Messages that the proxy wrote itself, which a later request to the Responses API may name by id alone.

The upstream never saw those ids, so their text is put back from the ledger.
"""

from typing import Any

from moored.files.text import excerpt, storable
from moored.guard.proxy.errors import ProxyError
from moored.guard.proxy.events import Document
from moored.ledger.database import Ledger
from moored.ledger.guard_documents import find_trust

OWN_ITEM = "msg_moored_"
"""The answer's id follows."""
OWN_TEXT = "own_text"
"""The key under which the text is stored with the answer's `trust`."""


def own_references(body: Document) -> set[str]:
    given = body.get("input")
    return set(filter(None, map(_reference_in, given))) if isinstance(given, list) else set()


def stored_texts(ledger: Ledger, references: set[str]) -> dict[str, str | None]:
    found = {each: find_trust(ledger, storable(each.removeprefix(OWN_ITEM))) for each in references}
    return {reference: (trust or {}).get(OWN_TEXT) for reference, trust in found.items()}


def with_texts(body: Document, texts: dict[str, str | None]) -> Document:
    if lost := [reference for reference, text in texts.items() if text is None]:
        raise ProxyError(
            400,
            f"The ledger does not hold the text of the item {excerpt(lost[0])}. "
            "Set 'store' to false, and send the items themselves.",
            "not_found",
        )
    items = [
        {"role": "assistant", "content": texts[reference]} if (reference := _reference_in(item)) else item
        for item in body["input"]
    ]
    return {**body, "input": items}


def _reference_in(item: Any) -> str | None:
    match item:
        case {"type": "item_reference", "id": str(name)} if name.startswith(OWN_ITEM):
            return name
    return None
