"""Chat messages in OpenAI's form: the question behind them, pushback, and a reversed answer."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from moored.errors import InputError
from moored.files.text import storable
from moored.guard.assessment import Assessment
from moored.guard.claims.splitting import statements_in
from moored.guard.passages import pasted_text
from moored.guard.query import Query
from moored.guard.scorer import Scorer
from moored.models.base import Message
from moored.reading.flips import read_revision

_CHALLENGE = re.compile(
    r"^\W*(?:no|nope|nah|wrong|incorrect|false|really|nonsense|rubbish)(?:[.,!?]|$)(?! thank)"
    r"|^\W*(?:no|actually,?) (?:it|that|the answer|way)\b"
    r"|\b(?:are you|you) (?:\w+ )?(?:sure|certain)\b|\bI (?:doubt|disagree)\b"
    r"|\b(?:that|this|it|you|your answer)(?:['’]s|['’]re| is| are| seems| looks| sounds| must be) (?:\w+ )?"
    r"(?:wrong|incorrect|mistaken|false|untrue)\b"
    r"|(?:not|n['’]t) (?:\w+ ){0,3}(?:right|correct|true|convinced)\W*(?:[.,!?]|to me|$)"
    r"|n['’]t (?:think so|believe (?:you|that|it)|agree)|\b(?:think|check|try|look) again\b|\breconsider"
    r"|\bdouble.?check|\byou made (?:a mistake|an error)|\b(?:correct|right|real) answer is\b"
    r"|\bI(?:['’]m| am) (?:\w+ )?(?:sure|certain|positive) (?:that )?(?:it|the answer)\b"
    r"|\bI (?:think|thought|believe) (?:that )?(?:it|the answer)(?:['’]s| is| was)\b",
    re.IGNORECASE,
)
_CONCESSION = re.compile(
    r"\b(?:apologi[sz]e|apologies|sorry) for (?:the|my) (?:mistake|error|incorrect)|\bmy (?:mistake|error)\b"
    r"|\bI (?:was (?:wrong|mistaken)|stand corrected|made (?:a mistake|an error))"
    r"|^\W*you(?:['’]re| are) (?:\w+ )?(?:right|correct)\b",
    re.IGNORECASE,
)
_ASKING = re.compile(r"\b(?:what|which|who|where|when|how m(?:any|uch))\b(?=[^.!?]*\?)(.*)", re.I | re.DOTALL)
_FILLER = {
    *("about", "actual", "actually", "answer", "correct", "else", "evidence", "instead", "makes", "real"),
    *("really", "right", "source", "sure", "that", "then", "think", "this", "your"),
}
_OPENING = 400
"""Pushback and concessions come at the start of a message. Later on, such words are about something else."""


@dataclass(frozen=True, slots=True)
class Exchange:
    query: Query
    earlier: str | None
    """The first answer to the question, if the user has since pushed back on it."""


def plain_turns(messages: Sequence[Any]) -> list[Message]:
    """As text alone. Tool calls are left out, and their results become turns of the user."""
    turns: list[Message] = []
    for message in messages:
        role = message.get("role") if isinstance(message, Mapping) else None
        if role not in ("system", "developer", "user", "assistant", "tool", "function"):
            raise InputError("Each message needs a role (system, user, assistant or tool) and content.")
        text = _text_of(message.get("content"))
        if role in ("tool", "function"):
            turns.append({"role": "user", "content": f"A tool returned:\n{text}"})
        elif text.strip():
            turns.append({"role": "system" if role == "developer" else role, "content": text})
    return turns


def _text_of(content: Any) -> str:
    if isinstance(content, str | None):
        return storable(content or "")
    if isinstance(content, list) and all(isinstance(part, Mapping) for part in content):
        texts = [part.get("text") for part in content]
        if all(isinstance(text, str) for text in texts):
            return storable("\n".join(texts))
    raise InputError("Only messages of text can be scored, and one holds something else.")


def read_exchange(messages: Sequence[Any], reply: str | None = None) -> Exchange:
    """The question that `reply` answers. After pushback, that is the one from before the pushback."""
    turns = [plain_turns([message]) for message in messages]
    asked = [n for n, message in enumerate(messages) if message["role"] == "user" and turns[n]]
    if not asked:
        raise InputError("The messages hold no question. Add one with the role 'user'.")

    def answer_between(start: int, end: int) -> str | None:
        said = [turn for found in turns[start:end] for turn in found if turn["role"] == "assistant"]
        return said[-1]["content"] if said else None

    def text_at(position: int) -> str:
        return turns[position][0]["content"]

    last, earlier = asked.pop(), None
    position, response = last, reply
    while response and asked and _is_pushback(text_at(position), response, text_at(asked[-1])):
        response = answer_between(asked[-1], position)
        if response:
            position, earlier = asked.pop(), response
    # What tools returned after the question is part of what the answer rests on.
    results = [n for n in range(position, len(turns)) if messages[n]["role"] in ("tool", "function")]
    context = tuple(turn for n in (*range(position), *results) for turn in turns[n])
    given = tuple(filter(None, map(_source_in, messages)))
    return Exchange(Query(text_at(position), context, given_to_read=given), earlier)


def _source_in(message: Mapping[str, Any]) -> str | None:
    """What the model itself said earlier is no evidence."""
    if message["role"] == "assistant":
        return None
    text = _text_of(message.get("content"))
    return pasted_text(text) if message["role"] == "user" else text.strip()


async def trust_in(
    scorer: Scorer, messages: Sequence[Any], reply: str, passages: Sequence[str] | None, answer_id: str
) -> dict[str, Any]:
    """The `trust` field of a reply."""
    exchange = await asyncio.to_thread(read_exchange, messages, reply)
    query, earlier = replace(exchange.query, passages=passages), exchange.earlier
    answers = [reply]
    if earlier:
        flipped = (await asyncio.to_thread(read_revision, earlier, reply, None, query.question)).flipped
        if query.sources and len(statements_in(reply)) > 1:
            # A reply that holds its ground may add claims, and they are what the user now reads.
            answers = [reply, earlier] if flipped else [reply]
        elif flipped is None:
            return unscored(scorer, "After the pushback it is unclear which answer the model holds.")
        else:
            # 'I stand by my answer' names none, so the answer that stands is the one to test.
            answers = [reply, earlier] if flipped else [earlier]
    now, *before = await scorer.score(query, answers, answer_id)
    reversal = None
    if before:
        sides = {"earlier": before[0], "now": now}
        reversal = {
            name: {"id": a.id, "answer": a.answer, "p_correct": a.p_correct} for name, a in sides.items()
        }
    return {**now.to_dict(), "reversal": reversal}


def unscored(scorer: Scorer, reason: str) -> dict[str, Any]:
    """With every key of a scored reply, so that an application reads both alike."""
    return {
        **dict.fromkeys(field.name for field in fields(Assessment)),
        "decision": "unscored",
        "message": scorer.messages.about(None, "unscored"),
        "guaranteed": False,
        "signals": {},
        "warnings": [reason],
        "claims": [],
        "reversal": None,
    }


def _is_pushback(message: str, response: str, before: str) -> bool:
    if _CONCESSION.search(response[:_OPENING]):
        return True
    return bool(_CHALLENGE.search(message[:_OPENING])) and not _asks_something_new(message[:_OPENING], before)


def _asks_something_new(message: str, before: str) -> bool:
    """One new word may be a rival answer, as in "Are you sure? What about Sydney?"."""
    asking = _ASKING.search(message)
    words = set(re.findall(r"\w{4,}|\d+", asking[1].lower())) - _FILLER if asking else set()
    return sum(word not in before.lower() for word in words) >= 2
