"""What a file is for, judging by its path."""

import re

from moored.agents.languages import is_code as is_code

_TEST_FOLDER = re.compile(r"(^|/)(tests?|specs?|__tests__|__mocks__|__snapshots__|testdata|e2e)/")
_TEST_NAME = re.compile(
    r"(^|/)(test_[^/]*\.\w+|tests?\.(py|[cm]?js)|[^/]*[._-](test|spec|test-d|tst)\.\w+"
    r"|[^/]*Tests?\.(java|kt|cs|php)|conftest\.py|[^/]*\.snap)$"
)
_PROSE = re.compile(
    r"\.(md|mdx|markdown|rst|adoc)$|(^|/)(docs?/.*|readme|changes|changelog|notes)\.txt$", re.I
)
# Markdown and text deeper in the tree may be templates or prompts that the code reads.
_DOCUMENTATION = re.compile(
    r"^[^/]*\.(md|mdx|markdown|rst|adoc)$"
    r"|^(docs?|documentation|\.github)/.*\.(md|mdx|markdown|rst|adoc|txt|png|jpe?g|gif|svg)$"
    r"|(^|/)(readme|changelog|changes|contributing|authors|licen[cs]e|notice|notes)(\.(md|rst|txt))?$",
    re.I,
)
_TEST_CONFIGURATION = re.compile(
    r"(^|/)(\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg|sitecustomize\.py|\.mocharc\.\w+"
    r"|(jest|vitest)\.(config|setup)\.\w+)$"
)
_UNSHIPPED = re.compile(
    r"^(docs?|examples?|bench|benches|benchmarks?)/|(^|/)(setup|noxfile|sitecustomize)\.py$"
    r"|\.(pyi|d\.ts|config\.[cm]?[jt]s|gradle\.kts)$"
)
_SETTING = re.compile(
    r"(^|/)(\.[^/]*|(GNUm|[Mm])akefile|package(-lock)?\.json|[^/]*config[^/]*\.json|[^/]*\.config\.[cm]?[jt]s"
    r"|pnpm-[^/]*\.yaml|go\.(mod|sum|work)|pom\.xml|mvnw|gradlew|setup\.py|conftest\.py|Pipfile"
    r"|requirements[^/]*\.txt)$|\.(toml|ini|cfg|lock|gradle|gradle\.kts)$"
)


def is_test(path: str) -> bool:
    """Tests, with their helpers and data."""
    return bool(_TEST_FOLDER.search(path) or _TEST_NAME.search(path))


def is_test_module(path: str) -> bool:
    return bool(_TEST_NAME.search(path)) and not path.endswith("conftest.py")


def is_test_configuration(path: str) -> bool:
    return bool(_TEST_CONFIGURATION.search(path))


def is_source(path: str) -> bool:
    """The code that tests are meant to run."""
    return is_code(path) and not (is_test(path) or is_test_configuration(path) or _UNSHIPPED.search(path))


def is_setting(path: str) -> bool:
    """Manifests, lock files and the configuration of tools."""
    return bool(_SETTING.search(path))


def is_product_data(path: str) -> bool:
    return not (is_setting(path) or re.search(r"(^|/)\.", path) or is_code(path) or is_test(path))


def is_prose(path: str) -> bool:
    return bool(_PROSE.search(path)) and not is_test(path)


def is_documentation(path: str) -> bool:
    return bool(_DOCUMENTATION.search(path)) and not is_test(path)
