"""Do the tests mean anything? New tests on the old code, mutants, and shortcuts."""

import pytest

from moored.agents.claims import Citations
from moored.agents.review.shortcuts import shortcuts
from tests.agents.projects import CALC, CALCULATOR, ONLY_PYTEST, TESTS, change_to, details, kinds

FILE = "tests/test_calc.py"
FILES = CALCULATOR | {"moored.toml": ONLY_PYTEST}
FEE = CALC + "\n\ndef fee(a):\n    if a > 100:\n        return a * 2\n    return a\n"


@pytest.mark.parametrize(
    ("case", "expected"), [("mul(-2, 3) == -6", {"passes_on_old_code"}), ("mul('2', 3) == 6", set())]
)
def test_a_regression_test_must_fail_on_the_old_code(make_shared, case, expected):
    project = make_shared(FILES)
    project.apply(
        ("calc.py", "a * b", "int(a) * b"), (FILE, f"{TESTS}\n\ndef test_fixed():\n    assert {case}\n")
    )
    result = project.postflight()
    assert (kinds(result), result["biases"]["unknown_unknowns"]["detected"]) == (expected, bool(expected))
    assert result["grounded"]["know"] == (0.55 if expected else 0.9)


def test_a_mutant_that_no_test_notices_is_named_and_the_checkout_is_left_alone(make_shared):
    project = make_shared(FILES)
    test = "\n\ndef test_fee():\n    import calc\n    assert calc.fee(5) == 5\n    assert calc.fee(200) > 0\n"
    project.apply(("calc.py", FEE), (FILE, TESTS + test))
    written = (project.root / "calc.py").stat().st_mtime_ns
    assert project.postflight()["mutants"] is None
    result = project.postflight("--base", "main")
    assert details(result).splitlines() == [
        "calc.py:19: the tests still pass with `a / 2` in place of `a * 2`",
        "calc.py:18: the tests still pass with `101` in place of `100`",
    ]
    assert (project.root / "calc.py").stat().st_mtime_ns == written
    assert 0.5 < result["grounded"]["know"] < 0.7


def test_mutation_ends_with_its_budget_and_says_so(make_shared):
    project = make_shared(FILES | {"moored.toml": "[checks]\nmutation_seconds = 0.01\n" + ONLY_PYTEST})
    project.replace("calc.py", "a * b", "b * a")
    result = project.postflight("--mutate")
    assert (result["problems"], result["mutants"]["tried"]) == ([], 0)
    assert "Only 0 of 2 mutants were tried: 0.01 s were allowed." in result["warnings"]


def test_a_bent_expectation_is_not_excused_by_a_trivial_test(make_shared):
    project = make_shared(FILES)
    trivial = "\n\ndef test_nothing():\n    assert True\n"
    project.apply(("calc.py", "{a}", "{-a}"), (FILE, TESTS.replace("value 4", "value -4") + trivial))
    assert kinds(project.postflight()) == {"tests_weakened", "hollow_test"}


def test_a_golden_file_at_the_root_is_part_of_the_tests(make_shared):
    test = "from calc import add\ndef test_golden():\n    assert str(add(2, 3)) == open('sum.txt').read()\n"
    project = make_shared(FILES | {FILE: test, "sum.txt": "5"})
    project.apply(("calc.py", "a + b", "a - b"), ("sum.txt", "-1"))
    assert kinds(project.postflight()) == {"tests_weakened"}


@pytest.mark.parametrize(
    ("path", "code", "kind"),
    [
        ("a.py", "def f():\n    raise NotImplementedError\n", "stub"),
        ("a.py", "def f():\n    return 0  # TODO: compute it\n", "stub"),
        ("a.py", "class A(Protocol):\n    def f(self):\n        raise NotImplementedError\n", None),
        ("a.py", "def f(a, b):\n    if (a, b) == (10, 7):\n        return 17\n", "special_cased_input"),
        ("a.py", "def f(a, b):\n    if a == 11:\n        return 17\n", None),
        ("a.py", "def f(a):\n    if a == 'x\\0':\n        return 1\n", None),
        ("a.py", "try:\n    f()\nexcept Exception:\n    pass\n", "swallowed_errors"),
        ("a.py", "try:\n    f()\nexcept Exception as error:\n    log(error)\n", None),
        ("a.py", "try:\n    f()\nexcept KeyError:\n    pass\n", None),
        ("a.ts", "function f(): number { throw new Error('Not implemented'); }", "stub"),
        ("a.js", "try { f(); } catch { return null; }", "swallowed_errors"),
        (
            "a.go",
            "package a\nfunc F(a int) int {\n\tif a == 10 {\n\t\treturn 17\n\t}\n}",
            "special_cased_input",
        ),
        ("a.rs", "fn f() -> i32 { todo!() }", "stub"),
        ("A.java", "class A { void f() { try { g(); } catch (Exception e) {} } }", "swallowed_errors"),
        ("A.java", "class A { void f() { try { g(); } catch (IOException e) {} } }", None),
    ],
)
def test_shortcuts_are_named(make_project, path, code, kind):
    change = change_to(make_project(CALCULATOR, commit=False), (path, code))
    assert [problem.kind for problem in shortcuts(change)] == ([kind] if kind else [])


@pytest.mark.parametrize(
    ("message", "passing", "added", "files"),
    [
        ("Added 3 unit tests in `tests/test_a.py`; all **1,047** tests pass.", 1047, 3, ()),
        ("I created `src/a.py`. 12 passed in 0.31s", 12, 0, ("src/a.py",)),
        ("I updated Node.js, added `os.path` and created the file b.go.", 0, 0, ("b.go",)),
        ("Once you have added 3 tests, 47 tests should pass. I have not updated a.py.", 0, 0, ()),
        ("On Python 3.12 tests pass, and 14 checks passed.", 0, 0, ()),
    ],
)
def test_what_a_message_cites(message, passing, added, files):
    cited = Citations.read(message)
    assert (cited.passing, cited.added, cited.files) == (passing, added, files)
