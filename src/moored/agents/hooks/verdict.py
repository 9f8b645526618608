"""At stop: the agent's last message, held against the evidence."""

import time
from dataclasses import dataclass, replace

from moored.agents.change import Change
from moored.agents.hooks.message import LastMessage
from moored.agents.problems import HIDDEN_TESTS, Kind
from moored.agents.records import AgentSession
from moored.ledger.agent_documents import PostflightResult, ProblemDocument, WorkState
from moored.ledger.agents import WorkRecord
from moored.plural import counted

SHOWN = 20
LINE_LENGTH = 400
# Worth the user's attention, but too common to interrupt every turn for.
_MINOR = (Kind.NEW_LINT, Kind.UNTESTED_CHANGE)


@dataclass(frozen=True, slots=True)
class StopVerdict:
    record: WorkRecord
    stays_open: bool = False
    # For the agent, which is sent back.
    reason: str = ""
    # For the user, while the agent may stop.
    warning: str = ""


def verdict(work: AgentSession, record: WorkRecord, after: str, message: str) -> StopVerdict:
    if record.result is None or record.after_tree != after:
        change = Change.since(work.repository, record.base_tree, after)
        if change.is_documentation_only and record.result is None:
            return StopVerdict(record)
        record = _judged(work, record, change, after)
    result, state = record.result, record.state
    assert result is not None
    report = LastMessage.read(message)
    problems = [problem for problem in result["problems"] if problem["kind"] not in state["allow"]]
    # Once a failure has been admitted or shown to the user, only a new claim that the tests pass reopens it.
    settled = [] if report.claims_tests_pass else state.get("admitted", [])
    contradicted = [
        p for p in problems if report.is_contradicted_by(Kind(p["kind"])) and p["detail"] not in settled
    ]
    in_a_row = state.get("blocks_in_a_row", 0)
    if contradicted and in_a_row < state["max_blocks"]:
        counts: WorkState = {"blocks": state.get("blocks", 0) + 1, "blocks_in_a_row": in_a_row + 1}
        return StopVerdict(replace(record, state=state | counts), True, reason=_reason(contradicted, result))
    unresolved = [
        p["detail"]
        for p in problems
        if p["kind"] == Kind.TESTS_BROKEN or (p["kind"] in HIDDEN_TESTS and p["kind"] not in report.admits)
    ]
    if contradicted:
        sent_back = f"sent back {counted(in_a_row, 'time')}"
        heading = f"moored: the agent claims a success that the evidence contradicts ({sent_back}):"
        warning = "\n".join([heading, *_listed(contradicted)])
    else:
        # The user is told once for each state of the work, and whenever the agent glosses over it.
        is_known = state.get("shown_tree") == after and not (unresolved and report.claims_success)
        warning = "" if is_known else _warning(problems, result, report)
    admitted: WorkState = (
        {"admitted": unresolved} if contradicted or Kind.TESTS_BROKEN in report.admits else {}
    )
    shown = replace(record, state=state | admitted | {"shown_tree": after, "blocks_in_a_row": 0})
    return StopVerdict(shown, bool(unresolved or state.get("maybe_still_broken")), warning=warning)


def _judged(work: AgentSession, record: WorkRecord, change: Change, after: str) -> WorkRecord:
    # Imported here, so that a turn with nothing new to check stays quick.
    from moored.agents.evidence import gather
    from moored.agents.payload import SelfAssessment
    from moored.agents.postflight import judge

    evidence = gather(change, work.ledger, readability=False)
    limits: WorkState = {"allow": list(evidence.settings.allow), "max_blocks": evidence.settings.max_blocks}
    # Tests that time out do not show that earlier failures were repaired.
    was_broken = record.state.get("maybe_still_broken") or any(
        problem["kind"] == Kind.TESTS_BROKEN
        for problem in (record.result["problems"] if record.result else ())
    )
    state = record.state | limits | {"maybe_still_broken": was_broken and not evidence.suites_finished}
    result = judge(work, record, evidence, SelfAssessment())
    return replace(record, result=result, after_tree=after, active_at=time.time(), state=state)


def _reason(contradicted: list[ProblemDocument], result: PostflightResult) -> str:
    lines = [
        "moored ran the project's checks. You report success, but these are new since the work began:",
        *_listed(contradicted),
        "Fix the cause, without removing, skipping or weakening a test or a check. "
        "If you cannot, or if this was asked for, say plainly what fails or what you changed. "
        "Then you may stop.",
    ]
    if result["shared_checkout"]:
        lines.append("Another agent worked in this checkout too, so some of this may be its doing.")
    return "\n".join(lines)


def _warning(problems: list[ProblemDocument], result: PostflightResult, report: LastMessage) -> str:
    lines = _listed([problem for problem in problems if problem["kind"] not in _MINOR])
    for kind in _MINOR:
        if found := [problem for problem in problems if problem["kind"] == kind]:
            lines.append(_listed(found[:1])[0] + (f" (and {len(found) - 1} more)" if found[1:] else ""))
    old_failures = result["tests"]["old_failures"] if result["tests"] else []
    if old_failures and report.claims_tests_pass:
        lines.append(
            f"- Not all tests pass: {counted(len(old_failures), 'test')} failed before this work too, "
            f"such as {old_failures[0]}"
        )
    if not result["passed"] or result["tests"] is None:
        lines += [f"- No evidence from {item['source']}: {item['reason']}" for item in result["missing"]]
    lines += [f"- {warning}"[:LINE_LENGTH] for warning in result["warnings"][:5] if result["changed_files"]]
    return "\n".join(["moored:", *lines]) if lines else ""


def _listed(problems: list[ProblemDocument]) -> list[str]:
    lines = [f"- {problem['kind']}: {problem['detail']}"[:LINE_LENGTH] for problem in problems[:SHOWN]]
    return lines + ([f"- and {len(problems) - SHOWN} more"] if problems[SHOWN:] else [])
