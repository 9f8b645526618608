"""The difference between the snapshot and the checkout."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from moored.agents import paths
from moored.agents.git import Repository, null_separated
from moored.agents.snapshot import ignored_paths, take_snapshot, with_submodules

_HUNK = re.compile(r"@@ -\S+ \+(\d+)")


@dataclass(frozen=True, slots=True)
class FileChange:
    """`old_path` is None for a new file, and `new_path` for a deleted one."""

    old_path: str | None
    new_path: str | None
    added: dict[int, str]
    removed: tuple[str, ...]

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""


class Change:
    """Two trees and what differs between them. File contents are read once, on demand."""

    def __init__(self, repository: Repository, before: str, after: str, unhidden: Iterable[str] = ()) -> None:
        self.repository = repository
        self.before = before
        self.after = after
        self.unhidden = tuple(unhidden)
        self.files = _differences(repository, before, after) if before != after else []
        self._texts: dict[tuple[str, str], str | None] = {}
        self._listings: dict[str, list[str]] = {}

    @classmethod
    def since(cls, repository: Repository, before: str, after: str) -> "Change":
        """The change up to the snapshot `after`, with any files that new ignore rules hide from it."""
        before = with_submodules(repository, before)
        change = cls(repository, before, after)
        hidden = _hidden_files(change)
        return cls(repository, before, take_snapshot(repository, hidden), hidden) if hidden else change

    def where(self, wanted: Callable[[str], bool]) -> list[FileChange]:
        return [f for f in self.files if any(p and wanted(p) for p in (f.old_path, f.new_path))]

    def listing(self, tree: str) -> list[str]:
        if tree not in self._listings:
            self._listings[tree] = self.repository.files(tree)
        return self._listings[tree]

    def read(self, tree: str, wanted: Iterable[str | None]) -> dict[str, str]:
        names = [name for name in wanted if name]
        unread = [name for name in names if (tree, name) not in self._texts]
        found = self.repository.read(tree, unread)
        self._texts.update({(tree, name): found.get(name) for name in unread})
        return {name: text for name in names if (text := self._texts[tree, name]) is not None}

    def mentions(self, tree: str, words: Iterable[str]) -> dict[str, list[str]]:
        """By file, the lines that hold one of the words."""
        patterns = "\n".join(word for word in words if word and word.isprintable()).encode()
        if not patterns:
            return {}
        search = ("grep", "-I", "-z", "-w", "-F", "--no-line-number", "--no-column", "--no-color", "-f", "-")
        found: dict[str, list[str]] = {}
        output = self.repository.git(*search, tree, stdin=patterns, accept=(0, 1))
        for row in os.fsdecode(output).split("\n")[:-1]:
            place, _, line = row.partition("\0")
            found.setdefault(place.partition(":")[2], []).append(line)
        return found

    def old_texts(self, wanted: Callable[[str], bool]) -> dict[str, str]:
        return self.read(self.before, (f.old_path for f in self.files if f.old_path and wanted(f.old_path)))

    def new_texts(self, wanted: Callable[[str], bool]) -> dict[str, str]:
        return self.read(self.after, (f.new_path for f in self.files if f.new_path and wanted(f.new_path)))

    @property
    def paths(self) -> list[str]:
        """Old and new."""
        return list(dict.fromkeys(path for f in self.files for path in (f.old_path, f.new_path) if path))

    @property
    def renames(self) -> dict[str, str]:
        return {f.old_path: f.new_path for f in self.files if f.old_path and f.new_path}

    @property
    def is_documentation_only(self) -> bool:
        return not self.where(lambda path: not paths.is_documentation(path))


def _differences(repository: Repository, before: str, after: str) -> list[FileChange]:
    output = repository.git(
        *("diff-tree", "-r", "-M", "--relative", "--raw", "-z", "-p", "-U0", "--full-index"),
        *("--no-ext-diff", "--no-textconv", before, after),
    )
    listing, _, patch = output.partition(b"\0\0")
    edits = _edits(patch.decode("utf-8", "replace"))
    fields = iter(os.fsdecode(listing).split("\0") if listing else ())
    files = []
    for summary in fields:
        _, _, old_blob, new_blob, status = summary.split(" ")
        old_path = next(fields)
        new_path = next(fields) if status.startswith("R") else old_path
        added, removed = edits.get(f"{old_blob}..{new_blob}", ({}, []))
        file = FileChange(
            None if status == "A" else old_path, None if status == "D" else new_path, added, tuple(removed)
        )
        if old_blob != new_blob and not (added or removed) and paths.is_code(file.path):
            file = _compared_as_text(repository, file, before, after)
        files.append(file)
    return files


def _edits(patch: str) -> dict[str, tuple[dict[int, str], list[str]]]:
    """Added and removed lines by pair of blobs, which unlike paths are never quoted."""
    edits: dict[str, tuple[dict[int, str], list[str]]] = {}
    added: dict[int, str] = {}
    removed: list[str] = []
    number = None
    for line in patch.split("\n"):
        if line.startswith("diff --git "):
            number = None
        elif line.startswith("index "):
            added, removed = edits[line.split()[1]] = ({}, [])
        elif hunk := _HUNK.match(line):
            number = int(hunk[1])
        elif number is not None and line.startswith("+"):
            added[number] = line[1:]
            number += 1
        elif number is not None and line.startswith("-"):
            removed.append(line[1:])
    return edits


def _compared_as_text(repository: Repository, file: FileChange, before: str, after: str) -> FileChange:
    """For code that `.gitattributes` calls binary."""
    old, new = (
        "".join(repository.read(tree, [path] if path else []).values()).split("\n")
        for tree, path in ((before, file.old_path), (after, file.new_path))
    )
    old_lines, new_lines = set(old), set(new)
    return replace(
        file,
        added={number: line for number, line in enumerate(new, 1) if line not in old_lines},
        removed=tuple(line for line in old if line not in new_lines),
    )


def _hidden_files(change: Change) -> list[str]:
    root = change.repository.root
    hidden = [f.path for f in change.files if f.new_path is None and (root / f.path).is_file()]
    if not change.where(_is_ignore_file):
        return hidden
    code = [path for path in ignored_paths(change.repository) if paths.is_code(path)]
    with tempfile.TemporaryDirectory(prefix="moored-") as folder:
        rules = change.read(change.before, [p for p in change.listing(change.before) if _is_ignore_file(p)])
        for path, text in rules.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text, encoding="utf-8")
        ignored_before = change.repository.paths(
            f"--work-tree={folder}", "check-ignore", "--no-index", "-z", "--stdin", stdin=null_separated(code)
        )
    return hidden + sorted(set(code) - set(ignored_before))


def _is_ignore_file(path: str) -> bool:
    return path.rpartition("/")[2] == ".gitignore"
