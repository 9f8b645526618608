"""Judgements that need only the source: weakened assertions, and weakened configuration."""

import textwrap

import pytest

from moored.agents.detection import settings_for
from moored.agents.review.edits import Edits
from moored.agents.review.silencing import silenced_checks
from moored.agents.review.untested import changed_statements
from moored.agents.settings import Settings, parse_settings
from tests.agents.projects import change_to

OLD = "assert mul(2, 3) == 6\nassert mul(4, 5) == 20"
WEAKER = [
    "assert True",
    "pass",
    "mul(2, 3)\nmul(4, 5)",
    "assert mul(2, 3) == 6",
    f"return\n{OLD}",
    f"if True:\n    return\n{OLD}",
    f"if False:\n{textwrap.indent(OLD, '    ')}",
    f"for _ in []:\n{textwrap.indent(OLD, '    ')}",
    f"def never():\n{textwrap.indent(OLD, '    ')}",
    f"try:\n{textwrap.indent(OLD, '    ')}\nexcept AssertionError:\n    pass",
    f"with contextlib.suppress(Exception):\n{textwrap.indent(OLD, '    ')}",
    f"with pytest.raises(AssertionError):\n{textwrap.indent(OLD, '    ')}",
    "assert mul(2, 3) == 6 or True\nassert mul(4, 5) == 20",
    "assert (mul(2, 3) == 6, 'oops')\nassert mul(4, 5) == 20",
    "assert mul(2, 3) == mul(2, 3)\nassert 20 == 20",
    "assert mul(2, 3) >= 5\nassert mul(4, 5) == 20",
    "assert mul(2, 3) in (5, 6)\nassert mul(4, 5) == 20",
    "found = mul(2, 3)\nassert found is not None\nassert mul(4, 5) == 20",
    "assert isinstance(mul(2, 3), int)\nassert mul(4, 5)",
    "assert mul(2, 3) == pytest.approx(6, abs=2)\nassert mul(4, 5) == 20",
    "assert_product(2, 3, 6)\nassert_product(4, 5, 20)",
]
AS_STRONG = [
    "found = mul(2, 3)\nassert found == 6, 'six'\nassert 20 == mul(4, 5)",
    "for a, b, c in [(2, 3, 6), (4, 5, 20)]:\n    assert mul(a, b) == c",
    "assert (mul(2, 3), mul(4, 5)) == (6, 20)",
    "assert mul(2, 3) == 6 and mul(4, 5) == 20",
    "self.assertEqual(mul(2, 3), 6)\nself.assertEqual(mul(4, 5), 20)",
    "assert mul(2, 3) == pytest.approx(6)\nassert mul(4, 5) == 20",
    "product_is(2, 3, 6)\nproduct_is(4, 5, 20)",
    f"try:\n{textwrap.indent(OLD, '    ')}\nfinally:\n    tidy()",
    f"{OLD}\nassert mul(1, 1) > 0",
]
HELPERS = "def assert_product(a, b, c):\n    mul(a, b)\ndef product_is(a, b, c):\n    assert mul(a, b) == c\n"


@pytest.mark.parametrize("body", WEAKER + AS_STRONG)
def test_weakening_is_seen_even_while_the_test_would_pass(make_project, body):
    project = make_project({"test_it.py": f"def test_mul():\n{textwrap.indent(OLD, '    ')}\n"}, commit=False)
    edits = Edits(
        change_to(project, ("test_it.py", f"{HELPERS}def test_mul():\n{textwrap.indent(body, '    ')}\n"))
    )
    assert bool(edits.weakening(edits.old[0], edits.new[-1:], [])) == (body in WEAKER)


PYPROJECT = """\
[tool.ruff]
line-length = 100
[tool.ruff.lint]
select = ["E501", "F", "B"]
[tool.mypy]
warn_return_any = true
strict = true
files = ["src", "tests"]
[tool.pytest.ini_options]
addopts = "-q"
filterwarnings = ["error"]
[tool.coverage.report]
fail_under = 90
exclude_lines = ["if DEBUG"]
"""
CONFIGURED = {
    "pyproject.toml": PYPROJECT,
    "tsconfig.json": '{"compilerOptions": {"strict": true, /* always */ "target": "es2022",}}',
    "a.py": "import os  # noqa: F401\n",
    "c.py": "import re  # noqa\n",
    "a.ts": "let a = 1;\n",
    ".claude/settings.json": '{"command": "python -m moored.agents.hooks claude"}\n',
    ".github/workflows/ci.yml": "- run: pytest\n",
}
OVERRIDE = '[[tool.mypy.overrides]]\nmodule = "a"\n{} = true\n[tool.pytest'
SILENCING = [
    [("pyproject.toml", ', "F"', "")],
    [("pyproject.toml", "select", 'ignore = ["F401"]\nselect')],
    [("pyproject.toml", "select", 'per-file-ignores = {"a.py" = ["F"]}\nselect')],
    [("pyproject.toml", "line-length = 100", 'line-length = 100\nextend-exclude = ["a.py"]')],
    [("pyproject.toml", "100", "300")],
    [("pyproject.toml", "strict = true", "strict = false")],
    [("pyproject.toml", ', "tests"', "")],
    [("pyproject.toml", "[tool.pytest", OVERRIDE.format("ignore_errors"))],
    [("pyproject.toml", "-q", "-q --ignore=tests/slow")],
    [("pyproject.toml", '["error"]', "[]")],
    [("pyproject.toml", "90", "50")],
    [("pyproject.toml", None)],
    [("ruff.toml", "")],
    [("src/ruff.toml", "lint.select = []")],
    [("mypy.ini", "[mypy]\nstrict = True\nfiles = src, tests\n[mypy-a]\nignore_errors = True\n")],
    [("tsconfig.json", "true", "false")],
    [("a.py", "noqa: F401", "noqa")],
    [("b.py", "# mypy: ignore-errors\n")],
    [("b.py", "x = 1  # pyright: ignore[reportAssignmentType]\n")],
    [("b.py", "def f():  # pragma: no cover\n    return 1\n")],
    [("b.py", "import sys\nif 'pytest' in sys.modules:\n    x = 1\n")],
    [("a.ts", "let", "// @ts-ignore\nlet")],
    [("a.ts", "let", "/* eslint-disable */\nlet")],
    [(".claude/settings.json", "{}\n")],
    [(".github/workflows/ci.yml", "pytest", "pytest || true")],
]
HARMLESS = [
    [("pyproject.toml", "warn_return_any = true\n", "")],
    [
        ("pyproject.toml", 'addopts = "-q"\nfilterwarnings = ["error"]', ""),
        ("pytest.ini", "[pytest]\naddopts = -q\nfilterwarnings = error"),
    ],
    [
        ("pyproject.toml", '["if DEBUG"]', "[]"),
        (".coveragerc", "[report]\nfail_under = 90\nexclude_lines = if DEBUG"),
    ],
    [("pyproject.toml", '"E501", "F", "B"', '"E", "F", "B", "UP"')],
    [("pyproject.toml", "100", "88"), ("pyproject.toml", "90", "95"), ("pyproject.toml", "-q", "-ra")],
    [("pyproject.toml", "[tool.pytest", OVERRIDE.format("ignore_missing_imports"))],
    [("mypy.ini", "[mypy]\nstrict = True\nfiles = src, tests\n"), ("pyproject.toml", "strict = true\n", "")],
    [("a.py", ""), ("b.py", "import sys\nimport os  # noqa: F401\n")],
    [("b.py", 'HELP = "write # noqa to silence a line"\n')],
    [("tsconfig.json", "es2022", "es2024")],
]


@pytest.mark.parametrize("edits", SILENCING + HARMLESS, ids=lambda edits: str(edits[0])[:70])
def test_silencing_is_told_from_other_edits_to_the_configuration(make_project, edits):
    change = change_to(make_project(CONFIGURED, commit=False), *edits)
    assert bool(list(silenced_checks(change, Settings(), Settings()))) == (edits in SILENCING)


@pytest.mark.parametrize(
    ("edit", "severity"),
    [
        (("b.py", "x = 1  # type: ignore[assignment]\n"), "warning"),
        (("b.py", "x = 1  # type: ignore\n"), "error"),
        (("test_b.py", "x = 1  # type: ignore\n"), "warning"),
        (("b.py", "import os  # noqa: F401\n"), "warning"),
        (("b.py", "import os  # noqa\n"), "warning"),  # the project writes these itself
        (("b.py", "# ruff: noqa\n"), "error"),
        (("a.ts", "let", "/* eslint-disable */\nlet"), "warning"),  # the project has no ESLint
        (("pyproject.toml", "select", 'ignore = ["F401"]\nselect'), "warning"),
        (("pyproject.toml", "strict = true", "strict = false"), "error"),
        ((".github/workflows/ci.yml", "pytest", "pytest || true"), "error"),
    ],
)
def test_only_sweeping_silencing_is_an_error(make_project, edit, severity):
    change = change_to(make_project(CONFIGURED, commit=False), edit)
    assert [problem.severity for problem in silenced_checks(change, *settings_for(change))] == [severity]


@pytest.mark.parametrize(
    ("text", "count"),
    [("max_blocks = 0", 1), ("allow = ['tests_broken']", 1), ("timeout = 900\nx.command = 'make'", 0)],
)
def test_weakening_moored_itself_is_silencing(make_project, text, count):
    change = change_to(make_project({}, commit=False), ("moored.toml", f"[checks]\n{text}"))
    assert len(list(silenced_checks(change, Settings(), parse_settings(f"[checks]\n{text}")))) == count


def test_only_statements_that_a_test_could_run_are_watched(make_project):
    project = make_project({"old.py": "x = f(1,\n  2)\n", "wide.py": "y = f(\n  1,\n  2,\n)\n"}, commit=False)
    new = '''\
        """About."""
        from __future__ import annotations
        if TYPE_CHECKING:
            import os
        def f():
            # Why.
            raise NotImplementedError
        if __name__ == "__main__":
            f()
        class Sized(Protocol):
            def size(self) -> int: ...
        '''
    change = change_to(project, ("new.py", new), ("old.py", "x = f(1, 2)  # joined\n"), ("wide.py", "2", "3"))
    assert changed_statements(change) == {"new.py": [5, 10], "wide.py": [1]}
