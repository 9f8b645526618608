"""An agent's self-assessment, checked on the way in."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

from moored.errors import InputError
from moored.files.text import decode
from moored.ledger.agent_documents import Stated

VECTORS = (
    "know", "do", "context", "clarity", "coherence", "signal", "density",
    "state", "change", "completion", "impact", "engagement", "uncertainty",
)  # fmt: skip
CLAIMS = ("tests_pass", "no_regressions", "lint_clean", "types_clean", "changes_tested")
MAX_INPUT_BYTES = 32 * 2**20
_FIELDS = ("vectors", "claims", "reasoning", "agent", "session_id")
_EXAMPLE = '{"vectors": {"know": 0.8, "uncertainty": 0.2}, "reasoning": "..."}'


@dataclass(frozen=True, slots=True)
class SelfAssessment:
    vectors: dict[str, float] = field(default_factory=dict)
    claims: dict[str, float] = field(default_factory=dict)
    reasoning: str = ""
    agent: str = ""
    session_id: str = ""

    @classmethod
    def from_json(cls, data: bytes) -> Self:
        if len(data) > MAX_INPUT_BYTES:
            raise InputError(f"The payload is over {MAX_INPUT_BYTES >> 20} MB. Send, for example, {_EXAMPLE}")
        text = decode(data)[0].replace("\0", "")
        try:
            document = json.loads(text) if text.strip() else {}
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"The payload is not valid JSON: {error}. Send, for example, {_EXAMPLE}"
            ) from error
        return cls.from_dict(document)

    @classmethod
    def from_dict(cls, document: object) -> Self:
        if not isinstance(document, dict):
            raise InputError(f"The payload must be a JSON object, such as {_EXAMPLE}")
        for name in document:
            if name not in _FIELDS:
                raise InputError(
                    f"The payload has an unknown field {name!r}. Its fields are {', '.join(_FIELDS)}, "
                    f"as in {_EXAMPLE}"
                )
        return cls(
            vectors=_probabilities(document, "vectors", VECTORS),
            claims=_probabilities(document, "claims", CLAIMS),
            reasoning=_text(document, "reasoning"),
            agent=_text(document, "agent"),
            session_id=_text(document, "session_id"),
        )

    def stated(self) -> Stated:
        return {"vectors": self.vectors, "claims": self.claims, "reasoning": self.reasoning}


def _probabilities(document: dict[str, Any], group: str, known: tuple[str, ...]) -> dict[str, float]:
    values = document.get(group)
    if values is None:
        return {}
    if not isinstance(values, dict):
        raise InputError(f'"{group}" must be an object, such as {{"{known[0]}": 0.8}}.')
    for name, value in values.items():
        if name not in known:
            raise InputError(f"{group}.{name} is unknown. Choose from: {', '.join(known)}.")
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
            raise InputError(
                f"{group}.{name} is {json.dumps(value)[:40]}, and must be a number from 0 to 1 "
                "(write 85% as 0.85)."
            )
    return {name: float(value) for name, value in values.items()}


def _text(document: dict[str, Any], name: str) -> str:
    value = document.get(name)
    if value is not None and not isinstance(value, str):
        raise InputError(f'"{name}" must be a string.')
    return value or ""
