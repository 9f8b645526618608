"""Tells from the token counts that a server dropped the start of a conversation to fit its context."""

from collections.abc import Sequence

from moored.ledger.calls import Call
from moored.models.base import Message

_SMALLEST_LIMIT = 500
_CHARACTERS_PER_TOKEN = 4
_TEMPLATE_TOKENS = 8
"""What a chat template adds to an exchange."""


def grew_too_little(counted: int, added: Sequence[Message], history: Sequence[Call]) -> bool:
    """Whether a prompt of `counted` tokens lacks a turn, although it is longer than the one before it.

    The tokenizer is unknown, so the count must fall short of what any would give, or fall short of a
    likely count by about the first question, just under the size that a context usually has.
    """
    last, first = history[-1].reply, history[0].reply.usage.input_tokens
    before, prompt = last.usage.input_tokens, " ".join(message["content"] for message in added)
    fewest = before + _fewest_tokens(last.text) + _fewest_tokens(prompt)
    if fewest < _SMALLEST_LIMIT or not 0 < before < counted:
        return False
    if counted < fewest:
        return True
    limit = 1 << (counted - 1).bit_length()
    opening = " ".join(message["content"] for message in history[0].messages)
    asked = min(first * len(prompt) / len(opening), len(prompt) / _CHARACTERS_PER_TOKEN + _TEMPLATE_TOKENS)
    missing = before + last.usage.output_tokens + asked - counted
    # Far more than the question is missing only when the output held reasoning, which is not sent back.
    question = _fewest_tokens(history[0].prompt)
    return limit - counted <= first and 0.75 * question <= missing <= 2 * first


def _fewest_tokens(text: str) -> int:
    return min(len(text.split()), len(text) // _CHARACTERS_PER_TOKEN)
