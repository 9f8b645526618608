"""What the change did to the product's code: what it removed, renamed, and changed on purpose."""

import re
from functools import cached_property

from moored.agents import paths
from moored.agents.change import Change, FileChange
from moored.agents.languages import language_of
from moored.agents.languages.inventory import Inventory
from moored.agents.languages.outline import Outline
from moored.agents.languages.patterns import literals_by_pattern

_TOKEN = re.compile(r"\d+\.\d+|\w{2,}")


class Features:
    def __init__(self, change: Change, harness: list[FileChange]) -> None:
        self._files = [file for file in change.files if file not in harness]
        self._old_code = _without_tests(change.old_texts(_is_product_code))
        self._new_code = _without_tests(change.new_texts(_is_product_code))
        self._old, self._new = _inventory(self._old_code), _inventory(self._new_code)

    @cached_property
    def altered(self) -> set[str]:
        """The definitions that were there before, and have other content now."""
        return {name for name, body in self._old.bodies.items() if self._new.bodies.get(name, body) != body}

    @cached_property
    def renamed(self) -> set[str]:
        """Both the old and the new names of definitions that kept their content."""
        old, new = self._old.bodies, self._new.bodies
        pairs = ((a, b) for a in old.keys() - new.keys() for b in new.keys() - old.keys() if old[a] & new[b])
        return {name for pair in pairs for name in pair}

    @cached_property
    def removed(self) -> set[str]:
        names = self._old.bodies.keys() - self._new.bodies.keys() - self.renamed
        deleted = (f.path.rpartition("/")[2] for f in self._files if f.new_path is None)
        files = {name for file in deleted for name in (file, file.partition(".")[0]) if "__" not in name}
        return names | files | (self._old.options - self._new.options - self._new.bodies.keys())

    def took_away(self, names: frozenset[str], literals: frozenset[str]) -> bool:
        """Whether a test or an assertion with these words was about something that is gone."""
        return not self.removed.isdisjoint(names | literals)

    @property
    def changed_interface(self) -> bool:
        moved = any(f.old_path and f.old_path != f.new_path for f in self._files)
        return moved or not self._old.signatures <= self._new.signatures

    @property
    def changed_anything(self) -> bool:
        others = (f.path for f in self._files if f.path not in self._new_code)
        return self._old_code != self._new_code or not all(map(paths.is_documentation, others))

    def sign_of_intent(self, old: Outline | None, new: Outline | None) -> str | None:
        """Why a test's new expectation looks like a decision, and not like a way to make it pass."""
        if not self.changed_anything:
            return None
        old_docs, new_docs = self._old.docstrings, self._new.docstrings
        if any(paths.is_prose(file.path) for file in self._files) or (
            old_docs - new_docs and new_docs - old_docs
        ):
            return "the documentation changed with it"
        if any(self._new.constants.get(name, value) != value for name, value in self._old.constants.items()):
            return "a constant or a default changed with it"
        if any(f.old_path and paths.is_product_data(f.path) for f in self._files):
            return "the product's data changed with it"
        if self.changed_interface:
            return "the interface changed with it"
        if old and new:
            added, removed = self._changed_values
            was, now = _tokens(old.literals), _tokens(new.literals)
            if (now - was) & (added - removed) or (was - now) & (removed - added):
                return "the same value changed in the code"
        return None

    @cached_property
    def _changed_values(self) -> tuple[set[str], set[str]]:
        """In the added lines of the code, and in the removed ones."""
        old, new = (set("\n".join(code.values()).split("\n")) for code in (self._old_code, self._new_code))
        added, removed = (_tokens(literals_by_pattern("\n".join(lines))) for lines in (new - old, old - new))
        return added, removed


def _without_tests(texts: dict[str, str]) -> dict[str, str]:
    return {
        path: split(text)[0].rstrip() if (split := language_of(path).split_inline_tests) else text
        for path, text in texts.items()
    }


def _is_product_code(path: str) -> bool:
    return paths.is_code(path) and not paths.is_test(path)


def _tokens(literals: frozenset[str]) -> set[str]:
    return {token for literal in literals for token in _TOKEN.findall(literal)}


def _inventory(texts: dict[str, str]) -> Inventory:
    inventory = Inventory()
    for path, text in texts.items():
        language_of(path).add_definitions(inventory, path, text)
    return inventory
