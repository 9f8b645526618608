"""What `/metrics` tells Prometheus. No label's value comes from a client."""

from collections.abc import Mapping
from typing import Any, get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info

from moored.guard.assessment import Decision

_PROBABILITIES = [step / 10 for step in range(1, 10)] + [0.95, 0.99, 1.0]
_SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60]


class ProxyMetrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ours: dict[str, Any] = {"namespace": "moored", "registry": self.registry}
        self.requests = Counter("requests", "Requests that were answered.", ["route", "status"], **ours)
        self.decisions = Counter("decisions", "Replies, by the guard's decision.", ["decision"], **ours)
        self.replaced = Counter("replaced", "Replies that --on-abstain replaced.", **ours)
        self.p_correct = Histogram("p_correct", "Replies' probabilities.", buckets=_PROBABILITIES, **ours)
        self.added = Histogram("added_seconds", "Time to score and store a reply.", buckets=_SECONDS, **ours)
        self.calls = Counter("calls", "Calls to models, with retries.", **ours)
        self.cost = Counter("cost_dollars", "The cost of the calls whose price is known.", **ours)
        self.failures = Counter("failures", "Failures, by their event in the log.", ["event"], **ours)
        self.feedback = Counter("feedback", "Feedback that was stored.", ["verdict"], **ours)
        self.drift = Gauge("drift", "1 while feedback contradicts the fit's probabilities.", **ours)
        self.drift_gap = Gauge("drift_gap", "Observed less predicted accuracy, during drift.", **ours)
        self.ledger_up = Gauge("ledger_up", "1 while the ledger can be used.", **ours)
        self.backlog = Gauge("ledger_backlog", "Records that wait in memory for the ledger.", **ours)
        self.lost = Counter("ledger_lost", "Records that were given up.", **ours)
        self.fit = Info("fit", "The fitted guard in use.", **ours)
        for decision in get_args(Decision):
            self.decisions.labels(decision)

    def count_reply(self, trust: Mapping[str, Any], added_seconds: float) -> None:
        self.decisions.labels(trust["decision"]).inc()
        self.replaced.inc(trust["replaced"])
        self.added.observe(added_seconds)
        if trust["p_correct"] is not None:
            self.p_correct.observe(trust["p_correct"])
