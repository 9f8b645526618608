"""JavaScript and TypeScript."""

import json
import re
from collections.abc import Callable, Mapping

from moored.agents.languages.language import Language
from moored.agents.settings import TESTS, Check

_NODE_REPORTERS = (
    "--experimental-test-coverage --test-reporter=junit --test-reporter-destination={junit} "
    "--test-reporter=lcov --test-reporter-destination={lcov}"
)


def _detect_checks(_files: list[str], texts: Mapping[str, str], _has: Callable[[str], bool]) -> list[Check]:
    command = _javascript_tests(texts.get("package.json", ""))
    return [Check("javascript", TESTS, command)] if command else []


def _javascript_tests(package: str) -> str | None:
    """The text of the test script itself, so that editing package.json does not change what is run."""
    try:
        scripts = json.loads(package)["scripts"]
        script = scripts["test"].strip()
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    if "no test specified" in script:
        return None
    last = re.split(r"&&|\|\||;", script)[-1]
    if re.search(r"\bnode\b.* --test(\s|$)", last) and "--test-reporter" not in last:
        script = re.sub(r" --test(?=\s|$)", f" --test {_NODE_REPORTERS}", script)
    elif re.search(r"\bvitest\b", last):
        script += " --run --reporter=junit --outputFile.junit={junit}"
    elif re.search(r"\bmocha\b", last) and not re.search(r"--reporter|-R", last):
        script += " --reporter xunit --reporter-option output={junit}"
    return f"{scripts['pretest']} && {script}" if "pretest" in scripts else str(script)


LANGUAGE = Language("JavaScript", detect_checks=_detect_checks)
