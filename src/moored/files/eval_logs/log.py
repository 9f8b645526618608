"""What the logs of evaluation tools have in common."""

import io
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from moored.files.structured import checked


@dataclass(frozen=True, slots=True)
class Sample:
    model: str
    id: str | None
    question: str
    answers: Sequence[str]
    raw: Mapping[str, Any]
    """As the tool wrote it, for the columns that a user names."""
    choices: Sequence[str] = ()
    reply: str = ""
    score: float | None = None
    """From 0 to 1. None if the call failed or was not scored."""
    confidence: Any = None
    """What the user's own code recorded under that name."""
    probability: float | None = None
    """Of the answer, from log-probabilities."""
    domain: str | None = None


@dataclass(frozen=True, slots=True)
class EvalLog:
    name: str
    tool: str
    samples: Sequence[Sample]
    for_logprobs: str
    """How to run the tool so that it records log-probabilities."""
    probability: str
    """What a sample's `probability` is, in words."""
    notes: Sequence[str] = field(default_factory=list)
    errors_fail: bool = False
    """Whether the tool counts a failed call as a wrong answer."""

    def accuracies(self) -> list[str]:
        """A sentence for each model, with the figure that the tool itself reports."""
        scores: dict[str, list[float]] = {}
        for sample in self.samples:
            if sample.score is not None or self.errors_fail:
                scores.setdefault(sample.model, []).append(sample.score or 0.0)
        return [
            f"By the scores of {self.tool}, the accuracy of {model} is {sum(each) / len(each):.2%} "
            f"({sum(each):g} of {len(each):,})."
            for model, each in scores.items()
        ]


def documents_in(text: str, name: str) -> list[Any]:
    """One JSON document, a list of them, or one on each line."""
    try:
        whole = checked(json.loads(text), name)
        return whole if isinstance(whole, list) else [whole]
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    documents = []
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        try:
            documents += [checked(json.loads(line), name)] if line.strip() else []
        except json.JSONDecodeError as error:
            raise ValueError(f"line {number}: {error.msg}") from error
    return documents


def finite(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return None
    return number if math.isfinite(number) else None


def average_probability(logprobs: Sequence[Any]) -> float | None:
    """Of a token: the geometric mean. None if one of them is no log-probability."""
    known = [number for each in logprobs if (number := finite(each)) is not None]
    return math.exp(sum(known) / len(known)) if known and len(known) == len(logprobs) else None


def chat_text(messages: Any) -> str:
    """A prompt, which may be a list of messages. The system prompt is the harness's, not the question's."""
    if not isinstance(messages, list):
        return str(messages)
    turns = [(each["role"], content_text(each["content"])) for each in messages if each["role"] != "system"]
    return turns[0][1] if len(turns) == 1 else "\n\n".join(f"{role.title()}: {text}" for role, text in turns)


def content_text(content: Any) -> str:
    if not isinstance(content, list):
        return content or ""
    return "\n".join(part["text"] for part in content if part.get("type") == "text")


def domain_in(metadata: Mapping[str, Any] | None) -> str | None:
    found = ((metadata or {}).get(name) for name in ("domain", "category", "subject", "topic"))
    return next((each for each in found if isinstance(each, str)), None)
