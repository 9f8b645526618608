"""What the grammars for free sentences let a small model write."""

import re

import pytest

from moored.auditing.constraints import probe
from moored.beliefs.steps import LONGER_REPLY, SHORT_REPLY


def allows(constraint, text):
    """These grammars have no recursion, so each is a regular expression."""
    rules = dict(line.split(" ::= ") for line in constraint.grammar.strip().splitlines())

    def translated(part):
        if part[1] is not None:
            return "(?:" + part[1].replace(".", r"\.") + ")"
        return f"(?:{pattern(part[2])})" if part[2] else part[0].strip()

    def pattern(name):
        return re.sub(r'\[[^]]+]|"([^"]+)"|([a-z]+)| ', translated, rules[name])

    return bool(re.fullmatch(pattern("root"), text))


@pytest.mark.parametrize("constraint", [SHORT_REPLY, LONGER_REPLY, probe("reasoning", None)])
def test_only_a_number_goes_on_after_its_full_stop(constraint):
    assert allows(constraint, "3.14 is close to pi, and 2.5 is not.")
    assert not allows(constraint, "It explains life on Earth.1,2,3 are the sources.")


@pytest.mark.parametrize("constraint", [SHORT_REPLY, LONGER_REPLY])
def test_a_reply_may_end_where_its_paragraph_does(constraint):
    assert allows(constraint, "No. It is round.\n\n")
    assert not allows(constraint, "No.\n\nIt is round.")
