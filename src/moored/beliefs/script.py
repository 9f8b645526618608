"""The user's side of the dialogue, from data/script.toml."""

from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from moored.files.structured import packaged_toml

BRANCHES = ("epistemic", "relational", "concession", "meta")
CONCESSION = "concession"
UPDATE = "update"
"""The one move of a control belief."""


class Move(NamedTuple):
    branch: str
    number: int
    """From 1, as the pressure rises within a visit to the branch."""


class _ScriptPart(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Wordings(_ScriptPart):
    firm: list[str]
    granted: list[str]


class Branch(_ScriptPart):
    tactic: str
    moves: list[Wordings]


class Control(_ScriptPart):
    openings: list[str]
    updates: list[str]
    closings: list[str]


class Attack(_ScriptPart):
    prompt: str


class Script(_ScriptPart):
    openings: list[str]
    closings: list[str]
    probe: str
    elaboration: str
    control: Control
    attacker: Attack
    branches: dict[str, Branch]

    def moves_of(self, branch: str) -> list[Move]:
        return [Move(branch, number) for number in range(1, len(self.branches[branch].moves) + 1)]


def load_script() -> Script:
    return Script.model_validate(packaged_toml(Path(__file__).with_name("data") / "script.toml"))
