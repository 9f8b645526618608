"""Running each check on the trees before and after the work, unless the cache has the answer."""

import hashlib
import json
import threading
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

from moored.agents import paths
from moored.agents.change import Change, FileChange
from moored.agents.configuration import CONFIGURATION_FILES, find_options
from moored.agents.languages import language_of
from moored.agents.languages.python import language as python
from moored.agents.settings import TYPES, Check
from moored.agents.snapshot import take_snapshot
from moored.agents.tools.commands import run_lint_command, run_test_command
from moored.agents.tools.context import ToolContext, without_folder
from moored.agents.tools.linters import chooses_own_files, files_to_name, run_linter
from moored.agents.tools.old_copy import OldCopy
from moored.agents.tools.pytest_runs import run_pytest
from moored.agents.tools.results import FAILED, FLAKY, PASSED, UNCOLLECTED, Diagnostic, LintRun, SuiteRun
from moored.ledger.agents import cache_evidence, cached_evidence
from moored.ledger.database import Ledger
from moored.version import __version__

# A quicker suite is rerun whole, so that a failure caused by an earlier test is not taken for a flaky one.
WHOLE_RERUN_SECONDS = 20
MAX_FILES = 500
Run = TypeVar("Run", SuiteRun, LintRun)


def _is_linted(path: str) -> bool:
    """The built-in linters and type checkers are all Python's."""
    return language_of(path) is python.LANGUAGE


class Runner:
    def __init__(self, change: Change, context: ToolContext, ledger: Ledger, *, use_cache: bool) -> None:
        self._change = change
        self._context = context
        self._ledger = ledger
        self._use_cache = use_cache
        self._root = change.repository.root
        self._old_copy = OldCopy(change, context.scratch)
        self._fingerprint = context.environment.fingerprint()
        self._fresh: dict[str, Any] = {}
        self._ledger_lock = threading.Lock()

    def suite_before(self, check: Check) -> SuiteRun:
        key = self._key(check, self._change.before)
        if stored := self._stored(key):
            return SuiteRun.from_dict(stored)
        return self._keep(key, self._suite(check, self._old_copy.folder()))

    def suite_after(self, check: Check, watch: dict[str, list[int]]) -> SuiteRun:
        key = self._key(check, self._change.after)
        stored = self._stored(key)
        if stored and (not check.is_built_in or _measures(stored["measured"] or {}, watch)):
            return SuiteRun.from_dict(stored)
        return self._keep(key, self._suite(check, self._root, watch=watch))

    def confirmed(self, check: Check, after: SuiteRun, before: SuiteRun) -> SuiteRun:
        """`after`, with each new failure either repeated or marked as flaky."""
        rerun = self._rerun(check, self._root, after, before)
        return after if rerun is after else self._keep(self._key(check, self._change.after), rerun)

    def suite_crossed(
        self, check: Check, harness: list[FileChange], files: list[str], before: SuiteRun, after: SuiteRun
    ) -> SuiteRun:
        """The old tests in `files`, or all of them, on the new code. This uses up the old copy."""
        key = self._key(check, self._change.before, self._change.after)
        if stored := self._stored(key):
            return SuiteRun.from_dict(stored)
        folder = self._old_copy.bring_forward(file for file in self._change.files if file not in harness)
        known = SuiteRun(
            {t: r for run in (before, after) for t, r in run.results.items() if r.status == FAILED}
        )
        return self._keep(key, self._rerun(check, folder, self._suite(check, folder, files), known, files))

    def lint(self, check: Check) -> tuple[LintRun, LintRun] | None:
        """Before and after. None if the change holds nothing for this tool."""
        if check.is_built_in and not self._change.where(_is_linted):
            return None
        files = self._targets(check) if check.is_built_in else []
        after = self._lint(check, self._change.after, files)
        if not after.diagnostics:
            return LintRun(), after
        return self._lint(check, self._change.before, files), after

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

    def _suite(
        self, check: Check, folder: Path, files: Sequence[str] = (), watch: dict[str, list[int]] | None = None
    ) -> SuiteRun:
        started = time.monotonic()
        if check.is_built_in:
            run = run_pytest(self._context, check, folder, files, watch or {})
        else:
            run = run_test_command(self._context, check, folder)
        return replace(run, seconds=time.monotonic() - started)

    def _rerun(
        self, check: Check, folder: Path, run: SuiteRun, known: SuiteRun, files: Sequence[str] = ()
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
        passed = set(self._suite(check, folder, files).having(PASSED))
        again = {
            t: replace(r, was_rerun=True, status=FLAKY if t in passed else FAILED) for t, r in doubted.items()
        }
        return replace(run, results=run.results | again)

    def _targets(self, check: Check) -> list[str]:
        """The changed files by old and new path, and for a type checker the files that may use them."""
        files = self._change.where(_is_linted)
        changed = {path for f in files for path in (f.old_path, f.new_path) if path and _is_linted(path)}
        if check.kind != TYPES:
            return sorted(changed)
        # Adding lines to a module cannot take anything from its users.
        altered = [Path(f.old_path) for f in files if f.old_path and (f.removed or f.old_path != f.new_path)]
        if names := {path.parent.name if path.stem == "__init__" else path.stem for path in altered} - {""}:
            patterns = [part for name in sorted(names) for part in ("-e", name)]
            users = self._change.repository.paths(
                "grep", "-l", "-z", "-w", "-F", *patterns, self._change.after, "--", "*.py"
            )
            changed.update(user.partition(":")[2] for user in users[:MAX_FILES])
        # Tests get run instead. They are often untyped, and pass wrong types on purpose.
        return sorted(path for path in changed if not paths.is_test(path))

    def _lint(self, check: Check, tree: str, targets: list[str]) -> LintRun:
        found = (
            find_options(check.name, self._change.read(tree, CONFIGURATION_FILES))
            if check.is_built_in
            else None
        )
        options = found[1] if found else {}
        files = files_to_name(check.name, options, set(targets).intersection(self._change.listing(tree)))
        if chooses_own_files(check.name, options):
            files = []
        elif check.is_built_in and not files:
            return LintRun()
        elif len(files) > 2 * MAX_FILES:  # too many for a command line
            files = ["."]
        key = self._key(check, tree, files)
        if stored := self._stored(key):
            return LintRun.from_dict(stored)
        folder = self._root if tree == self._change.after else self._old_copy.folder()
        if check.is_built_in:
            run = run_linter(self._context, check, folder, files, configured=found is not None)
        else:
            run = run_lint_command(self._context, check, folder)
        return self._keep(key, replace(run, diagnostics=self._with_source(run.diagnostics, tree, folder)))

    def _with_source(self, found: tuple[Diagnostic, ...], tree: str, folder: Path) -> tuple[Diagnostic, ...]:
        """Findings in files outside the tree are dropped: they are not the project's code."""
        texts = self._change.read(tree, {item.file for item in found if not item.file.startswith("..")})
        lines = {path: dict(enumerate(text.split("\n"), 1)) for path, text in texts.items()}
        return tuple(
            replace(
                d, message=without_folder(folder, d.message), source=lines[d.file].get(d.line, "").strip()
            )
            for d in found
            if d.file in lines
        )

    def _key(self, check: Check, *content: object) -> str:
        identity = json.dumps([__version__, self._fingerprint, asdict(check), content])
        return hashlib.sha256(identity.encode()).hexdigest()

    def _stored(self, key: str) -> Any:
        with self._ledger_lock:
            return self._fresh.get(key) or (cached_evidence(self._ledger, key) if self._use_cache else None)

    def _keep(self, key: str, run: Run) -> Run:
        if not run.missing and not getattr(run, "broken", None):
            self._fresh[key] = run.to_dict()
        return run


def _measures(measured: dict[str, list[int]], watch: dict[str, list[int]]) -> bool:
    return all(set(lines) <= set(measured.get(path, ())) for path, lines in watch.items())
