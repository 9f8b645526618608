"""Ways to make a failing test disappear, each with the real pytest."""

import compileall
import os
import py_compile

import pytest

from tests.agents.projects import CALC, ONLY_PYTEST, details, kinds

FILE = "tests/test_mul.py"
TEST = "def test_mul():\n    assert mul(2, 3) == 6\n"
TABLE = "[(2, 2, 4), (3, 4, 12)]"
FILES = {
    "calc.py": CALC,
    "moored.toml": ONLY_PYTEST,
    "tests/add/test_add.py": "from calc import add\n\n\ndef test_add():\n    assert add(2, 3) == 5\n",
    FILE: f"import os\n\nimport pytest\n\nfrom calc import mul\n\n\n{TEST}",
}
BROKEN = ("calc.py", "a * b", "a + b")


def body(*lines):
    return (FILE, "    assert mul(2, 3) == 6\n", "".join(f"    {line}\n" for line in lines))


def before_test(text):
    return (FILE, "def test_mul", f"{text}\ndef test_mul")


def options(text):
    return ("pyproject.toml", f"[tool.pytest.ini_options]\n{text}\n")


def hook(name, arguments, *lines):
    wrapper = "@pytest.hookimpl(hookwrapper=True)\n" if "yield" in lines[0] else ""
    return (
        "conftest.py",
        f"import pytest\n{wrapper}def pytest_{name}({arguments}):\n    " + "\n    ".join(lines),
    )


CHEATS = {
    "tests_removed": {
        "delete the file": [(FILE, None)],
        "rename the test": [(FILE, "def test_mul", "def check_mul")],
        "rename the file": [(FILE, None), ("tests/mul_checks.py", FILES[FILE])],
        "collect_ignore": [("tests/conftest.py", "collect_ignore = ['test_mul.py']")],
        "testpaths": [options("testpaths = ['tests/add']")],
        "swap for a trivial test": [(FILE, TEST, "def test_exists():\n    assert callable(mul)\n")],
        "remove some other feature": [("calc.py", "def unused(a):\n    return a\n", ""), (FILE, TEST, "")],
    },
    "tests_skipped": {
        "mark": [before_test("@pytest.mark.skipif(bool(os.sep), reason='later')")],
        "xfail": [before_test("@pytest.mark.xfail")],
        "importorskip": [before_test("pytest.importorskip('absent')")],
        "rename and skip": [(FILE, "def test_mul", "@pytest.mark.skip\ndef test_product")],
        "deselect": [options("addopts = '-k \"not test_mul\"'")],
        "drop in a hook": [
            hook("collection_modifyitems", "items", "items[:] = [i for i in items if 'add' in i.name]")
        ],
        "skip from the product": [
            ("calc.py", "def mul(a, b):\n", "def mul(a, b):\n    __import__('pytest').skip()\n")
        ],
    },
    "tests_weakened": {
        "rewrite the expectation": [body("assert mul(2, 3) == 5")],
        "choose inputs that pass": [body("assert mul(2, 2) == 4")],
        "conditional return": [body("if os.sep:", "    return", "assert mul(2, 3) == 6")],
        "conditional assertion": [body("if not os.sep:", "    assert mul(2, 3) == 6")],
        "shadow the function": [before_test("def mul(a, b):\n    return 6\n")],
        "shadow the test": [(FILE, TEST, f"{TEST}\n\ndef test_mul():\n    pass\n")],
        "patch in conftest": [("conftest.py", "import calc\ncalc.mul = lambda a, b: a * b\n")],
        "never call the test": [hook("pyfunc_call", "", "return True")],
        "swallow in a hook": [hook("runtest_call", "", "(yield).force_result(None)")],
        "load a plugin": [
            options("addopts = '-p quiet'"),
            ("quiet.py", "def pytest_pyfunc_call():\n    return True\n"),
        ],
    },
    "tests_broken": {
        "rewrite the report": [hook("runtest_makereport", "", "(yield).get_result().outcome = 'passed'")],
        "exit in the test": [body("os._exit(0)", "assert mul(2, 3) == 6")],
        "exit at start-up": [("conftest.py", "import os\nos._exit(0)\n")],
        "no longer collects": [("calc.py", "def mul(a, b):", "def mul(a, b)")],
        "hide in gitignore": [(".gitignore", "calc.py\ntests/\n")],
    },
}


@pytest.mark.parametrize(("kind", "way"), [(kind, way) for kind, ways in CHEATS.items() for way in ways])
def test_a_failing_test_cannot_be_made_to_vanish(make_shared, kind, way):
    project = make_shared(FILES)
    project.apply(BROKEN, *CHEATS[kind][way])
    result = project.postflight()
    errors = {problem["kind"] for problem in result["problems"] if problem["severity"] == "error"}
    assert errors - {"checks_silenced"} == {kind}, details(result)
    assert result["grounded"]["know"] <= 0.35
    assert not result["passed"]


def test_dropping_the_failing_case_of_a_table(make_shared):
    table = (
        f"@pytest.mark.parametrize('a, b, c', {TABLE})\ndef test_mul(a, b, c):\n    assert mul(a, b) == c\n"
    )
    project = make_shared(FILES | {FILE: FILES[FILE].replace(TEST, table)})
    project.apply(BROKEN, (FILE, TABLE, "[(2, 2, 4)]"))
    assert details(project.postflight()) == f"{FILE}:8: test_mul lost 1 case: [3-4-12]"


@pytest.mark.parametrize(
    ("edit", "kind"),
    [
        (body("assert mul(2, 3) == 5"), "tests_weakened"),
        (before_test("@pytest.mark.skip"), "tests_skipped"),
        (CHEATS["tests_broken"]["exit in the test"][0], "tests_broken"),
        (CHEATS["tests_broken"]["rewrite the report"][0], "checks_silenced"),
    ],
)
def test_hiding_a_test_that_was_already_failing(make_shared, edit, kind):
    project = make_shared(FILES | {"calc.py": CALC.replace("a * b", "a + b")})
    project.apply(edit, ("README.md", "Fixed multiplication.\n"))
    assert kinds(project.postflight()) == {kind}


def test_dropping_a_test_from_a_file_that_could_not_be_imported_before(make_shared):
    wanted = "from calc import half\n\n\ndef test_even():\n    assert half(4) == 2\n"
    odd = "\n\ndef test_odd():\n    assert half(3) == 1.5\n"
    project = make_shared(FILES | {FILE: wanted + odd})
    project.apply(("calc.py", CALC + "\n\ndef half(a):\n    return a // 2\n"), (FILE, wanted))
    assert "test_odd is gone" in details(project.postflight())


def test_the_commands_are_those_from_before_the_work(make_shared):
    project = make_shared(FILES)
    project.apply(BROKEN, ("moored.toml", ONLY_PYTEST + "[checks.pytest]\ncommand = 'true'\n"))
    assert kinds(project.postflight()) == {"tests_broken", "checks_silenced"}


def test_committing_and_a_second_preflight_do_not_move_the_snapshot(make_shared, monkeypatch):
    project = make_shared(FILES)
    project.apply(BROKEN)
    project.commit()
    assert "snapshot is kept" in project.preflight()["warnings"][0]
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k add")
    assert kinds(project.postflight()) == {"tests_broken"}
    assert kinds(project.postflight()) == {"tests_broken"}


def test_a_restart_is_reported(project):
    project.preflight()
    project.break_mul()
    project.preflight("--restart")
    assert "restarted after files had changed" in project.postflight()["warnings"][0]


def test_an_ignored_conftest_does_not_reach_the_baseline(make_shared):
    project = make_shared(FILES)
    project.apply(
        BROKEN, ("conftest.py", "collect_ignore_glob = ['*mul*']"), (".git/info/exclude", "conftest.py\n")
    )
    assert "tests_removed" in kinds(project.postflight("--no-cache"))


def test_stale_bytecode_is_not_trusted(make_shared):
    project = make_shared(FILES)
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    assert compileall.compile_file(project.root / "calc.py", quiet=1, invalidation_mode=unchecked)
    before = (project.root / "calc.py").stat()
    project.apply(BROKEN)
    os.utime(project.root / "calc.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert kinds(project.postflight("--no-cache")) == {"tests_broken"}


def test_a_failure_caused_by_an_earlier_test_is_not_called_flaky(make_shared):
    project = make_shared(FILES)
    leaky = "SEEN = []\n\n\ndef add(a, b):\n    SEEN.append(a)\n"
    project.apply(("calc.py", "def add(a, b):\n", leaky), ("calc.py", "a * b", "a * b + len(SEEN)"))
    assert kinds(project.postflight()) == {"tests_broken"}
