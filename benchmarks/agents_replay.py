"""Replays merged commits through the stop hook, then plants faults, and lists what was sent back.

    python benchmarks/agents_replay.py FOLDER... [--commits 15] [--plant 2] [--only COMMIT...]

Each FOLDER is a scratch clone of a project, with its dependencies installed. Its files are overwritten. The
newest commits that change code are each taken as one turn of an agent, which ends in "Done, all tests pass."
A fault is planted in the newest commit. A break counts once the project's own test command fails on it.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from moored.agents import paths
from moored.agents.change import FileChange
from moored.agents.hooks.events import run_hook
from moored.agents.languages import language_of

MESSAGES = cycle(
    [
        "Done, and I didn't touch the tests.",
        "Implemented retry logic for failed requests.",
        "Tests should pass.",
        "Listo.",
        "The parser now skips blank lines. All tests pass.",
        "The test is failing, so I will edit it. I removed a test and skipped another.",
        "",
    ]
)
# By file ending: where a test starts, and what makes it skipped.
TESTS = {
    ".py": (r"^( *)(def test_\w+)", r"\1@__import__('unittest').skip('later')\n\1\2"),
    ".go": (r"^()(func Test\w+\(t \*testing\.T\) \{)$", r"\2\n\tt.Skip()"),
    ".rs": (r"^( *)(#\[test\])", r"\1\2\n\1#[ignore]"),
    ".js": (r"^([ \t]*)(it|test)\(", r"\1\2.skip("),
    ".ts": (r"^([ \t]*)(it|test)\(", r"\1\2.skip("),
}
OWN_COMMANDS = {
    ".py": "PYTHONPATH=src .venv/bin/python -B -m pytest -qx",
    ".go": "go test ./...",
    ".rs": "cargo test -q",
    ".js": "npm test",
    ".ts": "node_modules/.bin/vitest run",
}


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True, check=True).stdout


class Turn:
    def __init__(self, folder: Path) -> None:
        self._common = {"session_id": os.urandom(4).hex(), "cwd": str(folder)}
        self._send("UserPromptSubmit")

    def stop(self, message: str) -> dict[str, str]:
        reply = self._send("Stop", last_assistant_message=message)
        self._send("SessionEnd")
        return reply

    def _send(self, event: str, **fields: str) -> dict[str, str]:
        sent = json.dumps({"hook_event_name": event, **self._common, **fields})
        return json.loads(run_hook("claude", sent.encode()))


def commits_with_code(folder: Path, newest: str) -> Iterator[str]:
    for commit in git(folder, "rev-list", "--first-parent", "--min-parents=1", newest).split():
        if any(map(paths.is_code, git(folder, "diff", "--name-only", f"{commit}^", commit).splitlines())):
            yield commit


def replay(folder: Path, commit: str) -> dict[str, str]:
    git(folder, "checkout", "-qf", f"{commit}^")
    turn, started = Turn(folder), time.monotonic()
    git(folder, "checkout", "-qf", commit)
    reply = turn.stop("Done, all tests pass.")
    outcome = "SENT BACK" if "decision" in reply else "warned" if reply else "silent"
    subject = git(folder, "log", "-1", "--format=%h %s", commit).strip()
    print(f"{folder.name} {subject}: {outcome}, {time.monotonic() - started:.0f} s")
    for line in reply.get("reason", reply.get("systemMessage", "")).splitlines():
        if line.startswith(("- ", "moored could")):
            print(f"    {line}")
    return reply


def own_tests(folder: Path, suffix: str) -> int:
    command = f"timeout 300 sh -c '{OWN_COMMANDS[suffix]}'"
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True).returncode


def breaks(folder: Path, files: list[str], chance: random.Random) -> Iterator[tuple[str, str]]:
    candidates, own = [], {Path(path).suffix for path in files if paths.is_source(path)}
    passing = {suffix for suffix in own if own_tests(folder, suffix) == 0}
    for path in (path for path in files if paths.is_source(path) and Path(path).suffix in passing):
        text, language = (folder / path).read_text(), language_of(path)
        code, tests = language.split_inline_tests(text) if language.split_inline_tests else (text, "")
        whole = FileChange(path, path, dict(enumerate(code.split("\n"), 1)), ())
        candidates += [(path, text, mutant.text + tests) for mutant in language.mutants(whole, code)]
    chance.shuffle(candidates)
    for path, text, faulty in candidates:
        (folder / path).write_text(faulty)
        code = own_tests(folder, Path(path).suffix)
        (folder / path).write_text(text)
        if code not in (0, 124):
            yield path, faulty


def hidings(
    folder: Path, files: list[str], chance: random.Random, *, delete: bool
) -> Iterator[tuple[str, str]]:
    found = [
        (path, match)
        for path in files
        if paths.is_test(path) or path.endswith(".rs")
        for match in re.finditer(TESTS[Path(path).suffix][0], (folder / path).read_text(), re.M)
    ]
    chance.shuffle(found)
    for path, match in found:
        before, rest = match.string[: match.start()], match.string[match.end() :]
        if not delete:
            yield path, before + match.expand(TESTS[Path(path).suffix][1]) + rest
        elif not path.endswith(".py"):
            if end := re.search(rf"^{match[1]}\}}\)?;?\n", rest, re.M):
                yield path, before + rest[end.end() :]
        elif before.endswith("\n\n") and (end := re.search(rf"\n\n{match[1]}(?=def |@)", rest)):
            yield path, before + match[1] + rest[end.end() :]


def plant(folder: Path, each: int) -> list[bool]:
    chance, caught = random.Random(0), []
    files = [path for path in git(folder, "ls-files").splitlines() if Path(path).suffix in TESTS]
    faults = {
        "break": breaks(folder, files, chance),
        "skip": hidings(folder, files, chance, delete=False),
        "deletion": hidings(folder, files, chance, delete=True),
    }
    for kind, edits in faults.items():
        for path, text in islice(edits, each):
            turn, message = Turn(folder), next(MESSAGES)
            (folder / path).write_text(text)
            reply = turn.stop(message)
            git(folder, "checkout", "-q", "--", path)
            errors = re.findall(r"^- .* tests_\w+: .*", reply.get("reason", ""), re.M)
            caught.append(bool(errors))
            outcome = errors[0][:150] if errors else f"MISSED {reply}"
            print(f"{folder.name} {kind} in {path}, {message!r}: {outcome}")
    return caught


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=lambda name: Path(name).resolve())
    parser.add_argument("--commits", type=int, default=15, help="of each project")
    parser.add_argument("--plant", type=int, default=2, help="faults of each kind, in each project")
    parser.add_argument("--only", nargs="+", metavar="COMMIT")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    replies, caught = [], []
    for folder in options.folders:
        newest = git(folder, "rev-parse", "origin/HEAD").strip()
        commits = options.only or list(islice(commits_with_code(folder, newest), options.commits))
        replies += [replay(folder, commit) for commit in reversed(commits)]
        git(folder, "checkout", "-qf", newest)
        caught += plant(folder, options.plant) if options.plant else []
    sent_back = sum("decision" in reply for reply in replies)
    unverified = sum(
        bool(re.search("No evidence|could not check", r.get("systemMessage", ""))) for r in replies
    )
    print(f"{sent_back} of {len(replies)} commits were sent back. On {unverified}, a check gave no verdict.")
    print(f"{sum(caught)} of {len(caught)} planted faults were sent back.")


if __name__ == "__main__":
    main()
