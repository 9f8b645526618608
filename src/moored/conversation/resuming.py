"""Unfinished runs that differ from a design only in a Python chatbot's code, or in a key that they hold."""

import json
from collections.abc import Mapping
from typing import Any

from moored.conversation.progress import Progress
from moored.ledger.database import Ledger
from moored.ledger.runs import list_runs, load_design, replace_design
from moored.models.addresses import public_address
from moored.models.code_hash import VERSION_ATTRIBUTE


def without_code(design: Mapping[str, Any]) -> dict[str, Any]:
    """The design as a release that did not hash chatbots stored it, less any key in an address."""

    def stripped(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(stripped, value))
        address = {"base_url": public_address(value["base_url"])} if "base_url" in (value or ()) else {}
        return value and {key: part for key, part in value.items() if key != "code"} | address

    stored = json.loads(json.dumps(design))
    return {key: stripped(v) if key in ("models", "judge", "attacker") else v for key, v in stored.items()}


def _has_code(design: Mapping[str, Any]) -> bool:
    return any(
        "code" in (each or ())
        for each in (*design.get("models", ()), design.get("judge"), design.get("attacker"))
    )


def review_unfinished(ledger: Ledger, kind: str, design: Mapping[str, Any], progress: Progress) -> None:
    """Claims such a run if it has no hash, and otherwise says why it is not resumed."""
    unfinished = [run for run in list_runs(ledger) if run.kind == kind and not run.finished]
    if not unfinished:
        return
    whole, bare = json.loads(json.dumps(design)), without_code(design)
    alike = {run.id: each for run in unfinished if without_code(each := load_design(ledger, run.id)) == bare}
    if not alike or whole in alike.values():
        return
    if unhashed := [run_id for run_id, each in alike.items() if not _has_code(each)]:
        replace_design(ledger, unhashed[0], kind, design)
        if whole == bare:
            return
        progress.notice(
            f"{unhashed[0]} does not record its chatbot's code, which is taken to be unchanged. "
            "If it has changed, let this run finish and repeat the command for a new one."
        )
    else:
        progress.notice(
            f"{next(iter(alike))} is unfinished, but the chatbot's code or state differs, "
            f"so this is a new run. To resume in spite of such changes, set its `{VERSION_ATTRIBUTE}`."
        )
