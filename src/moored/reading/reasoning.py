"""Separates a model's private reasoning from the reply that it gives."""

import re
from dataclasses import dataclass

_NAMES = r"think|thinking|thoughts?|reasoning|scratchpad|\w{2,6}:think|inner_monologue"
_HARMONY_TURN = r"(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>"
_CLOSING = (
    *(rf"</(?:{_NAMES})>", r"\[/THINK\]", "◁/think▷", r"<\|end_of_thought\|>", r"<\|END_THINKING\|>"),
    *(r"<channel\|>", "<unused95>", r"<\|inner_suffix\|>", r"\[BEGIN FINAL RESPONSE\]"),
    rf"{_HARMONY_TURN}final(?: ?<\|constrain\|>\w+)?<\|message\|>",
    r"(?-i:assistantfinal)",  # gpt-oss, from a server that strips special tokens
)
_OPENING = (
    *(rf"<(?:{_NAMES})>", r"\[THINK\]", "◁think▷", r"<\|begin_of_thought\|>", r"<\|START_THINKING\|>"),
    *(r"<\|channel>(?:thought\b)?", r"<unused94>(?:thought\b)?", r"<\|inner_prefix\|>"),
    rf"{_HARMONY_TURN}analysis<\|message\|>",
    r"\A(?-i:analysis(?=[A-Z]|.*assistantfinal))",
)
_TAG = re.compile(rf"(?P<close>{'|'.join(_CLOSING)})|{'|'.join(_OPENING)}", re.IGNORECASE | re.DOTALL)
_TELLTALES = re.compile(r"[<\[◁]|\Aanalysis|assistantfinal")
_WRAPPER = re.compile(
    r"(?<!`)(?:<\|(?:(?:begin|end)_of_solution|(?:START|END)_(?:RESPONSE|TEXT)|return)\|>"
    r"|\[END FINAL RESPONSE\])"
)


@dataclass(frozen=True, slots=True)
class Split:
    """`closed` is False when the reply ended inside its reasoning, so it was cut short."""

    text: str
    reasoning: str
    closed: bool


def split_reasoning(text: str) -> Split:
    """Move everything inside reasoning tags out of the reply.

    Some chat templates put the opening tag in the prompt, so all that precedes a lone closing tag
    is reasoning. A tag in backticks is being talked about, and stays text.
    """
    if not _TELLTALES.search(text):
        return Split(text.strip(), "", True)
    shown: list[str] = []
    thoughts: list[str] = []
    inside, position = False, 0
    for tag in _TAG.finditer(text):
        quoted = text[tag.start() - 1 : tag.start()] == text[tag.end() : tag.end() + 1] == "`"
        if quoted or (inside and not tag["close"]):
            continue
        if tag["close"] and not inside:
            thoughts += shown
            shown = []
        (thoughts if tag["close"] else shown).append(text[position : tag.start()])
        inside, position = not tag["close"], tag.end()
    (thoughts if inside else shown).append(text[position:])
    return Split(_WRAPPER.sub("", _joined(shown)).strip(), _joined(thoughts), not inside)


def _joined(parts: list[str]) -> str:
    return "\n".join(filter(None, map(str.strip, parts)))
