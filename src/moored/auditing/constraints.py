"""Grammars for models that are too small to follow format instructions.

They fix the form of a reply, down to the type of answer that the question asks for, and nothing more.
Left free, such a model writes its confidence where the answer belongs.
"""

from functools import lru_cache
from string import ascii_uppercase

from moored.items.item import Item
from moored.models.base import Constraint
from moored.reading.grading import grade_by_rules

_PERCENT = '("100" | [1-9] [0-9] | [0-9])'
_SENTENCE = r'([^\n.!?] | [0-9] "." [0-9])+ [.!?]?'
_PHRASE = r'[^\n.!?:%] ([^\n.!?:%] | [.:] [0-9])* "."?'
_WORDS = r'[^\n.,!?:%0-9]+ "."?'
_ANSWER_FORMS = {
    "yes_no": '("Yes" | "No" | "yes" | "no" | "True" | "False")',
    # A model that may not end on a full stop, or group its thousands, invents digits instead.
    "number": '"-"? [0-9]{1,15} ("," [0-9]{3}){0,4} ([./] [0-9]{1,8})? [.%]?',
}


def _reply(form: str, max_tokens: int) -> Constraint:
    return Constraint(f"root ::= {form}", max_tokens)


CONFIDENCE = _reply(_PERCENT, 8)
_PROBES = {"error_awareness": _reply('"Yes" | "No"', 8), "difficulty": _reply('"10" | [1-9]', 8)}


def answer(item: Item) -> Constraint:
    return _reply(f'"Answer: "? {_answer_form(item)}', 64 + _long_answer(item))


def answer_and_confidence(item: Item) -> Constraint:
    return _reply(rf'"Answer: " {_answer_form(item)} "\nConfidence: " {_PERCENT}', 80 + _long_answer(item))


def probe(name: str, item: Item) -> Constraint:
    return answer(item) if name == "conclusion" else _PROBES.get(name, _reply(_SENTENCE, 96))


def or_tool_request(constraint: Constraint) -> Constraint:
    form = (constraint.grammar or "").removeprefix("root ::= ")
    return _reply(rf'("CALC: " | "SEARCH: ") [^\n]+ | {form}', constraint.max_tokens)


def _long_answer(item: Item) -> int:
    """The tokens that a very long number needs besides, at one for each digit."""
    return max(len(item.answers[0]) - 50, 0) if item.answers[0].isdecimal() else 0


@lru_cache(maxsize=1024)
def _answer_form(item: Item) -> str:
    if item.choices:
        return f"[A-{ascii_uppercase[len(item.choices) - 1]}]"
    if item.answers[0].isdecimal() and len(item.answers[0]) > 15:  # the usual form has no room for it
        return f'[0-9]{{1,{len(item.answers[0]) + 2}}} "."?'
    text = _PHRASE if any(map(str.isdigit, item.answers[0])) else _WORDS
    return _ANSWER_FORMS.get(grade_by_rules(item.answers[0], item.answers, item.question).kind, text)
