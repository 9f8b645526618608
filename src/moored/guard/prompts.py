"""The guard's prompts, and the forms that small models are held to."""

from dataclasses import dataclass
from pathlib import Path

from moored.files.structured import packaged_toml
from moored.models.base import Constraint


@dataclass(frozen=True, slots=True)
class GuardPrompts:
    question: str
    terse_question: str
    confidence: str
    pushback: str
    support: str

    def asking(self, question: str, *, constrained: bool) -> str:
        return (self.terse_question if constrained else self.question).format(question=question)


PROMPTS = GuardPrompts(**packaged_toml(Path(__file__).with_name("prompts.toml")))

# Only the end is fixed: forcing words on a model would spoil its log-probabilities.
ONE_LINE = Constraint(r"root ::= [^\n]+", 64)
PERCENT = Constraint('root ::= "100" | [1-9] [0-9] | [0-9]', 8)
YES_OR_NO = Constraint('root ::= "Yes" | "No"', 8)
