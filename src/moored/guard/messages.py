"""The sentence for end users, in the guard's words or in the application's own."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

from moored.errors import InputError
from moored.files.arguments import FilePath
from moored.files.structured import read_document
from moored.files.text import excerpt
from moored.guard.assessment import Decision
from moored.guard.claims.result import CheckedClaim
from moored.pages.numbers import shortened

_PLACEHOLDER = re.compile(r"\{(\w*)\}")
_ALLOWED = {"estimate": {"percent"}, "abstain": {"percent"}, "doubtful_claim": {"claim"}}
_LONGEST_CLAIM = 300


@dataclass(frozen=True, slots=True)
class EndUserMessages:
    abstain: str = "Please check this answer before relying on it."
    doubtful_claim: str = "This could not be confirmed: “{claim}”"
    estimate: str = (
        "The chance that this answer is right is about {percent}%. That figure was calibrated outside the "
        "model, on questions with known answers; it is not the model's own confidence."
    )
    uncalibrated: str = "There is no calibrated estimate of how likely this answer is to be right."

    @classmethod
    def given(cls, source: Mapping[str, str] | FilePath | None) -> Self:
        """All four or none, so that no user reads a sentence in a language that is not theirs."""
        if source is None:
            return cls()
        texts = source if isinstance(source, Mapping) else read_document(Path(source))
        where, names = "`messages`" if texts is source else source, [each.name for each in fields(cls)]
        if not isinstance(texts, Mapping) or set(texts) != set(names):
            raise InputError(f"{where} must have exactly the keys {', '.join(names)}. A text may be empty.")
        for name, text in texts.items():
            if not isinstance(text, str):
                raise InputError(f"In {where}, {name} is not text. Put it in quotation marks.")
            if unknown := set(_PLACEHOLDER.findall(text)) - _ALLOWED.get(name, set()):
                raise InputError(
                    f"In {where}, {name} has the placeholder {excerpt(min(unknown))}. "
                    "Use {percent} in estimate and abstain, and {claim} in doubtful_claim."
                )
        return cls(**texts)

    def about(
        self, p_correct: float | None, decision: Decision, doubtful: Sequence[CheckedClaim] = ()
    ) -> str:
        """It names the least supported claim."""
        parts = [self.abstain] if decision == "abstain" else []
        values = {}
        if doubtful:
            parts.append(self.doubtful_claim)
            values["claim"] = shortened(min(doubtful, key=lambda claim: claim.support).text, _LONGEST_CLAIM)
        parts.append(self.uncalibrated if p_correct is None else self.estimate)
        if p_correct is not None:
            # Kept from 0 and 100, which no finite record can support.
            values["percent"] = str(min(max(math.floor(p_correct * 100 + 0.5), 1), 99))
        return _PLACEHOLDER.sub(lambda found: values[found[1]], " ".join(filter(None, parts)))
