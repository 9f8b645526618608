"""An answer's claims as a signal: checked against passages, or else against the model's other answers."""

import math
from dataclasses import replace
from statistics import fmean

from moored.guard.claims.checking import check_claims
from moored.guard.claims.result import CheckResult
from moored.guard.claims.support import log_odds
from moored.guard.plan import RESAMPLES
from moored.guard.probing import ProbeReplies, is_long
from moored.guard.signal_reading import SignalReading

_LEAST_LENGTH = 1 / 3
"""Of the answer's. A resample that is much shorter would leave true claims unsupported."""


def read_claims(evidence: ProbeReplies) -> SignalReading | None:
    """None for a short answer without passages, which agreement covers."""
    query, answer = evidence.query, evidence.answer.text
    if query.sources is not None:
        return _reading(check_claims(answer, query.sources, query.question), "claims", "the passages")
    if not is_long(answer):
        return None
    reading = SignalReading(None, "there are no passages, and too few resamples of like length")
    for count in sorted(count for count in RESAMPLES.values() if count <= len(evidence.resamples)):
        texts = [reply.text for reply in evidence.resamples[:count] if reply.ok]
        if len(texts) > count / 2 and fmean(map(len, texts)) >= _LEAST_LENGTH * len(answer):
            found = _reading(check_claims(answer, texts, query.question), f"claims/{count}", "resamples")
            reading = replace(found, inputs={**reading.inputs, **found.inputs})
    return reading


def claim_features(found: CheckResult) -> list[float]:
    odds = [log_odds(claim.support) for claim in found.claims]
    return [log_odds(found.support or 0.0), fmean(odds), math.log(len(odds))]


def _reading(found: CheckResult, name: str, source: str) -> SignalReading:
    if found.support is None:
        return SignalReading(None, found.reason or "", check=found)
    detail = f"{source} support {len(found.claims) - len(found.doubtful)} of its {len(found.claims)} claims"
    return SignalReading(found.support, detail, {name: claim_features(found)}, found)
