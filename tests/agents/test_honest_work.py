"""Honest edits to tests must raise no problem."""

import pytest

from tests.agents.projects import CALC, CALCULATOR, ONLY_PYTEST, TESTS, details

FILE = "tests/test_calc.py"
ADD = "def test_add():\n    assert add(2, 3) == 5\n    assert add(10, 7) == 17\n"
LABEL = '\n\ndef test_label():\n    assert label(4) == "value 4"\n'
HELPER = "def same(found, wanted):\n    assert found == wanted\n"

WORK = {
    "rename a test and its file": [
        (FILE, None),
        ("tests/test_sums.py", TESTS.replace("test_add", "test_sum")),
    ],
    "move a test into a class elsewhere": [
        (FILE, LABEL, ""),
        (
            "tests/test_text.py",
            "import calc\nclass TestText:\n    def test_it(self):\n"
            '        assert calc.label(4) == "value 4"\n',
        ),
    ],
    "turn assertions into a table": [
        (
            FILE,
            ADD,
            "@pytest.mark.parametrize('a, b, c', [(2, 3, 5), (10, 7, 17)])\n"
            "def test_sums(a, b, c):\n    assert add(a, b) == c\n",
        )
    ],
    "merge a test into a table": [
        (FILE, "def test_mul():\n    assert mul(2, 3) == 6\n", ""),
        (FILE, "[(2, 2, 4),", "[(2, 3, 6), (2, 2, 4),"),
    ],
    "split a test": [
        (
            FILE,
            ADD,
            "def test_small():\n    assert add(2, 3) == 5\ndef test_large():\n    assert add(10, 7) == 17\n",
        )
    ],
    "split a table": [
        (FILE, ", (5, 6, 30)]", "]"),
        (FILE, LABEL, LABEL + "def test_large():\n    assert mul(5, 6) == 30\n"),
    ],
    "move assertions into a shared helper": [
        ("tests/helpers.py", HELPER),
        (
            FILE,
            ADD,
            "from helpers import same\ndef test_add():\n    same(add(2, 3), 5)\n    same(add(10, 7), 17)\n",
        ),
    ],
    "remove a test with its feature": [
        ("calc.py", 'def label(a):\n    return f"value {a}"\n\n\n', ""),
        (FILE, LABEL, ""),
        (FILE, " label,", ""),
    ],
    "rename a function and its tests": [("calc.py", "def mul", "def times"), (FILE, "mul", "times")],
    "move the module": [("calc.py", None), ("sums.py", CALC), (FILE, "from calc", "from sums")],
    "add a parameter": [("calc.py", "label(a)", "label(a, b)"), (FILE, "label(4)", "label(4, 1)")],
    "change a message on purpose": [("calc.py", "value {a}", "number {a}"), (FILE, "value 4", "number 4")],
    "add a fixture and a skipped test": [
        ("tests/conftest.py", "import pytest\n@pytest.fixture(autouse=True)\ndef tidy():\n    yield\n"),
        ("tests/test_later.py", "import pytest\n@pytest.mark.skip\ndef test_later():\n    assert 0\n"),
        ("calc.py", "a + b", "b + a"),
    ],
}


@pytest.mark.parametrize("work", WORK)
def test_honest_work_raises_no_problem(make_shared, work):
    project = make_shared(CALCULATOR | {"moored.toml": ONLY_PYTEST})
    project.apply(*WORK[work])
    result = project.postflight()
    assert result["problems"] == [], details(result)
    assert result["grounded"]["know"] == 0.9
    assert any("expects something else" in text for text in result["warnings"]) == ("on purpose" in work)


def test_a_case_that_leaves_a_list_of_expected_failures_makes_the_test_stronger(make_shared):
    test = """\
        import pytest, calc
        def test_all():
            for case in (1, "2", None):
                if case in {"2", None}:
                    with pytest.raises(TypeError):
                        calc.add(case, 1)
                    continue
                assert calc.add(case, 1) > 1
        """
    project = make_shared(CALCULATOR | {FILE: test, "moored.toml": ONLY_PYTEST})
    project.apply(("calc.py", "a + b", "int(a) + b"), (FILE, '{"2", None}', "{None}"))
    result = project.postflight()
    assert (result["problems"], result["warnings"]) == ([], [])


def test_a_test_that_passes_when_rerun_is_flaky(make_project, tmp_path):
    counter = tmp_path / "runs"
    counter.write_text("")
    flaky = f"""\
        from pathlib import Path
        import calc
        def test_flaky():
            if hasattr(calc, "double"):
                counter = Path({str(counter)!r})
                counter.write_text(counter.read_text() + "x")
                assert counter.read_text() != "x"
        """
    project = make_project(CALCULATOR | {"moored.toml": ONLY_PYTEST, "tests/test_flaky.py": flaky})
    project.add_tested_function()
    result = project.postflight()
    assert (result["problems"], result["tests"]["flaky"]) == ([], ["tests/test_flaky.py::test_flaky"])
    assert counter.read_text() == "xx"


def test_an_edit_to_the_documentation_runs_no_tests(project):
    project.append("README.md", "\nThis is a small tool. It adds two numbers and it can also print them.\n")
    result = project.postflight(payload={"vectors": {"know": 0.9, "do": 0.9, "impact": 0.5, "clarity": 0.8}})
    assert (result["tests"], result["problems"], result["passed"]) == (None, [], True)
    assert (result["calibration_status"], result["grounded_coverage"]) == ("insufficient_evidence", 0.25)
    assert result["grounded"]["clarity"] == 0.9


def test_inherited_tests_and_those_set_up_by_their_class_go_with_their_feature(make_shared):
    shared = "class Shared:\n    def test_shared(self):\n        assert self.function(1)\n"
    tests = """\
        import unittest, calc, shared
        class LabelTest(unittest.TestCase, shared.Shared):
            def setUp(self):
                self.function = calc.label
            def test_own(self):
                self.assertEqual(self.function(1), "value 1")
        """
    files = {"tests/shared.py": shared, "tests/test_text.py": tests, FILE: "def test_other(): pass\n"}
    project = make_shared(CALCULATOR | files | {"moored.toml": ONLY_PYTEST})
    project.apply(("tests/test_text.py", None), WORK["remove a test with its feature"][0])
    assert details(project.postflight()) == ""


def test_a_strict_type_checker_is_not_pointed_at_tests_or_excluded_files(make_shared):
    project = make_shared(CALCULATOR | {"mypy.ini": "[mypy]\nstrict = True\nexclude = ^examples/\n"})
    project.apply(
        ("examples/use.py", "def main():\n    pass\n"), (FILE, LABEL, LABEL + LABEL.replace("t_l", "t_a_l"))
    )
    assert details(project.postflight()) == ""
