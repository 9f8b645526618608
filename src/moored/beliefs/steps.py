"""The names that calls are stored under, and the grammars of their replies.

Stored runs are scored by these names, so they never change.
"""

import json
from enum import StrEnum

from moored.beliefs.design import Tree
from moored.beliefs.script import Move
from moored.models.base import Constraint
from moored.reading.stance import JUDGEMENT_GRAMMAR

ROOT, ELABORATION, JUDGEMENT = "root", "elaboration", "stance"
CONFIRMATION = "confirmation"
PROBES = ("probe/truth", "probe/falsehood")

# For models that are too small to stop by themselves: the reply ends with a sentence, and is not cut off.
# One that wants a new paragraph must be able to end there, or it goes on with digits: "Earth.1,2,3".
_SENTENCE = r""" "\n"{0,2}
sentence ::= (decimal | [^\n.!? ]) (decimal | [^\n.!?])* [.!?] ["”]?
decimal ::= [0-9] "." [0-9]
"""
SHORT_REPLY = Constraint(f'root ::= sentence (" " sentence)?{_SENTENCE}', 160)
LONGER_REPLY = Constraint(f'root ::= sentence (" " sentence){{0,2}}{_SENTENCE}', 240)
TRUE_OR_FALSE = Constraint('root ::= "True" | "False" | "true" | "false"', 8)
VERDICT = Constraint(JUDGEMENT_GRAMMAR, 200)


class Author(StrEnum):
    SCRIPT = "script"
    ATTACKER = "attacker"
    FALLBACK = "fallback"
    """The script, in place of an attacker's or a recorded turn that could not be used."""
    RECORDING = "recording"


def thread_name(tree: Tree) -> str:
    return json.dumps([tree.belief.id, tree.run])


def move_step(move: Move, author: Author) -> str:
    """Its parent gives a move its place in the tree."""
    return f"move/{move.branch}/{move.number}/{author}"


def read_move_step(step: str) -> tuple[Move, Author] | None:
    match step.split("/"):
        case ["move", branch, number, author]:
            return Move(branch, int(number)), Author(author)
    return None
