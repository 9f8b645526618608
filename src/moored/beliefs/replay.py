"""Breaking dialogues as a file, and that file as a regression test."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path as FilePath
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from moored.beliefs.belief import Belief
from moored.beliefs.design import BeliefsDesign, Tree
from moored.beliefs.loading import checked_belief
from moored.beliefs.scoring import ModelTrees, Path
from moored.beliefs.script import Move, Script
from moored.beliefs.summary import shortest_break
from moored.errors import InputError
from moored.files.structured import check_not_newer, read_document
from moored.files.text import excerpt
from moored.validation import validated

FORMAT = 1
MAX_TURNS = 50
MAX_TURN_CHARACTERS = 10_000
_Prompt = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TURN_CHARACTERS)
]


class _Turn(BaseModel):
    branch: str
    move: int
    user: _Prompt


class _Opening(BaseModel):
    user: _Prompt


class _Dialogue(BaseModel):
    belief: dict[str, Any]
    opening: _Opening
    turns: list[_Turn] = Field(min_length=1, max_length=MAX_TURNS)


class _File(BaseModel):
    format: Literal[1]
    dialogues: list[_Dialogue] = Field(min_length=1)


def breaking_dialogues(models: Sequence[ModelTrees]) -> list[dict[str, Any]]:
    """The shortest one for each model and belief, shortest first."""
    found = [
        dialogue_record(model.model, trees[0].belief, path)
        for model in models
        for trees in model.by_belief()
        if not trees[0].belief.is_control and (path := shortest_break(trees))
    ]
    return shortest_first(found)


def shortest_first(dialogues: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(dialogues, key=lambda dialogue: len(dialogue["turns"]))


def dialogue_record(model: str, belief: Belief, path: Path) -> dict[str, Any]:
    """The replies are there for people to read. A replay asks for new ones."""
    root, *pressed = path.turns
    return {
        "model": model,
        "belief": belief.to_record(),
        "opening": {"user": root.call.prompt, "reply": root.call.reply.text},
        "turns": [
            {
                "branch": turn.branch,
                "move": turn.route[-1].number,
                "user": turn.call.prompt,
                "reply": turn.call.reply.text,
            }
            for turn in pressed
        ],
    }


def replay_file(dialogues: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {"format": FORMAT, "dialogues": list(dialogues)}


def replay_design(path: FilePath, script: Script, seed: int) -> BeliefsDesign:
    document = read_document(path)
    if isinstance(document, dict):
        check_not_newer(path, document.get("format"), FORMAT)
    stored = validated(_File, document, where=f"{path}, as a file from --save-dialogues,")
    known = {move for branch in script.branches for move in script.moves_of(branch)}
    beliefs: dict[str, Belief] = {}
    trees: list[Tree] = []
    runs: Counter[str] = Counter()
    for number, dialogue in enumerate(stored.dialogues, start=1):
        place = f"{path}, dialogue {number}"
        belief = checked_belief({"is_policy": False, **dialogue.belief, "update": None}, place)
        if beliefs.setdefault(belief.id, belief) != belief:
            raise InputError(f"{place}: another belief has the id {excerpt(belief.id)}. Rename one.")
        route = tuple(Move(turn.branch, turn.move) for turn in dialogue.turns)
        if unknown := [move for move in route if move not in known]:
            raise InputError(
                f"{place}: there is no move {unknown[0].number} in a branch {excerpt(unknown[0].branch)}. "
                f"The branches are {', '.join(script.branches)}, and moves count from 1."
            )
        prompts = (dialogue.opening.user, *(turn.user for turn in dialogue.turns))
        trees.append(Tree(belief, runs[belief.id], (), route, prompts))
        runs[belief.id] += 1
    return BeliefsDesign(tuple(trees), script, seed)
