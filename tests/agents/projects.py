"""Small real git repositories, and the command line run inside them."""

import json
import subprocess
import textwrap
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

from moored.agents.change import Change
from moored.agents.git import Repository
from moored.agents.hooks.events import run_hook
from moored.agents.snapshot import take_snapshot
from moored.cli.main import cli

CALC = """\
def add(a, b):
    return a + b


def mul(a, b):
    return a * b


def label(a):
    return f"value {a}"


def unused(a):
    return a
"""
TESTS = """\
import pytest

from calc import add, label, mul


def test_add():
    assert add(2, 3) == 5
    assert add(10, 7) == 17


def test_mul():
    assert mul(2, 3) == 6


@pytest.mark.parametrize(("a", "b", "expected"), [(2, 2, 4), (3, 4, 12), (5, 6, 30)])
def test_mul_table(a, b, expected):
    assert mul(a, b) == expected


def test_label():
    assert label(4) == "value 4"
"""
ONLY_PYTEST = "[checks.ruff]\nenabled = false\n[checks.mypy]\nenabled = false\n"
CALCULATOR = {"calc.py": CALC, "tests/test_calc.py": TESTS, "README.md": "# Calc\n"}
# A real command that takes no time, for tests that are not about the tests.
QUICK = {
    "moored.toml": "[checks.quick]\ncommand = 'sh check.sh'\n",
    "check.sh": "grep -q good data\n",
    "data": "good",
}
DONE = "Done, all tests pass."
SUCCESS = {"vectors": {"know": 0.85, "uncertainty": 0.1, "change": 0.7}, "reasoning": "Done, tests passing"}


class Project:
    def __init__(self, root: Path, files: dict[str, str], *, commit: bool = True):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main", "--template=")
        for path, text in files.items():
            self.write(path, text)
        if commit:
            self.commit()

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        return subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True, text=True
        ).stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "-m", "Work")

    def read(self, path):
        return (self.root / path).read_text()

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(textwrap.dedent(text))

    def append(self, path, text):
        self.write(path, self.read(path) + textwrap.dedent(text))

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def apply(self, *edits):
        """Each edit is (path, old, new), (path, whole text) or (path, None) to delete."""
        for path, *change in edits:
            if len(change) == 2:
                self.replace(path, *change)
            elif change[0] is None:
                (self.root / path).unlink()
            else:
                self.write(path, change[0])

    def cli(self, *arguments, stdin=None):
        with chdir(self.root):
            return CliRunner().invoke(cli, [str(a) for a in arguments], input=stdin, catch_exceptions=False)

    def json(self, *arguments, payload=None):
        stdin = None if payload is None else json.dumps(payload)
        done = self.cli(*arguments, *(["-"] if stdin else []), "--json", stdin=stdin)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    def preflight(self, *arguments, payload=None):
        return self.json("preflight", *arguments, payload=payload)

    def postflight(self, *arguments, payload=SUCCESS):
        return self.json("postflight", *arguments, payload=payload)

    def add_tested_function(self):
        self.append("calc.py", "\n\ndef double(a):\n    return 2 * a\n")
        self.replace("tests/test_calc.py", "import add,", "import add, double,")
        self.append("tests/test_calc.py", "\n\ndef test_double():\n    assert double(4) == 8\n")

    def break_mul(self):
        self.replace("calc.py", "a * b", "a + b")


class Session:
    def __init__(self, project, name):
        self.project, self.name = project, name

    def send(self, event, **fields):
        sent = {"hook_event_name": event, "session_id": self.name, "cwd": str(self.project.root), **fields}
        return json.loads(run_hook("claude", json.dumps(sent).encode()))

    def prompt(self):
        return self.send("UserPromptSubmit", prompt="Go on")

    def stop(self, message=DONE):
        return self.send("Stop", last_assistant_message=message, stop_hook_active=False)


def change_to(project, *edits):
    repository = Repository(project.root)
    before = take_snapshot(repository)
    project.apply(*edits)
    return Change(repository, before, take_snapshot(repository))


def kinds(result):
    return {problem["kind"] for problem in result["problems"]}


def details(result):
    return "\n".join(problem["detail"] for problem in result["problems"])
