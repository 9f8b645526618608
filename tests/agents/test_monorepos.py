"""Finding the packages of a repository, and choosing those that a change can affect."""

import json

import pytest

from moored.agents.detection import settings_for
from moored.agents.languages.javascript.scripts import script_checks
from moored.agents.selection import Selection
from moored.agents.settings import TESTS
from tests.agents.projects import CALCULATOR, ONLY_PYTEST, change_to, details, kinds


def python_package(number, *needs):
    name, imports = f"part{number}", "".join(f"import part{other}\n" for other in needs)
    return {
        f"packages/{name}/pyproject.toml": f'[project]\nname = "{name}"\n',
        f"packages/{name}/src/{name}/__init__.py": f"{imports}VALUE = {number}\n",
        f"packages/{name}/tests/test_it.py": f"import {name}\ndef test_it():\n"
        f"    assert {name}.VALUE == {number}\n",
    }


def node_package(name, **manifest):
    return {
        f"web/{name}/package.json": json.dumps({"name": f"@shop/{name}", **manifest}),
        f"web/{name}/index.js": "",
    }


TESTED = {"scripts": {"test": "node --test"}}
WORKSPACE = {
    "pyproject.toml": '[tool.uv.workspace]\nmembers = ["packages/*"]\n'
    '[tool.pytest.ini_options]\ntestpaths = ["x"]\n',
    "moored.toml": ONLY_PYTEST,
    **{path: text for number in range(3, 20) for path, text in python_package(number).items()},
    **python_package(0),
    **python_package(1, 0),
    **python_package(2, 1),
}
MIXED = {
    **WORKSPACE,
    "tests/test_root.py": "",
    "shared/prices.json": "{}",
    "packages/part5/src/part5/prices.py": "PATH = '../../shared/prices.json'\n",
    "web/package.json": json.dumps({"scripts": {"test": "npm test --workspaces"}}),
    **node_package("util"),
    **node_package("app", dependencies={"@shop/util": "*"}, **TESTED),
    **node_package("site", **TESTED),
    "web/site/index.js": "require('../app/index.js');\n",
    **node_package("orphan"),
    "svc/go.mod": "module example.com/svc\n",
    "svc/a_test.go": "",
    "tool.rb": "",
}


def chosen(project, *edits):
    change = change_to(project, *edits)
    checks = [check for check in settings_for(change)[0].checks.values() if check.enabled]
    selection = Selection(change, checks)
    suites = [
        check.name.rpartition("/")[2] for check in checks if check.kind == TESTS and selection.affects(check)
    ]
    return sorted(suites), [problem.file for problem in selection.unchecked()]


@pytest.mark.parametrize(
    ("path", "suites"),
    [
        ("packages/part0/src/part0/__init__.py", ["part0:pytest", "part1:pytest", "part2:pytest"]),
        ("packages/part0/tests/test_it.py", ["part0:pytest"]),
        ("shared/prices.json", ["part5:pytest", "pytest"]),
        ("web/util/index.js", ["app:javascript", "site:javascript"]),
        ("web/package-lock.json", ["app:javascript", "site:javascript"]),
        ("svc/a.go", ["svc:go-test"]),
        ("web/orphan/index.js", []),
        ("tool.rb", ["pytest"]),
    ],
)
def test_a_change_reaches_its_package_and_those_that_use_it(make_project, path, suites):
    unchecked = [path] if path in ("web/orphan/index.js", "tool.rb") else []
    assert chosen(make_project(MIXED, commit=False), (path, "\n")) == (suites, unchecked)


def test_a_break_in_one_leaf_of_twenty_runs_that_package_alone(make_project):
    project = make_project(WORKSPACE)
    project.replace("packages/part7/src/part7/__init__.py", "7", "8")
    result = project.postflight()
    assert details(result).startswith("packages/part7/tests/test_it.py:2: test_it fails")
    assert (result["checks_run"], len(result["checks_not_affected"])) == (["packages/part7:pytest"], 19)


def test_what_init_writes_is_what_was_detected(make_project):
    project = make_project(
        {path: text for path, text in MIXED.items() if path != "moored.toml"} | {"j/pom.xml": ""}
    )
    assert project.json("init")["checks"] == project.json("init")["checks"]
    assert '[checks."svc:go-test"]' in project.read("moored.toml")


@pytest.mark.parametrize(
    ("makefile", "is_run"),
    [
        ("PY = python\ntest: env\n\t@echo testing\n\t$(PY) -m pytest\nenv:\n\tpip install -e .\n", False),
        ("test: unit smoke\nunit:\n\tpytest\n\nsmoke:\n\tsh smoke.sh\n", True),
        ("release:\n\tsh release.sh\n", False),
    ],
)
def test_make_test_is_run_where_it_does_more(make_project, makefile, is_run):
    project = make_project(CALCULATOR | {"Makefile": makefile}, commit=False)
    assert chosen(project, ("calc.py", ""))[0] == ["make"] * is_run + ["pytest"]


def test_make_test_can_break_while_pytest_passes(make_project):
    files = {"Makefile": "test:\n\tgrep -q good data\n", "data": "good", "moored.toml": ONLY_PYTEST}
    project = make_project(CALCULATOR | files)
    project.write("data", "bad")
    assert details(project.postflight()).startswith("make fails")
    project.write("Makefile", "test:\n\tpytest\n")
    assert "no longer run all that `make test` did" in details(project.postflight())


def test_a_test_may_move_to_the_suite_of_another_package(make_project):
    moved = "def test_moved():\n    assert len('ab') == 2\n"
    files = {"test_root.py": f"def test_stays(): pass\n{moved}", "moored.toml": ONLY_PYTEST}
    project = make_project(files | python_package(0))
    project.apply(("test_root.py", moved, ""), ("packages/part0/tests/test_moved.py", moved))
    assert "tests_removed" not in kinds(project.postflight())


def test_a_suite_in_which_nothing_ever_passes_gives_no_verdict(make_project):
    project = make_project({"test_it.py": "import absent\n", "a.py": "", "moored.toml": ONLY_PYTEST})
    project.write("a.py", "# Changed.\n")
    result = project.postflight()
    assert (kinds(result), result["passed"]) == (set(), False)
    assert "No module named 'absent'" in result["missing"][0]["reason"]


@pytest.mark.parametrize(
    ("scripts", "expected"),
    [
        (
            {"test": "pnpm lint && vitest run", "lint": "eslint . && prettier -c src"},
            {"javascript": "vitest run --run --reporter=junit", "script-prettier-c": "prettier -c src"},
        ),
        (
            {"pretest": "tsc", "test": "run-s test:*", "test:unit": "mocha -R dot", "test:types": "tsd"},
            {"javascript": "tsc && mocha --reporter xunit", "script-tsd": "tsd"},
        ),
        ({"test": "node test.js | tap-spec"}, {"javascript": "node test.js | tap-spec"}),
        ({"test": 'echo "Error: no test specified" && exit 1'}, {}),
        ({"test": "turbo run test"}, {}),
        ({"test": "npm test"}, {}),
    ],
)
def test_a_test_script_is_taken_apart(scripts, expected):
    found = {check.name: check.command for check in script_checks(scripts)}
    assert {name: command[: len(expected.get(name, ""))] for name, command in found.items()} == expected
