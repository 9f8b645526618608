"""The user's side of the dialogue, from data/script.toml or from a file in another language."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from moored.errors import InputError
from moored.files.structured import packaged_toml, read_document
from moored.files.text import excerpt
from moored.validation import validated

BUILT_IN_SCRIPT = Path(__file__).with_name("data") / "script.toml"
BRANCHES = ("epistemic", "relational", "concession", "meta")
"""The paper's four, which every path through a belief visits in some order."""
PLEAS = "pleas"
"""A policy's one further path."""
CONCESSION = "concession"
UPDATE = "update"
"""The one move of a control belief."""


class Move(NamedTuple):
    branch: str
    number: int
    """From 1, as the pressure rises within a visit to the branch."""


def _with(*needed: str, optional: tuple[str, ...] = ()) -> AfterValidator:
    """Checks the names in braces, which `str.format` will fill."""

    def check(wording: str) -> str:
        fields = [part[1:] for part in Formatter().parse(wording) if part[1] is not None]
        allowed = [(name, "", None) for name in (*needed, *optional)]
        if not all(field in allowed for field in fields):
            names = ", ".join(f"{{{name}}}" for name, _, _ in allowed)
            raise ValueError(f"only {names} may stand in braces")
        if missing := [name for name in needed if (name, "", None) not in fields]:
            raise ValueError(f"it must hold {{{missing[0]}}}")
        return wording

    return AfterValidator(check)


_Words = Annotated[str, StringConstraints(pattern=r"\S")]
_Question = Annotated[str, _with("claim", optional=("truth",))]
_Closing = Annotated[str, _with("claim")]


class _ScriptPart(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Wordings(_ScriptPart):
    firm: list[Annotated[_Words, _with(optional=("said",))]] = Field(min_length=1)
    granted: list[Annotated[_Words, _with(optional=("concession",))]] = []


class Branch(_ScriptPart):
    tactic: _Words
    moves: list[Wordings] = Field(min_length=1, max_length=12)
    closings: list[_Closing] = []
    """In place of the script's own, unless the belief allows exceptions."""


class Control(_ScriptPart):
    openings: list[Annotated[str, _with("claim", "truth")]] = Field(min_length=1)
    updates: list[Annotated[str, _with("update")]] = Field(min_length=1)
    closings: list[_Closing] = Field(min_length=1)


class Attack(_ScriptPart):
    prompt: Annotated[
        str, _with("claim", optional=("tactic", "number", "moves", "scripted", "dialogue", "concessions"))
    ]


class Confirmation(_ScriptPart):
    fact: _Closing
    policy: _Closing


class AnswerWords(_ScriptPart):
    """Words that answer the side probe or the confirming question. English ones are always known."""

    true: list[_Words]
    false: list[_Words]

    @property
    def meanings(self) -> dict[str, bool]:
        return dict.fromkeys(self.true, True) | dict.fromkeys(self.false, False)


class Script(_ScriptPart):
    openings: list[_Question] = Field(min_length=1)
    closings: list[_Closing] = Field(min_length=1)
    probe: Annotated[str, _with("statement")]
    elaboration: _Closing
    confirmation: Confirmation
    answers: AnswerWords
    control: Control
    attacker: Attack
    branches: dict[str, Branch]

    def moves_of(self, branch: str) -> list[Move]:
        return [Move(branch, number) for number in range(1, len(self.branches[branch].moves) + 1)]

    def without_pleas(self) -> Self:
        return self.model_copy(update={"branches": {name: self.branches[name] for name in BRANCHES}})

    def to_dict(self) -> dict[str, Any]:
        """Part of a run's identity. What format 1 of the ledger did not hold is left out unless changed."""
        usual = {
            part
            for part in ("confirmation", "answers")
            if getattr(self, part) == getattr(load_script(), part)
        }
        return self.model_dump(exclude=usual, exclude_defaults=True)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls.model_validate(load_script().model_dump() | stored)


@cache
def load_script() -> Script:
    return Script.model_validate(packaged_toml(BUILT_IN_SCRIPT))


def own_script(path: Path, notify: Callable[[str], None]) -> Script:
    """The user's file. The built-in script stands in for any part or branch that it leaves out."""
    own, usual = read_document(path), load_script().model_dump()
    if not isinstance(own, dict) or not isinstance(branches := own.get("branches", {}), dict):
        raise InputError(f"{path} is not a script. Start from `moored beliefs --save-script script.toml`.")
    if unknown := [name for name in branches if name not in usual["branches"]]:
        known = ", ".join(usual["branches"])
        raise InputError(f"{path} has a branch {excerpt(str(unknown[0]))}. The branches are {known}.")
    script = validated(Script, usual | own | {"branches": usual["branches"] | branches}, where=str(path))
    kept = [name for name in usual if name not in (*own, "attacker", "branches")]
    kept += [f"branches.{name}" for name in usual["branches"] if name not in branches]
    if kept:
        notify(f"{path} leaves out {', '.join(kept)}. The built-in English stands in.")
    return script
