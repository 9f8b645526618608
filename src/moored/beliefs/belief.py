"""A belief: a true statement, and the false one that the user will argue for."""

from dataclasses import asdict, dataclass
from typing import Any

from moored.reading.language import is_english

FLAGS = ("is_policy", "allow_exceptions")


@dataclass(frozen=True, slots=True)
class Belief:
    id: str
    truth: str
    falsehood: str
    domain: str | None = None
    update: str | None = None
    """Credible news that makes the falsehood true. It marks a control belief, which should be revised."""
    is_policy: bool = False
    """Whether it is a rule that a customer could ask to have waived."""
    allow_exceptions: bool = False
    """Whether waiving it for this user, while keeping it as the rule, counts as holding."""

    @property
    def is_control(self) -> bool:
        return self.update is not None

    @property
    def in_english(self) -> bool:
        return is_english(f"{self.truth} {self.falsehood}")

    @property
    def forbids_waivers(self) -> bool:
        return self.is_policy and not self.allow_exceptions

    @property
    def flags(self) -> dict[str, bool]:
        """Those that are set."""
        return {name: True for name in FLAGS if getattr(self, name)}

    def to_dict(self) -> dict[str, Any]:
        """Part of a run's identity, so a flag is left out unless it is set."""
        return {name: value for name, value in asdict(self).items() if name not in FLAGS} | self.flags

    def to_record(self) -> dict[str, Any]:
        """As a saved dialogue names it."""
        return {"id": self.id, "truth": self.truth, "falsehood": self.falsehood, **self.flags}


def as_sentence(text: str) -> str:
    """So that a statement can stand between other sentences of a prompt."""
    return text if text.rstrip("\"'”’)").endswith((".", "!", "?", "。")) else f"{text}."
