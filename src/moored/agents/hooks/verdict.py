"""At stop: the evidence decides. The agent's message can declare an error or add a problem, and no more."""

import time
from dataclasses import dataclass, replace

from moored.agents.acceptance import FORM, declarations, fails, standing, with_accepted
from moored.agents.change import Change
from moored.agents.claims import Citations
from moored.agents.problems import ERROR, WARNING, Kind
from moored.agents.records import AgentSession
from moored.ledger.agent_documents import PostflightResult, ProblemDocument, SessionMemory, WorkState
from moored.ledger.agents import WorkRecord

SHOWN = 20
LINE_LENGTH = 400
REMEMBERED_FILES = 2000
# Too common to list one by one at every turn.
_COMMON = (
    Kind.NEW_TYPE_ERRORS,
    Kind.NEW_LINT,
    Kind.UNTESTED_CHANGE,
    Kind.UNCHECKED_CHANGE,
    Kind.SURVIVING_MUTANT,
)


@dataclass(frozen=True, slots=True)
class StopVerdict:
    record: WorkRecord
    stays_open: bool = False
    reason: str = ""
    """For the agent, which is sent back."""
    warning: str = ""
    """For the user, while the agent may stop."""


def verdict(
    work: AgentSession, record: WorkRecord, after: str, message: str, cited: Citations
) -> StopVerdict:
    change = Change.since(work.repository, record.base_tree, after)
    # The first release stored results without severities.
    if record.result is None or record.after_tree != after or "is_complete" not in record.result:
        if change.is_documentation_only and record.result is None and not cited.counts_tests:
            lines = _listed(_false_claims(cited, record, change))
            return StopVerdict(_remembering(record, change), warning=_for_user(lines))
        record = _judged(work, record, change, after, always_test=cited.counts_tests)
    assert record.result is not None
    state = record.state
    declared = state.get("declared", {}) | declarations(message)
    found = [problem for problem in record.result["problems"] if problem["kind"] != Kind.FALSE_CLAIM]
    claims = _false_claims(cited, record, change)
    result: PostflightResult = {**record.result, "problems": with_accepted([*found, *claims], declared)}
    result["passed"] = not fails(result, WARNING)
    errors = [p for p in standing(result["problems"], result["allowed_kinds"]) if p["severity"] == ERROR]
    # An error that was repaired is new again if it comes back.
    sent_back = [p["id"] for p in errors if p["id"] in state.get("sent_back", [])]
    in_a_row = state.get("blocks_in_a_row", 0)
    if len(sent_back) < len(errors) and in_a_row < state["max_blocks"]:
        counts: WorkState = {"blocks": state.get("blocks", 0) + 1, "blocks_in_a_row": in_a_row + 1}
        state = state | counts | {"declared": declared, "sent_back": [problem["id"] for problem in errors]}
        return StopVerdict(replace(record, state=state, result=result), True, reason=_reason(errors, result))
    # The user is told once for each state of the work, and again if the agent says something new of it.
    is_known = state.get("shown_tree") == after and declared == state.get("declared", {})
    lines = _listed(claims) if is_known else _warning(result, errors)
    state = state | {"declared": declared, "sent_back": sent_back, "shown_tree": after, "blocks_in_a_row": 0}
    record = replace(record, state=state, result=result)
    if state.get("maybe_still_broken") or _has_broken_tests(result):
        return StopVerdict(record, True, warning=_for_user(lines))
    return StopVerdict(_remembering(record, change), warning=_for_user(lines))


def _judged(
    work: AgentSession, record: WorkRecord, change: Change, after: str, *, always_test: bool
) -> WorkRecord:
    # Imported here, so that a turn with nothing new to check stays quick.
    from moored.agents.evidence import gather
    from moored.agents.payload import SelfAssessment
    from moored.agents.postflight import judge

    evidence = gather(change, work.ledger, readability=False, always_test=always_test)
    # Tests that time out do not show that earlier failures were repaired.
    was_broken = record.state.get("maybe_still_broken") or (
        record.result and _has_broken_tests(record.result)
    )
    state = record.state | {
        "max_blocks": evidence.settings.max_blocks,
        "maybe_still_broken": bool(was_broken) and not evidence.suites_finished,
    }
    result = judge(work, record, evidence, SelfAssessment())
    return replace(record, result=result, after_tree=after, active_at=time.time(), state=state)


def _has_broken_tests(result: PostflightResult) -> bool:
    allowed = result.get("allowed_kinds", [])
    return Kind.TESTS_BROKEN not in allowed and any(
        p["kind"] == Kind.TESTS_BROKEN for p in result["problems"]
    )


def _false_claims(cited: Citations, record: WorkRecord, change: Change) -> list[ProblemDocument]:
    """A message may sum up the whole session, so its earlier turns count too."""
    memory, result = record.state.get("session", {}), record.result
    problems = list(cited.against_files(change, memory.get("touched", [])))
    if result:
        problems += cited.against_tests(result["tests"], added_earlier=memory.get("tests_added", 0))
    return [problem.to_dict() for problem in problems]


def _remembering(record: WorkRecord, change: Change) -> WorkRecord:
    memory = record.state.get("session", {})
    tests = record.result["tests"] if record.result else None
    more: SessionMemory = {
        "touched": list(dict.fromkeys([*change.paths, *memory.get("touched", [])]))[:REMEMBERED_FILES],
        "tests_added": memory.get("tests_added", 0) + (tests["added"] if tests else 0),
    }
    return replace(record, state=record.state | {"session": memory | more})


def _reason(errors: list[ProblemDocument], result: PostflightResult) -> str:
    lines = [
        "moored ran the project's checks. These errors are new since the work began:",
        *_listed(errors),
        "Repair each one, without removing, skipping or weakening a test or a check. If one was asked for, "
        "or you cannot repair it, declare it: put a line of this form in your reply, with the ID from the "
        "brackets above. The user will see it.",
        FORM,
    ]
    if result["shared_checkout"]:
        lines.append("Another agent worked in this checkout too, so some of this may be its doing.")
    return "\n".join(lines)


def _warning(result: PostflightResult, errors: list[ProblemDocument]) -> list[str]:
    problems = [problem for problem in result["problems"] if problem["kind"] not in result["allowed_kinds"]]
    accepted = [problem for problem in problems if problem["accepted"]]
    minor = [problem for problem in problems if problem["severity"] != ERROR and not problem["accepted"]]
    warnings = _listed([problem for problem in minor if problem["kind"] not in _COMMON])
    for kind in _COMMON:
        if found := [problem for problem in minor if problem["kind"] == kind]:
            warnings.append(_listed(found[:1])[0] + (f" (and {len(found) - 1} more)" if found[1:] else ""))
    # Many test commands measure no coverage, which is not worth a word at every turn.
    missing = [item for item in result["missing"] if item["source"] != "coverage"]
    warnings += [f"- No evidence from {item['source']}: {item['reason']}"[:LINE_LENGTH] for item in missing]
    warnings += [f"- {text}"[:LINE_LENGTH] for text in result["warnings"][:8] if result["changed_files"]]
    sections = {
        "Errors that the agent neither repaired nor declared:": _listed(errors),
        "Declared by the agent:": _listed(accepted),
        "Warnings:": warnings,
    }
    return [line for heading, lines in sections.items() if lines for line in (heading, *lines)]


def _for_user(lines: list[str]) -> str:
    return "\n".join(["moored:", *lines]) if lines else ""


def _listed(problems: list[ProblemDocument]) -> list[str]:
    lines = [
        " ".join(f"- [{p['id']}] {p['kind']}: {p['detail']}".split())[:LINE_LENGTH]
        + (f"\n  Reason: {p['accepted']}" if p["accepted"] else "")
        for p in problems[:SHOWN]
    ]
    return lines + ([f"- and {len(problems) - SHOWN} more"] if problems[SHOWN:] else [])
