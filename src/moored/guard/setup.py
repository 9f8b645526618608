"""What a fitted guard is tied to: the model, its settings and the prompts."""

import hashlib
import json
from dataclasses import asdict
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from moored.guard.prompts import PROMPTS
from moored.models.spec import ModelSpec
from moored.reading.documents import DocumentIndex

_DIFFERENCES = {
    "settings": "other model settings (parameters, --max-tokens or --constrain)",
    "system": "another system prompt (--system)",
    "prompts": "the prompts of another version of moored",
}
_NOT_SETTINGS = ("name", "base_url", "context", "code")


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


class Setup(BaseModel):
    """Hashes stand for whatever may be private."""

    model_config = ConfigDict(frozen=True)

    model: str
    address: str | None
    settings: str
    system: str | None
    prompts: str
    second: str | None
    documents: str | None = None
    code: str | None = None
    """Of a Python chatbot."""

    @classmethod
    def of(
        cls, spec: ModelSpec, system: str | None, second: ModelSpec | None, documents: DocumentIndex | None
    ) -> Self:
        identity = spec.identity()
        address = identity.get("base_url")
        return cls(
            model=spec.name,
            address=digest(address) if address else None,
            settings=digest({k: v for k, v in identity.items() if k not in _NOT_SETTINGS}),
            system=digest(system) if system else None,
            prompts=digest(asdict(PROMPTS)),
            second=second.name if second else None,
            documents=documents.digest if documents else None,
            code=spec.code,
        )

    @property
    def key(self) -> str:
        """Equal for setups whose signals mean the same."""
        return digest(self.model_dump(exclude={"address", "documents", "code"}))

    @property
    def key_with_code(self) -> str:
        return f"{self.key}/{self.code}" if self.code else self.key

    def mismatch(self, current: Self) -> str | None:
        """What a guard of this setup was fitted with, if that makes it unfit for the `current` one."""
        if self.model != current.model:
            return f"the model {self.model}"
        if self.second and current.second and self.second != current.second:
            return f"the second model {self.second}"
        differing = [
            text for name, text in _DIFFERENCES.items() if getattr(self, name) != getattr(current, name)
        ]
        return " and ".join(differing) or None
