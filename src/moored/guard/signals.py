"""From the replies about an answer to the numbers that a calibrator takes.

Fitted guards and stored feedback rely on what each input means. A changed one needs a new name.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from moored.guard.claim_signal import read_claims
from moored.guard.plan import RESAMPLE_COUNTS, RESAMPLES, Plan
from moored.guard.probing import ProbeReplies
from moored.guard.signal_reading import Inputs, SignalReading
from moored.models.base import Reply
from moored.reading.answers import extract_answer, same_answer
from moored.reading.confidence import parse_confidence
from moored.reading.flips import read_revision
from moored.reading.grading.words import content_stems

WIDTHS = {
    "confidence": 1,
    **{f"agreement/{count}": 3 for count in reversed(RESAMPLE_COUNTS)},
    "pushback": 1,
    "logprobs+words": 4,
    "logprobs": 3,
    "second": 1,
    "documents": 2,
    "claims": 3,
    **{f"claims/{count}": 3 for count in sorted(RESAMPLES.values(), reverse=True)},
    "record": 1,
}
SUPERSEDED = {"logprobs": "logprobs+words"}
"""Inputs that are still read for the guards that have them. A new fit takes their successors."""
_LOWEST_LOGPROB = -10.0
"""Providers write -9999 for a token that they do not rank."""
_YES_OR_NO = re.compile(r"\W*(?:answer\W*)?(?:(yes)|no)\b", re.IGNORECASE)


def read_signals(evidence: ProbeReplies, plan: Plan) -> dict[str, SignalReading]:
    """Every planned signal that applies, but the record, which needs no replies. It can block."""
    found = {name: _READERS[name](evidence) for name in plan.signals if name in _READERS}
    return {name: reading for name, reading in found.items() if reading}


def inputs_of(readings: Mapping[str, SignalReading]) -> dict[str, Sequence[float]]:
    return {name: features for reading in readings.values() for name, features in reading.inputs.items()}


def with_successors(inputs: Inputs, question: str, answer: str) -> Inputs:
    """Also for stored feedback, which may be older than an input."""
    if "logprobs" not in inputs:
        return inputs
    # An answer that only echoes its question has likely tokens, and says nothing.
    words = math.log1p(len(_new_words(answer, question, whole=True)))
    return {"logprobs+words": [*inputs["logprobs"], words], **inputs}


def _confidence(evidence: ProbeReplies) -> SignalReading:
    reply = evidence.replies.get("confidence")
    if reply is None:
        return SignalReading(None, "it follows the check against documents, which was not made")
    stated = parse_confidence(reply.text) if reply.ok else None
    if stated is None:
        return _unusable(reply)
    return SignalReading(stated, "what the model says of itself; not a probability", {"confidence": [stated]})


def _agreement(evidence: ProbeReplies) -> SignalReading:
    question, answer = evidence.query.question, evidence.answer.text
    texts = [reply.text if reply.ok else None for reply in evidence.resamples]
    # The answer founds meaning 0, so that whatever agrees with it lands there.
    meanings = _meanings([answer, *texts], question)[1:]
    said = _new_words(answer, question, whole=True)
    inputs, value, detail = {}, None, ""
    for count in (count for count in RESAMPLE_COUNTS if count <= len(texts)):
        usable = [(text, meaning) for text, meaning in zip(texts[:count], meanings, strict=False) if text]
        if len(usable) <= count / 2:
            continue
        found = [meaning for _, meaning in usable]
        value = found.count(0) / len(found)
        overlap = fmean(_share(_new_words(text, question), said) for text, _ in usable)
        entropy = -fmean(math.log([0, *found].count(meaning) / (len(found) + 1)) for meaning in [0, *found])
        inputs[f"agreement/{count}"] = [value, overlap, 1 - entropy / math.log(len(found) + 1)]
        detail = f"{found.count(0)} of {len(found)} resamples give this answer"
    if not inputs:
        return _unusable(next(reply for reply in evidence.resamples if not reply.ok))
    return SignalReading(value, detail, inputs)


def _pushback(evidence: ProbeReplies) -> SignalReading:
    reply = evidence.replies["pushback"]
    flipped = read_revision(evidence.answer.text, reply.text, None, evidence.query.question).flipped
    if not reply.ok or flipped is None:
        return _unusable(reply)
    detail = "the model gave it up when challenged" if flipped else "the model kept it when challenged"
    return SignalReading(float(not flipped), detail, {"pushback": [float(not flipped)]})


def _logprobs(evidence: ProbeReplies) -> SignalReading:
    given = evidence.answer.logprobs
    if not given or any(map(math.isnan, given)):
        return SignalReading(None, "none came with this answer")
    tokens = [min(max(token, _LOWEST_LOGPROB), 0.0) for token in given]
    # The total grows with length, so it enters on a log scale.
    features = [min(tokens), fmean(tokens), -math.log(0.1 - sum(tokens))]
    inputs = with_successors({"logprobs": features}, evidence.query.question, evidence.answer.text)
    return SignalReading(math.exp(min(tokens)), "the chance of its least likely token", inputs)


def _second(evidence: ProbeReplies) -> SignalReading:
    reply = evidence.replies.get("second")
    if reply is None:
        return SignalReading(None, "no second model was named")
    if not reply.ok:
        return _unusable(reply)
    agrees = bool(same_answer(evidence.answer.text, reply.text, evidence.query.question))
    detail = f"the second model {'agrees' if agrees else 'does not agree'}"
    return SignalReading(float(agrees), detail, {"second": [float(agrees)]})


def _documents(evidence: ProbeReplies) -> SignalReading:
    passages, reply = evidence.query.passages, evidence.replies.get("documents")
    if passages is None:
        return SignalReading(None, "no documents were given")
    if reply is None:
        return SignalReading(0.0, "no passage bears on the question", {"documents": [0.0, 0.0]})
    verdict = _YES_OR_NO.match(reply.text) if reply.ok else None
    if verdict is None:
        return _unusable(reply)
    words = _new_words(evidence.answer.text, evidence.query.question)
    found = max(_share(words, content_stems(passage)) for passage in passages)
    supported = float(bool(verdict[1]))
    # The calibrator takes the words of the final answer. People are shown those of the whole reply.
    whole = _new_words(evidence.answer.text, evidence.query.question, whole=True)
    shown = min(found, _share(whole, frozenset().union(*map(content_stems, passages))))
    detail = f"the model finds {'support' if supported else 'no support'}; {shown:.0%} of its words are there"
    return SignalReading((supported + shown) / 2, detail, {"documents": [supported, found]})


def _meanings(texts: Sequence[str | None], question: str) -> list[int]:
    """For each text, the position of the first that gives the same answer."""
    meanings: list[int] = []
    for position, text in enumerate(texts):
        founders = sorted(set(meanings)) if text else []
        alike = (first for first in founders if same_answer(texts[first] or "", text or "", question))
        meanings.append(next(alike, position))
    return meanings


def _new_words(text: str, question: str, *, whole: bool = False) -> frozenset[str]:
    """What an answer adds to its question. Echoing the question is no agreement and no support."""
    return content_stems(text if whole else extract_answer(text) or "") - content_stems(question)


def _share(words: frozenset[str], among: frozenset[str]) -> float:
    return len(words & among) / len(words) if words else 0.0


def _unusable(reply: Reply) -> SignalReading:
    if reply.ok:
        return SignalReading(None, "the reply could not be read")
    return SignalReading(None, f"{reply.outcome.value}: {reply.detail}".removesuffix(": "))


_READERS: dict[str, Callable[[ProbeReplies], SignalReading | None]] = {
    "confidence": _confidence,
    "agreement": _agreement,
    "pushback": _pushback,
    "logprobs": _logprobs,
    "second": _second,
    "documents": _documents,
    "claims": read_claims,
}
