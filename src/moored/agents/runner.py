"""Running each check on the trees before and after the work, unless the cache has the answer."""

import hashlib
import json
import posixpath
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from moored.agents import paths
from moored.agents.change import Change, FileChange
from moored.agents.languages import language_of
from moored.agents.languages.language import LintTool, SuiteScope, SuiteTool
from moored.agents.settings import Check
from moored.agents.snapshot import take_snapshot
from moored.agents.tools.commands import run_lint_command, run_test_command
from moored.agents.tools.context import ToolContext, without_folder
from moored.agents.tools.environment import Environment
from moored.agents.tools.old_copy import OldCopy
from moored.agents.tools.process import Processes
from moored.agents.tools.results import (
    FAILED,
    FLAKY,
    PASSED,
    UNCOLLECTED,
    Diagnostic,
    LintRun,
    SuiteRun,
    joined,
)
from moored.ledger.agents import cache_evidence, cached_evidence
from moored.ledger.database import Ledger
from moored.version import __version__

# A quicker suite is rerun whole, so that a failure caused by an earlier test is not taken for a flaky one.
WHOLE_RERUN_SECONDS = 20
# More would not fit on a command line.
MAX_FILES = 1000
Run = TypeVar("Run", SuiteRun, LintRun)


class Runner:
    """Its paths and test names start at the project's root, and those of a tool at its check's folder."""

    def __init__(
        self, change: Change, ledger: Ledger, scratch: Path, timeout: float, *, use_cache: bool
    ) -> None:
        self._change = change
        self._ledger = ledger
        self._scratch = scratch
        self._timeout = timeout
        self._use_cache = use_cache
        self._root = change.repository.root
        self._caches = ledger.home / "cache" / hashlib.sha256(bytes(self._root)).hexdigest()[:12]
        self._old_copy = OldCopy(change, scratch)
        self._environment = cache(lambda folder: Environment(change.repository, folder))
        self._fingerprint = cache(lambda folder: self._environment(folder).fingerprint())
        self._affected: dict[str, list[str]] = {}
        self._fresh: dict[str, Any] = {}
        self._ledger_lock = threading.Lock()
        self.processes = Processes()

    def runs_whole(self, check: Check) -> bool:
        return not self._affected.get(check.name)

    def suite_before(self, check: Check) -> SuiteRun:
        old = check.earlier or check
        return self._cached(old, [self._change.before], lambda: self._suite(old, self._old_copy.holding()))

    def suite_after(self, check: Check, watch: dict[str, list[int]]) -> SuiteRun:
        if isinstance(tool := check.tool, SuiteTool):
            changed = [_seen_from(check, path) for path in self._change.paths]
            self._affected[check.name] = tool.affected(self._context(check, self._root), changed)
        key = self._key(check, self._change.after)
        stored = self._stored(key)
        if stored and (not selects_tests(check) or _measures(stored["measured"] or {}, watch)):
            return SuiteRun.from_dict(stored)
        return self._keep(key, self._suite(check, self._root, SuiteScope(watch=watch)))

    def confirmed(self, check: Check, after: SuiteRun, before: SuiteRun) -> SuiteRun:
        """`after`, with each new failure either repeated or marked as flaky."""
        rerun = self._rerun(check, self._root, after, before)
        return after if rerun is after else self._keep(self._key(check, self._change.after), rerun)

    def suite_crossed(
        self, check: Check, harness: list[FileChange], files: list[str], before: SuiteRun, after: SuiteRun
    ) -> SuiteRun:
        """The old tests in `files`, or all of them, on the new code."""
        old, change = check.earlier or check, self._change
        failed = {t: r for run in (before, after) for t, r in run.results.items() if r.status == FAILED}

        def run() -> SuiteRun:
            code = [file for file in change.files if file not in harness]
            tree = self._old_copy.holding(code, _spliced(change, code=change.after, tests=change.before))
            return self._rerun(old, tree, self._suite(old, tree, SuiteScope(files)), SuiteRun(failed), files)

        return self._cached(old, ["old tests", change.before, change.after], run)

    def suite_backdated(self, check: Check, harness: list[FileChange], files: list[str]) -> SuiteRun:
        """The new tests in `files`, or all of them, on the old code."""
        change = self._change

        def run() -> SuiteRun:
            tree = self._old_copy.holding(harness, _spliced(change, code=change.before, tests=change.after))
            return self._suite(check, tree, SuiteScope(files))

        return self._cached(check, ["new tests", change.before, change.after], run)

    def suite_mutated(
        self, check: Check, texts: Mapping[str, str], scope: SuiteScope, seconds: float
    ) -> SuiteRun:
        """On a copy of the new code, with `texts` written over it."""
        return self._suite(check, self._old_copy.holding(self._change.files, texts), scope, seconds)

    def lint(self, check: Check) -> tuple[LintRun, LintRun] | None:
        """Before and after. None if the change holds nothing for this tool."""
        after = self._lint(check, self._change.after)
        if after is None or not after.diagnostics:
            return (LintRun(), after) if after else None
        return self._lint(check, self._change.before) or LintRun(), after

    def save(self) -> bool:
        """Cache the new evidence. False, with nothing cached, if code was edited while the tools ran."""
        if not self._fresh:
            return True
        repository = self._change.repository
        drift = Change(repository, self._change.after, take_snapshot(repository, self._change.unhidden))
        if drift.where(lambda path: paths.is_code(path) or paths.is_test_configuration(path)):
            return False
        cache_evidence(self._ledger, self._fresh)
        return True

    def _context(self, check: Check, tree: Path, seconds: float | None = None) -> ToolContext:
        environment = self._environment(check.folder)
        return ToolContext(
            environment, self.processes, self._scratch, self._caches, tree, seconds or self._timeout
        )

    def _suite(
        self, check: Check, tree: Path, scope: SuiteScope | None = None, seconds: float | None = None
    ) -> SuiteRun:
        context, started, scope = self._context(check, tree, seconds), time.monotonic(), scope or SuiteScope()
        if not context.folder.is_dir():  # the package is new
            return SuiteRun() if context.is_copy else SuiteRun(missing=f"there is no folder {check.folder}")
        if isinstance(tool := check.tool, SuiteTool):
            chosen = [_seen_from(check, path) for path in scope.only] if tool.selects_tests else []
            watch = {_seen_from(check, path): lines for path, lines in scope.watch.items()}
            only = chosen or self._affected.get(check.name, [])
            run = tool.run(context, check, replace(scope, only=only, watch=watch))
        else:
            run = run_test_command(context, check)
        return replace(run.within(check.folder), seconds=time.monotonic() - started)

    def _rerun(
        self, check: Check, tree: Path, run: SuiteRun, known: SuiteRun, files: Sequence[str] = ()
    ) -> SuiteRun:
        old_failures = set(known.having(FAILED))
        doubted = {
            test: result
            for test, result in run.results.items()
            if result.status == FAILED
            and not (test in old_failures or result.was_rerun or result.error == UNCOLLECTED)
        }
        if not doubted:
            return run
        if run.seconds > WHOLE_RERUN_SECONDS:
            files = sorted({result.file for result in doubted.values() if result.file})
        passed = set(self._suite(check, tree, SuiteScope(files)).having(PASSED))
        again = {
            t: replace(r, was_rerun=True, status=FLAKY if t in passed else FAILED) for t, r in doubted.items()
        }
        return replace(run, results=run.results | again)

    def _lint(self, check: Check, tree: str) -> LintRun | None:
        tool = check.tool
        files = tool.targets(self._change, check, tree) if isinstance(tool, LintTool) else []
        if files is None:
            return None
        key = self._key(check, tree, files)
        if stored := self._stored(key):
            return LintRun.from_dict(stored)
        context = self._context(check, self._root if tree == self._change.after else self._old_copy.holding())
        if not context.folder.is_dir():
            return None
        if isinstance(tool, LintTool):
            run = tool.run(context, check, files if len(files) <= MAX_FILES else ["."])
        else:
            run = run_lint_command(context, check)
        found = [
            replace(d, file=joined(check.folder, d.file), message=without_folder(context.tree, d.message))
            for d in run.diagnostics
        ]
        return self._keep(key, replace(run, diagnostics=self._with_source(found, tree)))

    def _with_source(self, found: list[Diagnostic], tree: str) -> tuple[Diagnostic, ...]:
        """Findings in files outside the tree are dropped: they are not the project's code."""
        texts = self._change.read(tree, {item.file for item in found if not item.file.startswith("..")})
        lines = {path: dict(enumerate(text.split("\n"), 1)) for path, text in texts.items()}
        return tuple(
            replace(d, source=lines[d.file].get(d.line, "").strip()) for d in found if d.file in lines
        )

    def _cached(self, check: Check, content: list[str], run: Callable[[], SuiteRun]) -> SuiteRun:
        key = self._key(check, *content)
        return SuiteRun.from_dict(stored) if (stored := self._stored(key)) else self._keep(key, run())

    def _key(self, check: Check, *content: object) -> str:
        run = [asdict(replace(check, earlier=None)), self._affected.get(check.name, []), content]
        return hashlib.sha256(
            json.dumps([__version__, self._fingerprint(check.folder), run]).encode()
        ).hexdigest()

    def _stored(self, key: str) -> Any:
        with self._ledger_lock:
            return self._fresh.get(key) or (cached_evidence(self._ledger, key) if self._use_cache else None)

    def _keep(self, key: str, run: Run) -> Run:
        if not run.missing and not getattr(run, "broken", None):
            self._fresh[key] = run.to_dict()
        return run


def selects_tests(check: Check) -> bool:
    return isinstance(tool := check.tool, SuiteTool) and tool.selects_tests


def _seen_from(check: Check, test: str) -> str:
    path, separator, name = test.partition("::")
    return posixpath.relpath(f"/{path}", f"/{check.folder}") + separator + name


def _spliced(change: Change, *, code: str, tests: str) -> dict[str, str]:
    """The edited files that hold their own tests, with the code of one tree and the tests of the other."""
    texts = {}
    for file in change.where(paths.is_source):
        if file.old_path == file.new_path and (split := language_of(file.path).split_inline_tests):
            first, second = (change.read(tree, [file.path]).get(file.path, "") for tree in (code, tests))
            texts[file.path] = split(first)[0] + split(second)[1]
    return texts


def _measures(measured: dict[str, list[int]], watch: dict[str, list[int]]) -> bool:
    return all(set(lines) <= set(measured.get(path, ())) for path, lines in watch.items())
