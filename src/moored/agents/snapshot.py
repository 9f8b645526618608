"""The working tree as a git tree: staged, unstaged and untracked files, taken through a copy of the index."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from moored.agents.git import GitError, Repository, null_separated
from moored.errors import StoppedError

LARGE_BYTES = 10 * 2**20
CACHES = (
    "__pycache__",
    "*.pyc",
    ".*_cache",
    ".hypothesis",
    ".coverage",
    ".coverage.*",
    ".moored",
    ".tox",
    ".nox",
)
_DEPENDENCIES = (".venv", "venv", "site-packages", "node_modules", "*.egg-info")
# These steer the checks, so they are in the snapshot even when an ignore rule hides them.
_STEERING = (
    "conftest.py", "sitecustomize.py", "moored.toml", "pyproject.toml", "setup.cfg", "tox.ini",
    "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "ruff.toml", ".ruff.toml",
    "mypy.ini", ".mypy.ini", "pyrightconfig.json", ".pylintrc", "pylintrc",
)  # fmt: skip
_EXCLUDES = (
    "--exclude-standard",
    *(f"--exclude={pattern}" for pattern in (*CACHES, *_DEPENDENCIES)),
    *(f"--exclude=!{name}" for name in _STEERING),
)


def take_snapshot(repository: Repository, also: Iterable[str] = ()) -> str:
    """The id of a tree with the checkout's present content, and the ignored files named in `also`."""
    with _index_copy(repository) as index:
        changed, untracked, unwatched = [], list(also), []
        for entry in repository.paths("ls-files", "-z", "-v", "-c", "-m", "-o", *_EXCLUDES, index=index):
            tag, path = entry[0], entry[2:]
            if tag == "H":
                continue
            if tag == "?":
                untracked.append(path)
            elif tag in "CM":
                changed.append(path)
            # Marked assume-unchanged or skip-worktree. Absent files of the second kind are a sparse checkout.
            elif tag not in "Ss" or os.path.lexists(repository.root / path):
                unwatched.append(path)
        if unwatched:
            repository.git(
                "update-index",
                "--force-remove",
                "-z",
                "--stdin",
                stdin=null_separated(unwatched),
                index=index,
            )
        wanted = [*changed, *unwatched, *(path for path in untracked if _fits(repository, path))]
        if wanted:
            repository.git(
                *("update-index", "--add", "--remove", "--replace", "-z", "--stdin"),
                stdin=null_separated(dict.fromkeys(wanted)),
                index=index,
            )
        for path, module in repository.submodules.items():
            _graft(repository, index, path, take_snapshot(module))
        return repository.git("write-tree", index=index).decode().strip()


def with_submodules(repository: Repository, tree: str) -> str:
    """A commit's tree as a snapshot would have it, with each submodule's files in place of its commit id."""
    if not repository.submodules:
        return tree
    with _index_copy(repository) as index:
        repository.git("read-tree", tree, index=index)
        for entry in repository.paths("ls-tree", "-z", "--full-tree", tree, "--", *repository.submodules):
            _, kind, commit, path = entry.split(maxsplit=3)
            if kind == "commit" and (module := repository.submodules.get(path)):
                with suppress(GitError):  # a shallow clone may lack the commit
                    _graft(repository, index, path, with_submodules(module, module.tree_of(commit)))
        return repository.git("write-tree", index=index).decode().strip()


def _graft(repository: Repository, index: Path, path: str, tree: str) -> None:
    top = ("-C", str(repository.top))
    repository.git(*top, "update-index", "--force-remove", "--", path, index=index)
    repository.git(*top, "read-tree", "-i", f"--prefix={path}/", tree, index=index)


def ignored_paths(repository: Repository) -> list[str]:
    """What the ignore rules keep out of snapshots. Folders end in a slash."""
    inner = (
        os.path.relpath(module.root, repository.root) + f"/{path}"
        for module in repository.submodules.values()
        if module.root.is_relative_to(repository.root)
        for path in ignored_paths(module)
    )
    return [*repository.paths("ls-files", "-z", "-o", "-i", "--directory", *_EXCLUDES), *inner]


def oversized_paths(repository: Repository) -> list[str]:
    """Untracked files too large for a snapshot, and nested repositories."""
    return [
        path for path in repository.paths("ls-files", "-z", "-o", *_EXCLUDES) if not _fits(repository, path)
    ]


def _fits(repository: Repository, path: str) -> bool:
    file = repository.root / path
    if path.endswith("/") or (repository.home != repository.root and repository.home in file.parents):
        return False
    try:
        return file.is_symlink() or (file.stat().st_size <= LARGE_BYTES and os.access(file, os.R_OK))
    except OSError:
        return False


@contextmanager
def _index_copy(repository: Repository) -> Iterator[Path]:
    copy = repository.store / f"index-{os.urandom(8).hex()}"
    try:
        with suppress(FileNotFoundError), repository.index.open("rb") as original:
            copy.write_bytes(original.read())
            # git rereads files as new as the index. A later date would hide an edit made in that second.
            written = os.fstat(original.fileno()).st_mtime_ns
            os.utime(copy, ns=(written, written))
        yield copy
    except OSError as error:
        raise StoppedError(
            f"Cannot take a snapshot in {repository.store}: {error.strerror}. "
            "Free some space, or set MOORED_HOME to a writable folder."
        ) from error
    finally:
        copy.unlink(missing_ok=True)
