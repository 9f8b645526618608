"""Feedback through the proxy: who it is from, and how much one client may send."""

import time
from collections import Counter

from moored.guard.feedback import record_outcome, short_text, withdraw
from moored.guard.proxy.errors import ProxyError
from moored.guard.proxy.events import Document
from moored.guard.proxy.metrics import ProxyMetrics
from moored.ledger.background import BackgroundLedger

_PATIENCE_SECONDS = 5.0


class FeedbackDesk:
    """A reply from here means that the change is committed."""

    def __init__(self, ledger: BackgroundLedger, metrics: ProxyMetrics, per_minute: int) -> None:
        self._ledger, self._metrics, self._per_minute = ledger, metrics, per_minute
        self._minute_began = time.monotonic()
        self._sent: Counter[str] = Counter()

    async def record(self, body: Document, client: str | None, address: str) -> Document:
        if not body.keys() >= {"id", "correct"}:
            raise ProxyError(400, 'Send {"id": the id in `trust`, "correct": true or false}.')
        sender = self._admit(client, address, body.get("sender"))
        found = await self._ledger.call(
            lambda ledger: record_outcome(ledger, body["id"], body["correct"], body.get("topic"), sender),
            _PATIENCE_SECONDS,
        )
        self._metrics.feedback.labels("right" if found.correct else "wrong").inc()
        return found.to_dict()

    async def withdraw(self, answer_id: str, named: str | None, client: str | None, address: str) -> Document:
        sender = self._admit(client, address, named)
        count = await self._ledger.call(lambda ledger: withdraw(ledger, answer_id, sender), _PATIENCE_SECONDS)
        self._metrics.feedback.labels("withdrawn").inc(count)
        return {"withdrawn": count}

    def _admit(self, client: str | None, address: str, named: object) -> str:
        """The sender's name. A client with a named token can speak only under that name."""
        if (passed := time.monotonic() - self._minute_began) >= 60:
            self._minute_began, self._sent, passed = time.monotonic(), Counter(), 0
        self._sent[client or address] += 1
        if 0 < self._per_minute < self._sent[client or address]:
            message = f"A client may send feedback {self._per_minute:,} times a minute (--feedback-limit)."
            raise ProxyError(429, message, "feedback_limit", {"Retry-After": str(60 - int(passed))})
        return "/".join(filter(None, [client, short_text(named, "sender")])) or address
