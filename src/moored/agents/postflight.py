"""After the work: gather the evidence, and hold the agent's claims against it."""

import os
import time
from dataclasses import replace

from moored.agents.acceptance import declarations, fails, standing, with_accepted
from moored.agents.change import Change
from moored.agents.claims import Citations
from moored.agents.evidence import Evidence, gather
from moored.agents.grounding import ground
from moored.agents.notes import Notebook
from moored.agents.payload import SelfAssessment
from moored.agents.problems import WARNING
from moored.agents.records import HEAD, REF, AgentSession
from moored.agents.scoring import biases, calibration, scored_claims
from moored.agents.snapshot import take_snapshot
from moored.agents.tools.results import FAILED, PASSED, SKIPPED, UNRUN
from moored.ledger import agents as store
from moored.ledger.agent_documents import MutationTotals, PostflightResult, SuiteTotals
from moored.ledger.agents import WorkRecord


def postflight(
    work: AgentSession,
    assessment: SelfAssessment,
    *,
    base: str | None = None,
    use_cache: bool = True,
    mutate: bool | None = None,
) -> PostflightResult:
    """`base` names a branch to compare with, in place of the preflight's snapshot."""
    ledger, repository = work.ledger, work.repository
    after = take_snapshot(repository)
    fork = None if base is None else repository.branch_point(base)
    if fork:
        # A session of its own, so that an open preflight is left as it is.
        work.worker = replace(work.worker, session=f"--base {base}")
    last = work.own_record()
    record = _branch_record(work, fork, last) if fork else work.open_record(after)
    change = Change.since(repository, record.base_tree, after)
    cited = Citations.read(assessment.reasoning)
    has_claims = bool(assessment.claims or record.preflight.get("claims") or cited.counts_tests)
    is_ci = bool(fork) or os.environ.get("CI", "").lower() not in ("", "0", "false")
    evidence = gather(change, ledger, use_cache=use_cache, always_test=has_claims, mutate=mutate, is_ci=is_ci)
    evidence.problems += (*cited.against_files(change), *cited.against_tests(_tests(evidence)))
    result = judge(work, record, evidence, assessment)
    if fork:
        _accept(result, declarations(repository.messages_since(fork)))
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
    if unshared := store.share_records(ledger):
        result["warnings"].append(unshared)
    return result


def judge(
    work: AgentSession, record: WorkRecord, evidence: Evidence, assessment: SelfAssessment
) -> PostflightResult:
    notebook = Notebook.of(store.notes_of(work.ledger, record), work.repository.root)
    scored = calibration(assessment.vectors, ground(evidence, notebook))
    others = [] if record.base_kind == REF else work.others_since(record.started_at)
    shared_with = sorted({other.worker.agent for other in others})
    problems = [problem.to_dict() for problem in evidence.problems]
    return {
        "id": record.id,
        "agent": record.worker.agent,
        "base": {"kind": record.base_kind, "tree": record.base_tree, "ref": None},
        "passed": evidence.is_complete and not standing(problems, evidence.settings.allowed_kinds),
        "is_complete": evidence.is_complete,
        "allowed_kinds": evidence.settings.allowed_kinds,
        **scored,
        **scored_claims(record.preflight.get("claims", {}) | assessment.claims, evidence),
        "reasoning": assessment.reasoning,
        "biases": biases(record.preflight.get("vectors", {}), scored, evidence, notebook),
        "problems": problems,
        "tests": _tests(evidence),
        "mutants": _mutants(evidence),
        "checks_run": evidence.checks_run,
        "checks_not_affected": evidence.checks_not_affected,
        "missing": [{"source": source, "reason": reason} for source, reason in evidence.missing.items()],
        "changed_files": len(evidence.change.files),
        "open_unknowns": list(notebook.open_unknowns),
        "shared_checkout": shared_with,
        "warnings": [*_circumstances(work, record, evidence, shared_with), *evidence.warnings],
        "repeated": False,
    }


def _accept(result: PostflightResult, reasons: dict[str, str]) -> None:
    result["problems"] = with_accepted(result["problems"], reasons)
    result["passed"] = not fails(result, WARNING)
    for name in sorted(reasons.keys() - {problem["id"] for problem in result["problems"]}):
        result["warnings"].append(f"A commit accepts {name}, and no problem has that id.")


def _branch_record(work: AgentSession, fork: str, last: WorkRecord | None) -> WorkRecord:
    tree = work.repository.tree_of(fork)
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
    tried = [suite.failing_before for suite in suites if suite.failing_before is not None]
    return {
        "passed": sum(suite.counts[PASSED] for suite in suites),
        "failed": sum(suite.counts[FAILED] for suite in suites),
        "skipped": sum(suite.counts[SKIPPED] + suite.counts[UNRUN] for suite in suites),
        "old_failures": [test for suite in suites for test in suite.old_failures],
        "flaky": [test for suite in suites for test in suite.flaky],
        "fixed": [test for suite in suites for test in suite.fixed],
        "is_whole": not evidence.checks_not_affected
        and all(s.is_whole and s.is_conclusive for s in evidence.suites),
        "added": sum(suite.added_cases for suite in suites),
        "added_failing_before": sum(map(len, tried)) if tried else None,
    }


def _mutants(evidence: Evidence) -> MutationTotals | None:
    if (mutation := evidence.mutation) is None:
        return None
    return {"found": mutation.found, "tried": mutation.tried, "survived": len(mutation.survivors)}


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
