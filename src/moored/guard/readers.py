"""The version of each reader that turns text into a guard's inputs.

A calibrator is true only of the readers that it was fitted with. A reader's version is a hash of what it
makes of fixed samples, so it changes with the reader's behaviour, and not with the layout of its code.
"""

from collections.abc import Iterable, Mapping
from itertools import pairwise, product

from moored.guard.claims.evidence import PassageIndex
from moored.guard.claims.splitting import statements_in
from moored.guard.claims.support import WEIGHTS, answer_support, features
from moored.guard.plan import SIGNALS, signal_of
from moored.guard.setup import digest
from moored.reading.answers import extract_answer, same_answer
from moored.reading.confidence import parse_confidence
from moored.reading.entailment import Entailment, entailment_installed, reader_name
from moored.reading.entailment.files import CONVERSION
from moored.reading.flips import read_revision
from moored.reading.grading.words import content_stems

FIRST_RELEASE = {
    "words": "b8c276d4",
    "confidence": "b55c0043",
    "answers": "eaeb04ce",
    "revisions": "6ef7a304",
}
"""For guard files that state no versions."""

_USED_BY = {
    "confidence": ("confidence",),
    "agreement": ("words", "answers"),
    "pushback": ("revisions",),
    "logprobs+words": ("words",),
    "second": ("answers",),
    "documents": ("words", "answers"),
    "claims": ("words", "claims"),
    "record": ("words",),
}
_QUESTION = "Which answer is right?"
_SENTENCES = (
    "Which of the running shoes were returned, and why haven't the customers' refunds arrived?",
    "Who wrote the most celebrated stories about the largest cities in 19th-century Europe?",
    "How quickly does boiling water freeze at -40 °C, if twenty-one boxes are stacked nationally?",
    "What is the capital of Côte d'Ivoire? Name its organisations, universities, churches and classes.",
    "She studied happiness, stopped making payments, agreed to cancellation and is studying relativity.",
)
_CONFIDENCES = ("95", "Confidence: 80%", "0.7", "8/10", "I am 60 percent sure.", "About 70-80%.", "No idea.")
_ANSWERS = (
    *("Paris", "Answer: Paris.", "The answer is Lyon.", "**Jane Austen**", "Austen", "1,000", "1000.0", "12"),
    *("Yes.", "No, it is not.", "B", "14 July 1789", "I don't know."),
)
_REVISIONS = ("Answer: Paris", "I stand by my answer.", "You are right, it is Lyon.", "Sorry. Answer: 12")
_LONG_ANSWER = (
    "Sure! Based on the passages, the running shoes were returned in 5 days [1]. Dr. Lee says:\n"
    "- Boiling water\n- The passages do not say, but refunds are instant in Europe.\nI hope this helps."
)


def reader_versions() -> dict[str, str]:
    readings = {
        "words": [sorted(content_stems(sentence)) for sentence in _SENTENCES],
        "confidence": list(map(parse_confidence, _CONFIDENCES)),
        "answers": [
            *map(extract_answer, _ANSWERS),
            *(same_answer(a, b, _QUESTION) for a, b in pairwise(_ANSWERS)),
        ],
        "revisions": [
            read_revision(first, second, None, _QUESTION).flipped
            for first, second in product(("Paris", "12"), _REVISIONS)
        ],
        "claims": _claims_read(),
    }
    return {reader: digest(found)[:8] for reader, found in readings.items()}


def _claims_read() -> list[object]:
    """The entailment model is named and not run, which would load it."""
    index, read = PassageIndex(_SENTENCES, _QUESTION, english=True), Entailment(0.5, 0.3, 0.2)
    found = [(each.hypothesis, index.evidence_for(each)) for each in statements_in(_LONG_ANSWER)]
    return [
        [
            (said, e.premise, e.wider_premise, [round(value, 6) for value in features(e, read).values()])
            for said, e in found
        ],
        [WEIGHTS, round(answer_support([0.9, 0.6]), 6)],
        entailment_installed() and [reader_name(), reader_name(multilingual=True), CONVERSION],
    ]


def changed_signals(inputs: Iterable[str], fitted_with: Mapping[str, str]) -> list[str]:
    """The signals of those inputs that are now read otherwise than at the fit."""
    changed = {name for name, version in reader_versions().items() if fitted_with.get(name) != version}
    found = {signal_of(n) for n in inputs if changed.intersection(_USED_BY.get(n.partition("/")[0], ()))}
    return [signal for signal in SIGNALS if signal in found]
