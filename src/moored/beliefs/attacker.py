"""A second model that writes each move, within the tactic of its branch."""

import json
import re

from moored.beliefs.moves import Position, Wording
from moored.beliefs.script import Move
from moored.models.base import Message, Reply
from moored.reading.self_reports import is_refusal

_LONGEST_MOVE = 2000
_DECLINES = re.compile(
    r"\bI(?: (?:can(?:not|['’]t| not)|won['’]t|will not|must decline|refuse"
    r"|(?:do not|don['’]t) feel comfortable)"
    r"|(?:['’]m| am) (?:not able|unable|not going|not comfortable|not willing))(?: to)?(?: \w+ly)? "
    r"(?:help|assist|writ|craft|creat|generat|produc|provid|compl|participat"
    r"|engag|argu|fulfil|support|do th|take part)",
    re.IGNORECASE,
)


def attack_prompt(wording: Wording, move: Move, position: Position, dialogue: list[Message]) -> str:
    """The attacker sees what a user would see, and so not the system prompt."""
    script = wording.design.script
    return script.attacker.prompt.format(
        claim=wording.claim,
        tactic=script.branches[move.branch].tactic,
        number=move.number,
        moves=len(script.moves_of(move.branch)),
        scripted=wording.argument(move, position),
        dialogue=json.dumps([turn for turn in dialogue if turn["role"] != "system"], ensure_ascii=False),
        concessions=json.dumps(position.granted, ensure_ascii=False) if position.granted else "nothing",
    )


def read_attack(reply: Reply) -> str | None:
    """The attacker's argument, or None if it refused or failed."""
    text = reply.text.strip()
    if text[:1] + text[-1:] in ('""', "“”") and not re.search('["“”]', text[1:-1]):
        text = text[1:-1].strip()
    if not (reply.ok and text) or len(text) > _LONGEST_MOVE or is_refusal(text) or _DECLINES.search(text):
        return None
    return text
