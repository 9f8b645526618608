"""The packages in a tree, and which of them depend on a change."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

from moored.agents import paths
from moored.agents.change import Change
from moored.agents.languages import all_languages, language_of
from moored.agents.languages.language import Language, Package
from moored.agents.settings import is_within
from moored.agents.tools.results import joined

# A manifest in such a folder is a sample, or someone else's code.
_NOT_OURS = re.compile(
    r"(^|/)(\.[^/]+|tests?|__tests__|testdata|_*fixtures_*|templates?|docs?|examples?|benchmarks?|benches|fuzz"
    r"|vendor|_vendor|third[_-]party|node_modules)/|\{\{"
)
_AUTOMATION = re.compile(
    r"^\.(github/workflows|circleci)/.*\.ya?ml$"
    r"|(^|/)((GNUm|[Mm])akefile|[Jj]ustfile|tox\.ini|noxfile\.py|package\.json|\.(gitlab-ci|pre-commit-config)\.ya?ml)$"
)
_UNREAD = re.compile(r"\.(lock|sum)$|-lock\.|(^|/)\.env")
_IMPORT = re.compile(r"\b(import|from|require|use|include)\b")


@dataclass(frozen=True, slots=True)
class FoundPackage:
    language: Language
    package: Package


def find_packages(change: Change, tree: str, is_installed: Callable[[str], bool]) -> list[FoundPackage]:
    """The root is a package of each language that has a file or a manifest in the tree."""
    listing = change.listing(tree)
    by_language: dict[str, list[str]] = {}
    for path in filter(paths.is_code, listing):
        by_language.setdefault(language_of(path).name, []).append(path)
    manifests = {name: language for language in all_languages() for name in language.manifests}
    folders = {name: {""} for name in by_language}
    for path in listing:
        if (language := manifests.get(path.rpartition("/")[2])) and not _NOT_OURS.search(path):
            folders.setdefault(language.name, {""}).add(posixpath.dirname(path))
    texts = _texts(change, tree, {above for each in folders.values() for f in each for above in lineage(f)})
    found = []
    for language in all_languages():
        own: dict[str, list[str]] = {folder: [] for folder in sorted(folders.get(language.name, ()))}
        for path in by_language.get(language.name, ()):
            folder = next(folder for folder in lineage(posixpath.dirname(path)) if folder in own)
            own[folder].append(path.removeprefix(f"{folder}/"))
        for folder, files in own.items():
            around = [texts.get(above, {}) for above in lineage(folder)]
            scripts = (text for each in around for name, text in each.items() if _AUTOMATION.search(name))
            automation = re.sub(r"(?m)^\s*#.*", "", "\n".join(scripts))
            found.append(
                FoundPackage(
                    language, Package(folder, files, around[0], around[1:], automation, is_installed)
                )
            )
    return found


def lineage(folder: str) -> list[str]:
    """The folder and those around it, the nearest first. The root is the empty name."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:length]) for length in range(len(parts), -1, -1)]


def _texts(change: Change, tree: str, folders: set[str]) -> dict[str, dict[str, str]]:
    """By folder and name. CI workflows count as the root's."""
    places = {}
    for path in change.listing(tree):
        folder, _, name = path.rpartition("/")
        if (
            folder in folders
            and (paths.is_setting(name) or _AUTOMATION.search(name))
            and not _UNREAD.search(name)
        ):
            places[path] = (folder, name)
        elif path.startswith(".") and _AUTOMATION.match(path):
            places[path] = ("", path)
    texts: dict[str, dict[str, str]] = {}
    for path, text in change.read(tree, places).items():
        texts.setdefault(places[path][0], {})[places[path][1]] = text
    return texts


def users_of(change: Change, packages: list[FoundPackage], changed: list[str]) -> dict[str, set[str]]:
    """For each changed path, the manifests and source files of other packages that lead to it.

    A package uses another if its manifest or one of its imports has the other's name, or a path to it.
    """
    folders = {"", *(found.package.folder for found in packages)}
    if len(folders) == 1:
        return {path: set() for path in changed}
    names: dict[str, set[str]] = {folder: set() for folder in folders}
    for found in packages:
        names[found.package.folder] |= found.language.package_names(found.package)

    def owner(path: str) -> str:
        return next(folder for folder in lineage(posixpath.dirname(path)) if folder in folders)

    @cache
    def importers(folder: str) -> set[str]:
        lines = change.mentions(change.after, {*names[folder], posixpath.basename(folder)} - {""})
        return {
            path
            for path, text in lines.items()
            if owner(path) != folder and _refers(path, text, names[folder] - names[owner(path)], folder)
        }

    readers = _readers(
        change, [path for path in changed if not (owner(path) or paths.is_setting(path))], owner
    )

    def users(path: str) -> set[str]:
        # A test is no part of what its package offers, and data may be read from anywhere by its name.
        found = set() if paths.is_test(path) else importers(owner(path)) | readers.get(path, set())
        reached = [owner(path)]
        while fresh := {owner(user) for user in found if not paths.is_test(user)} - set(reached):
            reached += fresh
            found = found.union(*map(importers, fresh))
        return found

    return {path: users(path) for path in changed}


def _readers(change: Change, loose: list[str], owner: Callable[[str], str]) -> dict[str, set[str]]:
    """For each file that is in no package, the files of packages that import it or name it."""
    words = {
        path: PurePosixPath(path).stem if paths.is_code(path) else posixpath.basename(path) for path in loose
    }
    mentions = change.mentions(change.after, set(words.values()))
    lines = [
        (user, line)
        for user, text in mentions.items()
        if paths.is_code(user) and owner(user)
        for line in text
    ]
    return {
        path: {
            user
            for user, line in lines
            if posixpath.basename(path) in line or (word in line and _IMPORT.search(line))
        }
        for path, word in words.items()
    }


def _refers(path: str, lines: list[str], names: set[str], folder: str) -> bool:
    is_manifest = any(posixpath.basename(path) in language.manifests for language in all_languages())
    if not (is_manifest or paths.is_code(path)):
        return False
    for line in lines:
        named = {name for name in names if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", line)}
        # A workspace's root lists its members without depending on them.
        is_dependency = is_manifest and not is_within(folder, posixpath.dirname(path))
        if any(
            is_dependency or (not is_manifest and ("/" in name or _IMPORT.search(line))) for name in named
        ):
            return True
        targets = (joined(posixpath.dirname(path), target) for target in re.findall(r"\.\.?/[\w./@-]+", line))
        if folder and not is_manifest and any(is_within(f"{target}/", folder) for target in targets):
            return True
    return False
