"""A postflight's problems as SARIF 2.1.0, for code scanning."""

import json
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from moored.ledger.agent_documents import PostflightResult, ProblemDocument
from moored.project import SETTINGS_FILE
from moored.version import __version__


def postflight_sarif(result: PostflightResult, folder: PurePath) -> str:
    """`folder` leads from the repository's top to the project."""
    kinds = sorted({problem["kind"] for problem in result["problems"]})
    rules = [
        {"id": kind, "shortDescription": {"text": kind.replace("_", " ").capitalize()}} for kind in kinds
    ]
    notices = [
        {"level": "warning", "message": {"text": f"No evidence from {item['source']}: {item['reason']}"}}
        for item in result["missing"]
    ]
    run = {
        "tool": {"driver": {"name": "moored", "version": __version__, "rules": rules}},
        "invocations": [
            {"executionSuccessful": result["is_complete"], "toolExecutionNotifications": notices}
        ],
        "results": [_result(problem, folder, result["allowed_kinds"]) for problem in result["problems"]],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(problem: ProblemDocument, folder: PurePath, allowed_kinds: list[str]) -> dict[str, Any]:
    # GitHub refuses a result with no place, so one about a whole suite is put on the settings.
    uri = quote((folder / (problem["file"] or SETTINGS_FILE)).as_posix(), errors="surrogateescape")
    place = {
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": problem["line"] or 1},
    }
    reason = problem["accepted"] or (
        f"Allowed in {SETTINGS_FILE}" if problem["kind"] in allowed_kinds else None
    )
    note = f"accepted: {reason}" if reason else f"id {problem['id']}"
    found: dict[str, Any] = {
        "ruleId": problem["kind"],
        # GitHub does not read suppressions, and fails its own check on an error.
        "level": "note" if reason else problem["severity"],
        "message": {"text": f"{problem['detail']} ({note})"},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"mooredId/v1": problem["id"]},
    }
    return found | ({"suppressions": [{"kind": "external", "justification": reason}]} if reason else {})
