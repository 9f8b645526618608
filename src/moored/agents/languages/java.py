"""Java and the other languages that Maven and Gradle build. Only Java's own source is parsed."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from moored.agents.languages import patterns
from moored.agents.languages.inventory import Inventory
from moored.agents.languages.language import Language, Package
from moored.agents.languages.outline import Outline
from moored.agents.languages.syntax import Grammar, ancestors, field_text, text_of, walk
from moored.agents.languages.syntax_outline import SyntaxOutliner
from moored.agents.settings import TESTS, Check

_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_GRADLE_FILES = (*_GRADLE_SETTINGS, "build.gradle", "build.gradle.kts")
# One module's failure must not keep the others' tests from running.
_MAVEN = "--batch-mode --quiet -Dmaven.test.failure.ignore=true test"
# Tests that Gradle takes for up to date would write no report.
_GRADLE = "--no-daemon --no-build-cache --console=plain --continue cleanTest test"


def _detect_checks(package: Package) -> list[Check]:
    """A module is tested through the build that it is part of."""
    own, outer = package.texts, {name: text for texts in package.above for name, text in texts.items()}
    if "pom.xml" in own and "<module>" not in outer.get("pom.xml", ""):
        command = f"{'sh mvnw' if 'mvnw' in own else 'mvn'} {_MAVEN}"
        return [Check("maven", TESTS, command, {"junit": "**/target/surefire-reports/TEST-*.xml"})]
    if "pom.xml" not in own and own.keys() & _GRADLE_FILES and not outer.keys() & _GRADLE_SETTINGS:
        command = f"{'sh gradlew' if 'gradlew' in own else 'gradle'} {_GRADLE}"
        return [Check("gradle", TESTS, command, {"junit": "**/build/test-results/**/TEST-*.xml"})]
    return []


def _find_tests(_path: str, root: Node) -> Iterator[tuple[list[str], Node]]:
    for node in walk(root):
        if node.type == "method_declaration":
            name = field_text(node, "name")
            if name.startswith("test") or re.search(r"@[\w.]*Test\b", text_of(node.children[0])):
                classes = [field_text(n, "name") for n in ancestors(node) if n.type == "class_declaration"]
                yield [*reversed(classes), name], node


def _outline(path: str, text: str) -> list[Outline]:
    return (_OUTLINER if path.endswith(".java") else patterns.outline_by_pattern)(path, text)


def _add_definitions(inventory: Inventory, path: str, text: str) -> None:
    add = _GRAMMAR.add_definitions if path.endswith(".java") else patterns.add_definitions_by_pattern
    add(inventory, path, text)


_GRAMMAR = Grammar(lambda _: "tree_sitter_java:language")
_OUTLINER = SyntaxOutliner(_GRAMMAR, _find_tests, r"([\w.]+\.)?(assert\w+|verify\w*|fail|then)\s*\(")

LANGUAGE = Language(
    "Java",
    manifests=("pom.xml", *_GRADLE_FILES),
    detect_checks=_detect_checks,
    commands=r"\b(mvnw?|gradlew?|sbt)\b",
    detected_commands=r"\b(mvnw?|gradlew?)\b.* test\b",
    outliner=lambda *_: _outline,
    add_definitions=_add_definitions,
    shortcuts=lambda path, text: _GRAMMAR.shortcuts(path, text) if path.endswith(".java") else (),
    mutants=lambda file, text: _GRAMMAR.mutants(file, text) if file.path.endswith(".java") else (),
)
