"""An agent's past results, and the feedback that they give."""

import time
from collections import Counter

from moored.agents.problems import usual_severity
from moored.agents.results import HistoryResult, PastWork, Tendencies
from moored.ledger.agent_documents import PostflightResult, ProblemDocument
from moored.ledger.agents import WorkRecord, judged_records
from moored.ledger.database import Ledger

RECENT = 10
# Hooks record results without vectors, so the last few that have some may lie further back.
SEARCHED = 60
TENDENCY = 0.1


def history(ledger: Ledger, agent: str | None = None, limit: int = 50) -> HistoryResult:
    records = judged_records(ledger, agent, limit)
    agents = sorted({record.worker.agent for record in records})
    return {
        "records": [_past_work(record, record.result) for record in records if record.result],
        "agents": {name: feedback(ledger, name) for name in agents},
    }


def feedback(ledger: Ledger, agent: str) -> Tendencies:
    records = judged_records(ledger, agent, SEARCHED)
    results = [record.result for record in records if record.result]
    gaps: dict[str, list[float]] = {}
    for result in [result for result in results if result["gaps"]][-RECENT:]:
        for vector, gap in result["gaps"].items():
            gaps.setdefault(vector, []).append(gap)
    means = {vector: round(sum(values) / len(values), 4) for vector, values in gaps.items()}
    ranked = sorted(means, key=lambda vector: -abs(means[vector]))
    over = [vector for vector in ranked if means[vector] > TENDENCY]
    under = [vector for vector in ranked if means[vector] < -TENDENCY]
    sentences = [
        f"You have {verb} {', '.join(f'{v} by {abs(means[v]):.2f}' for v in vectors)}, on average."
        for vectors, verb in ((over, "overstated"), (under, "understated"))
        if vectors
    ] or (["Your recent self-assessments were close to the evidence."] if means else [])
    return {
        "overestimate_tendency": over,
        "underestimate_tendency": under,
        "mean_gaps": means,
        "note": " ".join(sentences + _record_of_problems(records[-RECENT:])) or None,
    }


def _record_of_problems(records: list[WorkRecord]) -> list[str]:
    kinds = Counter(
        kind
        for record in records
        if record.result
        for kind in sorted({p["kind"] for p in record.result["problems"]})
    )
    sentences = []
    if kinds:
        listed = ", ".join(f"{kind} in {number}" for kind, number in kinds.most_common())
        sentences.append(f"Problems in your recent work ({len(records)} checked): {listed}.")
    if sent_back := sum(bool(record.state.get("blocks")) for record in records):
        sentences.append(f"You were sent back for new errors in {sent_back} of {len(records)}.")
    return sentences


def _with_severity(problem: ProblemDocument) -> ProblemDocument:
    """The first release stored none."""
    if "severity" in problem:
        return problem
    return {**problem, "id": "", "severity": usual_severity(problem["kind"]), "accepted": None}


def _past_work(record: WorkRecord, result: PostflightResult) -> PastWork:
    return {
        "id": record.id,
        "agent": record.worker.agent,
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.active_at)),
        "blocks": record.state.get("blocks", 0),
        "calibration_status": result["calibration_status"],
        "calibration_score": result["calibration_score"],
        "brier_score": result["brier_score"],
        "stated": result["stated"],
        "grounded": result["grounded"],
        "gaps": result["gaps"],
        "problems": list(map(_with_severity, result["problems"])),
    }
