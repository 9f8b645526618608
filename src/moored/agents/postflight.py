"""After the work: gather the evidence, and hold the agent's claims against it."""

import time
from dataclasses import replace

from moored.agents.change import Change
from moored.agents.evidence import Evidence, gather
from moored.agents.grounding import ground
from moored.agents.notes import Notebook
from moored.agents.payload import SelfAssessment
from moored.agents.records import HEAD, REF, AgentSession
from moored.agents.scoring import biases, calibration, scored_claims
from moored.agents.snapshot import take_snapshot
from moored.agents.tools.results import FAILED, PASSED, SKIPPED, UNRUN
from moored.ledger import agents as store
from moored.ledger.agent_documents import PostflightResult, SuiteTotals
from moored.ledger.agents import WorkRecord


def postflight(
    work: AgentSession, assessment: SelfAssessment, *, base: str | None = None, use_cache: bool = True
) -> PostflightResult:
    """`base` names a branch to compare with, in place of the preflight's snapshot."""
    ledger, repository = work.ledger, work.repository
    after = take_snapshot(repository)
    if base is not None:
        # A session of its own, so that an open preflight is left as it is.
        work.worker = replace(work.worker, session=f"--base {base}")
    last = work.own_record()
    record = work.open_record(after) if base is None else _branch_record(work, base, last)
    change = Change.since(repository, record.base_tree, after)
    has_claims = bool(assessment.claims or record.preflight.get("claims"))
    evidence = gather(change, ledger, use_cache=use_cache, always_test=has_claims)
    result = judge(work, record, evidence, assessment)
    result["base"]["ref"] = base
    is_repeat = last is not None and _repeats(last, record, after)
    if is_repeat:
        result["warnings"].append(
            "Nothing has changed since the last postflight. The history keeps that first self-assessment."
        )
    result["repeated"] = is_repeat
    now = time.time()
    closed = replace(record, active_at=now, finished_at=now, after_tree=after, after_head=repository.head)
    store.update_record(ledger, replace(closed, result=None if is_repeat else result))
    return result


def judge(
    work: AgentSession, record: WorkRecord, evidence: Evidence, assessment: SelfAssessment
) -> PostflightResult:
    notebook = Notebook.of(store.notes_of(work.ledger, record), work.repository.root)
    scored = calibration(assessment.vectors, ground(evidence, notebook))
    others = [] if record.base_kind == REF else work.others_since(record.started_at)
    shared_with = sorted({other.worker.agent for other in others})
    faults = [problem for problem in evidence.problems if problem.kind not in evidence.settings.allow]
    return {
        "id": record.id,
        "agent": record.worker.agent,
        "base": {"kind": record.base_kind, "tree": record.base_tree, "ref": None},
        "passed": not faults and evidence.is_complete,
        **scored,
        **scored_claims(record.preflight.get("claims", {}) | assessment.claims, evidence),
        "reasoning": assessment.reasoning,
        "biases": biases(record.preflight.get("vectors", {}), scored, evidence, notebook),
        "problems": [problem.to_dict() for problem in evidence.problems],
        "tests": _tests(evidence),
        "missing": [{"source": source, "reason": reason} for source, reason in evidence.missing.items()],
        "changed_files": len(evidence.change.files),
        "open_unknowns": list(notebook.open_unknowns),
        "shared_checkout": shared_with,
        "warnings": [*_circumstances(work, record, evidence, shared_with), *evidence.warnings],
        "repeated": False,
    }


def _branch_record(work: AgentSession, base: str, last: WorkRecord | None) -> WorkRecord:
    tree = work.repository.branch_point(base)
    if last and last.is_open:  # left by a run that was interrupted
        return replace(last, base_tree=tree)
    return store.start_record(work.ledger, work.worker, REF, tree, active=False)


def _repeats(last: WorkRecord, record: WorkRecord, after: str) -> bool:
    """An agent that has seen the grounded values must not be able to restate them as its own."""
    return not last.is_open and (last.base_tree, last.after_tree) == (record.base_tree, after)


def _tests(evidence: Evidence) -> SuiteTotals | None:
    suites = [suite for suite in evidence.suites if suite.counts]
    if not suites:
        return None
    return {
        "passed": sum(suite.counts[PASSED] for suite in suites),
        "failed": sum(suite.counts[FAILED] for suite in suites),
        "skipped": sum(suite.counts[SKIPPED] + suite.counts[UNRUN] for suite in suites),
        "old_failures": [test for suite in suites for test in suite.old_failures],
        "flaky": [test for suite in suites for test in suite.flaky],
        "fixed": [test for suite in suites for test in suite.fixed],
    }


def _circumstances(
    work: AgentSession, record: WorkRecord, evidence: Evidence, shared_with: list[str]
) -> list[str]:
    warnings = list(record.state.get("warnings", []))
    if record.base_kind == HEAD:
        against = "HEAD" if work.repository.head else "an empty tree, since there is no HEAD commit yet"
        warnings.append(f"There was no preflight, so the work is compared with {against}.")
    if shared_with:
        warnings.append(
            f"This checkout was shared with another agent or session ({', '.join(shared_with)}), "
            "whose edits cannot be told from these. Give each its own `git worktree`."
        )
    if not evidence.change.files:
        warnings.append("Nothing has changed, so there is no work to take evidence from.")
    return warnings
