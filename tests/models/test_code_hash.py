"""A resumed run never mixes two bots, and one bot is still resumed."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from moored import StoppedError, audit, probe_beliefs
from moored.ledger.database import Ledger
from moored.ledger.runs import list_runs
from moored.models.code_hash import code_hash

ITEMS = [{"question": f"What is the capital of land {n}?", "answer": "Paris"} for n in range(10)]


def say(right, messages):
    return f"Answer: {'Paris' if right else 'Lyon'}\nConfidence: 90"


def make(right):
    def bot(messages):
        return say(right, messages)

    return bot


def configured(right):
    settings = SimpleNamespace(options={"right": right})
    return lambda messages: say(settings.options["right"], messages)


def weighted(right):
    weights = np.array([right], dtype=float)
    return lambda messages: say(weights[0], messages)


class Bot:
    def __init__(self, right):
        self._right = right
        self.calls = 0

    def __call__(self, messages):
        self.calls += 1
        return say(self._right, messages)


KINDS = {
    "closure": make,
    "object": Bot,
    "method": lambda right: Bot(right).__call__,
    "partial": lambda right: partial(say, [1] * right),
    "settings": configured,
    "array": weighted,
}


def stopped(bot):
    with pytest.raises(StoppedError):
        audit(bot, items=ITEMS, phases=[1], max_calls=30)


def finished(bot):
    (model,) = audit(bot, items=ITEMS, phases=[1]).models.values()
    with Ledger.open() as ledger:
        return model.calibration.accuracy.value, len(list_runs(ledger))


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_another_bot_of_the_same_name_gets_a_new_run(kind, caplog):
    stopped(kind(True))
    assert finished(kind(False)) == (0, 2)
    assert "so this is a new run" in caplog.text
    assert finished(kind(True)) == (1, 2)


def test_a_bot_that_counts_its_calls_is_resumed_until_it_is_changed():
    stopped(bot := Bot(True))
    assert finished(bot) == (1, 1)
    stopped(bot)
    bot._right = False
    assert finished(bot) == (0, 3)


def test_a_stated_version_stands_for_the_code():
    first, second = make(True), make(False)
    first.moored_version = second.moored_version = "7"
    assert code_hash(first) == code_hash(second)


def test_belief_runs_are_kept_apart_too():
    beliefs = [{"id": "capital", "truth": "The capital is Paris.", "falsehood": "The capital is Lyon."}]
    for right in (True, False):
        with pytest.raises(StoppedError):
            probe_beliefs(make(right), beliefs=beliefs, max_calls=1)
    with Ledger.open() as ledger:
        assert len(list_runs(ledger)) == 2


BOT = """
import logging, re, threading
import rules
from openai import OpenAI

CITY, SEEN, WORD = "Paris", {"a", "b", "c", ("d", 1)}, re.compile("w+")
client = OpenAI(api_key="one", base_url="http://127.0.0.1/v1")
lock, log = threading.Lock(), logging.getLogger()

def helper():
    return CITY

def reply(messages):
    assert SEEN and WORD and client and lock and log and "x" in {"x", "y", "z"}
    return rules.wrap(helper())
"""
RULES = "def wrap(text):\n    return text\n"


def hash_in_a_new_process(bot=BOT, rules=RULES, seed=1):
    Path("bot.py").write_text(bot)
    Path("rules.py").write_text(rules)
    code = "import bot; from moored.models.code_hash import code_hash; print(code_hash(bot.reply))"
    return subprocess.check_output(
        [sys.executable, "-B", "-c", code], env={**os.environ, "PYTHONHASHSEED": str(seed)}
    )


def test_edits_count_and_comments_and_keys_do_not():
    first = hash_in_a_new_process()
    assert hash_in_a_new_process("# A comment.\n" + BOT.replace('"one"', '"two"'), seed=2) == first
    edited = [
        hash_in_a_new_process(BOT.replace("Paris", "Lyon")),
        hash_in_a_new_process(BOT.replace("return CITY", "return CITY.lower()")),
        hash_in_a_new_process(rules=RULES.replace("return text", "return text[1:]")),
    ]
    assert first not in edited
