"""What the proxy knows of its own state: for the log, the metrics and the health route."""

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from aiohttp import web
from prometheus_client import generate_latest

from moored.errors import MooredError
from moored.guard.proxy.draining import Drain
from moored.guard.proxy.errors import ProxyError
from moored.guard.proxy.log import described, log_event
from moored.guard.proxy.metrics import ProxyMetrics
from moored.guard.published import fit_version
from moored.guard.scorer import Scorer
from moored.guard.verdict import Calibration
from moored.ledger.calls import Call
from moored.ledger.connection import DiskFullError, LedgerAwayError
from moored.ledger.database import Ledger
from moored.outcome import Outcome

ANSWER_ID, CLIENT = web.RequestKey("answer_id", str), web.RequestKey("client", str)
LOOK_SECONDS = 1.0
_FAILURES_IN_A_ROW = 10
_FAILURES_COUNT_SECONDS = 30.0
"""A replica that is taken out of service gets no request that could show the upstream to be well again."""
_CANNOT_SERVE = {"draining", "upstream", "disk"}
_UNSEEN = object()


class Monitor:
    def __init__(self, scorer: Scorer, guard_file: Path | None) -> None:
        self.metrics = ProxyMetrics()
        self.drain = Drain()
        self._scorer, self._guard_file = scorer, guard_file
        self._upstream_failures, self._upstream_failed_at = 0, 0.0
        self._fit_version: object = _UNSEEN
        self._fit_is_refused = self._ledger_was_away = self._was_drifting = False
        self._lost, self._tried_writing_at = 0, 0.0
        scorer.on_call = self._note_call

    def failed(self, event: str, *, level: int = logging.ERROR, **fields: object) -> None:
        self.metrics.failures.labels(event).inc()
        log_event(level, event, **fields)

    def request_failed(self, request: web.Request, error: ProxyError) -> None:
        is_ours = error.status >= 500
        event = (
            "upstream_failed" if error.is_upstreams else "request_failed" if is_ours else "request_refused"
        )
        self.failed(
            event,
            level=logging.ERROR if is_ours or error.is_upstreams else logging.WARNING,
            route=route_of(request),
            status=error.status,
            code=error.code,
            id=request.get(ANSWER_ID),
            client=request.get(CLIENT),
        )

    def note_upstream(self, error: ProxyError | None) -> None:
        """A request that the upstream finds fault with says nothing of its health."""
        if error is None:
            self._upstream_failures = 0
        elif error.is_upstreams and (error.status >= 500 or error.status == 401):
            self._upstream_failures += 1
            self._upstream_failed_at = time.monotonic()

    async def health(self) -> dict[str, Any]:
        """Anyone may ask, so it names the problems and no more."""
        if time.monotonic() - self._tried_writing_at > LOOK_SECONDS:
            self._tried_writing_at = time.monotonic()
            with suppress(MooredError):
                await self._scorer.ledger.call(_try_writing)
        trouble = self._scorer.ledger.trouble
        is_recent = time.monotonic() - self._upstream_failed_at < _FAILURES_COUNT_SECONDS
        found = {
            "draining": self.drain.has_begun,
            "upstream": self._upstream_failures >= _FAILURES_IN_A_ROW and is_recent,
            "disk" if isinstance(trouble, DiskFullError) else "ledger": trouble is not None,
            "fit": self._fit_is_refused,
        }
        problems = [name for name, is_present in found.items() if is_present]
        status = "unhealthy" if _CANNOT_SERVE.intersection(problems) else "degraded" if problems else "ok"
        health = {"status": status, "fitted": self._scorer.calibration.guard is not None}
        return {**health, "problems": problems} if problems else health

    def exposition(self) -> bytes:
        scorer, guard = self._scorer, self._scorer.calibration.guard
        self.note_ledger()
        self.metrics.fit.info({"guard": guard.id, "fitted": guard.fitted} if guard else {})
        self.metrics.backlog.set(scorer.ledger.backlog)
        return generate_latest(self.metrics.registry)

    async def watch(self) -> None:
        """Follows what other processes do: new fits, feedback, and the ledger's coming and going."""
        while True:
            try:
                await self._follow_fit()
                await self._follow_drift()
            except LedgerAwayError:
                pass
            except Exception as error:
                self.failed("internal_error", **described(error))
            self.note_ledger()
            await asyncio.sleep(LOOK_SECONDS)

    def note_ledger(self) -> None:
        ledger = self._scorer.ledger
        trouble = ledger.trouble
        if trouble and not self._ledger_was_away:
            self.failed("ledger_away", message=str(trouble))
        elif self._ledger_was_away and not trouble:
            log_event(logging.INFO, "ledger_back")
        self._ledger_was_away = trouble is not None
        self.metrics.ledger_up.set(trouble is None)
        if newly_lost := ledger.lost - self._lost:
            self._lost += newly_lost
            self.metrics.lost.inc(newly_lost)
            self.failed("records_lost", count=newly_lost)

    async def _follow_fit(self) -> None:
        scorer, named = self._scorer, self._guard_file
        setup, before = scorer.sources.setup, scorer.calibration.guard
        version = await scorer.ledger.call(lambda ledger: fit_version(ledger, setup.model, named))
        if version == self._fit_version:
            return
        try:
            found = await scorer.ledger.call(lambda ledger: Calibration.find(setup, named, ledger), 10)
        except LedgerAwayError:
            raise
        except MooredError as error:
            found = Calibration(None, str(error))
        self._fit_version = version
        # The fit in use is better than none, and a restart would not find it again.
        self._fit_is_refused = found.guard is None and before is not None
        if self._fit_is_refused:
            self.failed("fit_refused", message=found.caveat)
        elif found.guard and found.guard != before:
            scorer.use(found)
            log_event(logging.INFO, "fit_loaded", guard=found.guard.id, message=found.caveat)

    async def _follow_drift(self) -> None:
        scorer = self._scorer
        drift = await scorer.ledger.call(
            lambda ledger: scorer.keeper.drift_of(ledger, scorer.calibration.guard)
        )
        self.metrics.drift.set(drift is not None)
        self.metrics.drift_gap.set(drift.observed - drift.predicted if drift else 0)
        if drift and not self._was_drifting:
            log_event(logging.WARNING, "drift", message=drift.warning)
        self._was_drifting = drift is not None

    def _note_call(self, call: Call) -> None:
        if call.reply.outcome is Outcome.ERRORED:
            self.failed("scoring_call_failed", level=logging.WARNING, id=call.thread, step=call.step)


def route_of(request: web.Request) -> str:
    """The pattern, since the path is the client's own text."""
    resource = request.match_info.route.resource
    return resource.canonical if resource else "none"


def _try_writing(ledger: Ledger) -> None:
    """A ledger that refuses every write, as a standby server does, is as good as away."""
    try:
        ledger.try_writing()
    except LedgerAwayError:
        raise
    except MooredError as error:
        raise LedgerAwayError(str(error)) from None
