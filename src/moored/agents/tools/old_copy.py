"""The snapshot, checked out in a scratch folder with what the project needs in order to run."""

import os
import shutil
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from moored.agents.change import Change, FileChange
from moored.agents.git import null_separated
from moored.agents.snapshot import CACHES, LARGE_BYTES, ignored_paths, oversized_paths

# Build output holds the new code, and a build in the copy must not overwrite the user's.
_LEFT_OUT = (*CACHES, "build", "dist", "target", "out", ".next", ".gradle", "coverage", "htmlcov")
_CRLF = b"\r\n"


class OldCopy:
    """Made on first use, since cached evidence often makes it unnecessary."""

    def __init__(self, change: Change, scratch: Path) -> None:
        self._change = change
        self._repository = change.repository
        self._top = scratch / "before" / (self._repository.top.name or "project")
        self._folder = self._top / self._repository.root.relative_to(self._repository.top)
        self._lock = threading.Lock()
        self._forward: list[FileChange] = []
        self._overwritten: dict[Path, bytes] = {}

    def holding(self, new: Iterable[FileChange] = (), texts: Mapping[str, str] | None = None) -> Path:
        """The snapshot, but with the new version of the files in `new`, and with `texts` written over it."""
        with self._lock:
            if not self._top.exists():
                self._create()
            while self._overwritten:
                file, content = self._overwritten.popitem()
                file.write_bytes(content)
            wanted = list(new)
            back = [(f.new_path, f.old_path) for f in self._forward if f not in wanted]
            forward = [(f.old_path, f.new_path) for f in wanted if f not in self._forward]
            self._replace(back, self._change.before)
            self._replace(forward, self._change.after)
            self._forward = wanted
            for path, text in (texts or {}).items():
                # A link could lead into the checkout.
                if (file := self._folder / path).is_file() and file.resolve().is_relative_to(self._top):
                    self._overwritten[file] = file.read_bytes()
                    file.write_bytes(text.encode())
        return self._folder

    def _replace(self, moves: list[tuple[str | None, str | None]], tree: str) -> None:
        for gone, _ in moves:
            if gone and not (file := self._folder / gone).is_dir() and self._is_own(file):
                file.unlink(missing_ok=True)
        if written := [path for _, path in moves if path]:
            names = (str((self._folder / path).relative_to(self._top)) for path in written)
            self._check_out(tree, "-z", "--stdin", stdin=null_separated(names))
            self._match_line_endings(tree, written)

    def _is_own(self, file: Path) -> bool:
        return file.parent.resolve().is_relative_to(self._top)

    def _create(self) -> None:
        self._folder.mkdir(parents=True)
        self._imitate_repository()
        self._check_out(self._change.before, "--all")
        self._match_line_endings(self._change.before, self._change.listing(self._change.before))
        root = self._repository.root
        added = {file.new_path for file in self._change.files}
        for path in (*ignored_paths(self._repository), *oversized_paths(self._repository)):
            name = path.rstrip("/")
            is_left_out = any(fnmatch(Path(name).name, pattern) for pattern in _LEFT_OUT)
            if not is_left_out and name not in added and root / name != self._repository.home:
                self._lend(root / name, self._folder / name)
        # Tools take a file with the same size and second for unchanged, and share caches with the checkout.
        for file in self._change.files:
            if file.old_path and (copy := self._folder / file.old_path).is_file() and not copy.is_symlink():
                date = 10**9 + int(self._change.before[:7], 16)
                os.utime(copy, (date, date))

    def _check_out(self, tree: str, *arguments: str, stdin: bytes = b"") -> None:
        index, top = self._top / ".git/index", ("-C", str(self._repository.top))
        self._repository.git(*top, "read-tree", tree, index=index)
        self._repository.git(
            *top, "checkout-index", "--force", f"--prefix={self._top}/", *arguments, stdin=stdin, index=index
        )

    def _match_line_endings(self, tree: str, files: list[str]) -> None:
        """git may convert line endings as it writes, whatever the checkout's own files have."""
        if not self._repository.converts_line_endings():
            return
        change = self._change
        differing = {}
        for path in files:
            with suppress(OSError):
                copy, original = self._folder / path, self._repository.root / path
                if not copy.is_symlink() and copy.stat().st_size != original.stat().st_size:
                    differing[path] = (copy, copy.read_bytes(), _CRLF in original.read_bytes())
        stored = [change.read(name, differing) for name in (tree, change.after)]
        for path, (copy, content, has_crlf) in differing.items():
            if not any("\r\n" in texts.get(path, "") for texts in stored) and b"\0" not in content:
                copy.write_bytes(content.replace(_CRLF, b"\n").replace(b"\n", _CRLF if has_crlf else b"\n"))

    def _imitate_repository(self) -> None:
        """For tests and tools that ask git about the project. Nothing they do reaches the real one."""
        git = self._top / ".git"
        (git / "objects/info").mkdir(parents=True)
        (git / "refs").mkdir()
        stores = (*self._repository.object_folders, self._repository.store)
        (git / "objects/info/alternates").write_text("".join(f"{store}\n" for store in stores))
        (git / "HEAD").write_text(f"{self._repository.head or 'ref: refs/heads/main'}\n")

    def _lend(self, original: Path, copy: Path) -> None:
        if os.path.lexists(copy) or not copy.parent.is_dir() or not os.access(original, os.R_OK):
            return
        if original.name == "node_modules" and original.is_dir():
            self._link_packages(original, copy)
        elif original.is_file() and original.stat().st_size <= LARGE_BYTES:
            shutil.copy2(original, copy)
        else:
            copy.symlink_to(original)

    def _link_packages(self, original: Path, copy: Path) -> None:
        """A workspace's own packages are links into the checkout, and must lead into the copy instead."""
        copy.mkdir()
        for package in original.iterdir():
            target = package.resolve()
            if package.name.startswith("@") and not package.is_symlink():
                self._link_packages(package, copy / package.name)
            elif target.is_relative_to(self._repository.top) and "node_modules" not in target.parts:
                (copy / package.name).symlink_to(self._top / target.relative_to(self._repository.top))
            elif package.name not in (".cache", ".vite"):
                (copy / package.name).symlink_to(package)
