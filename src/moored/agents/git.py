"""Reading a git repository. Whatever moored writes goes to an object store of its own."""

import json
import os
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from moored.errors import InputError
from moored.project import ensure_home, project_root

# Set inside git's own hooks, where they would point our commands and the project's tests at the real index.
LOCATING_VARIABLES = frozenset(
    {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}
)
# Shortcuts that let git overlook an edit, and features that would write into `.git`.
_OVERRIDES = (
    "core.fsmonitor=false",
    "core.ignoreStat=false",
    "core.trustctime=true",
    "core.checkStat=default",
    "core.untrackedCache=false",
    "core.splitIndex=false",
    "core.sparseCheckout=false",
    "core.safecrlf=false",
    f"core.hooksPath={os.devnull}",
)


class GitError(InputError):
    pass


class Repository:
    """The checkout around a folder. Paths are relative to `root`, the project's folder within it."""

    def __init__(self, start: Path | None = None, home: Path | None = None) -> None:
        self.root = project_root(start)
        self._environment = {k: v for k, v in os.environ.items() if k not in LOCATING_VARIABLES}
        places = ("--show-toplevel", "--git-path", "index", "--git-common-dir")
        found = self._call("rev-parse", *places, "-q", "--verify", "HEAD")
        lines = os.fsdecode(found.stdout).splitlines()
        if len(lines) < 3 and (self.root / ".git").exists():
            raise GitError(
                f"git cannot read the repository in {self.root} ({_complaint(found)}). "
                "Run `git status` there, and put right what it reports."
            )
        if len(lines) < 3:
            raise GitError(
                f"{self.root} is not in a git repository that moored can read ({_complaint(found)}). "
                "Run this in your project's checkout, or create one with `git init`."
            )
        self.top = Path(lines[0]).resolve()
        self.index = self.root / lines[1]
        self.common = (self.root / lines[2]).resolve()
        self.head = lines[3] if len(lines) > 3 else None
        self.home = home or ensure_home(self.root)
        self.store = self.home / "snapshots"
        try:
            self.store.mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot create {self.store}: {error.strerror}. Set MOORED_HOME to a writable folder."
            ) from error
        self.submodules: dict[str, Repository] = {}
        for path in submodule_paths(self.top):
            with suppress(GitError):  # one that git cannot read stays a mere commit id
                self.submodules[path] = Repository(self.top / path, self.home)
        self.object_folders: list[Path] = [
            self.common / "objects",
            *(folder for module in self.submodules.values() for folder in module.object_folders),
        ]
        quoted = (json.dumps(str(folder), ensure_ascii=False) for folder in self.object_folders)
        self._environment |= {
            "GIT_OBJECT_DIRECTORY": str(self.store),
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": os.pathsep.join(quoted),
            "GIT_OPTIONAL_LOCKS": "0",
        }

    @property
    def main_root(self) -> Path:
        """The project's folder in the repository's first checkout. It differs from `root` in a worktree."""
        return (
            self.common.parent / self.root.relative_to(self.top) if self.common.name == ".git" else self.root
        )

    def git(
        self, *arguments: str, stdin: bytes = b"", index: Path | None = None, accept: tuple[int, ...] = (0,)
    ) -> bytes:
        done = self._call(*arguments, stdin=stdin, index=index)
        if done.returncode not in accept:
            raise GitError(
                f"git failed in {self.root}: {_complaint(done)}. Check the disk and the repository. "
                "If the snapshot was pruned, take a new one with `moored preflight --restart`."
            )
        return done.stdout

    def paths(self, *arguments: str, stdin: bytes = b"", index: Path | None = None) -> list[str]:
        """The output of a command that was given `-z`. Searches exit with 1 when they find nothing."""
        return os.fsdecode(self.git(*arguments, stdin=stdin, index=index, accept=(0, 1))).split("\0")[:-1]

    def head_tree(self) -> str:
        """HEAD's tree, or the empty tree before the first commit."""
        if self.head is None:
            return self.git("mktree").decode().strip()
        return self.tree_of(self.head)

    def tree_of(self, commit: str) -> str:
        return self.git("rev-parse", f"{commit}^{{tree}}").decode().strip()

    def messages_since(self, commit: str) -> str:
        return self.git("log", "--format=%B", "--no-show-signature", f"{commit}..HEAD").decode(
            errors="replace"
        )

    def converts_line_endings(self) -> bool:
        configured = self.git("config", "--get-regexp", r"^core\.(autocrlf|eol)$", accept=(0, 1))
        return bool(configured) or any(
            (folder / ".gitattributes").exists() for folder in (self.top, self.root)
        )

    def branch_point(self, ref: str) -> str:
        """The commit where HEAD left `ref`, so that later work on `ref` is not held against the branch."""
        for name in (ref, f"origin/{ref}"):
            found = self._call("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}")
            if found.returncode == 0:
                shared = self._call("merge-base", found.stdout.decode().strip(), "HEAD")
                if shared.returncode == 0:
                    return shared.stdout.decode().strip()
        raise InputError(
            f"--base {ref!r} is not a commit that shares history with HEAD. Check the name; "
            "in CI, fetch the whole history (`git fetch --unshallow`, or `fetch-depth: 0`)."
        )

    def files(self, tree: str) -> list[str]:
        return self.paths("ls-tree", "-r", "-z", "--name-only", tree)

    def read(self, tree: str, paths: Iterable[str]) -> dict[str, str]:
        """The text of those of `paths` that are files in `tree`."""
        wanted = [path for path in paths if "\n" not in path]
        if not wanted:
            return {}
        output = self.git(
            "cat-file", "--batch", stdin=os.fsencode("".join(f"{tree}:./{p}\n" for p in wanted))
        )
        texts, position = {}, 0
        for path in wanted:
            end = output.index(b"\n", position)
            *_, kind, size = output[position:end].split(b" ")
            position = end + 1
            if size.isdigit():
                if kind == b"blob":
                    texts[path] = output[position : position + int(size)].decode("utf-8-sig", "replace")
                position += int(size) + 1
        return texts

    def _call(
        self, *arguments: str, stdin: bytes = b"", index: Path | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        options = [part for override in _OVERRIDES for part in ("-c", override)]
        environment = self._environment | ({"GIT_INDEX_FILE": str(index)} if index else {})
        try:
            return subprocess.run(
                ["git", *options, *arguments],
                cwd=self.root,
                env=environment,
                input=stdin,
                capture_output=True,
            )
        except OSError as error:
            raise GitError(f"Cannot run git in {self.root}: {error.strerror}. Is git installed?") from error


def submodule_paths(top: Path) -> list[str]:
    """Those that are checked out."""
    try:
        declared = os.fsdecode((top / ".gitmodules").read_bytes())
    except OSError:
        return []
    found = re.findall(r'^\s*path\s*=\s*"?(.*?)"?\s*$', declared, re.M)
    return [
        path for path in found if top in (top / path).resolve().parents and (top / path / ".git").exists()
    ]


def null_separated(paths: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in paths))


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    lines = done.stderr.decode(errors="replace").strip().splitlines()
    return lines[0].removeprefix("fatal: ") if lines else f"exit code {done.returncode}"
