"""Environments, report formats, and tools that are missing, crash or hang."""

import json
import subprocess
import sys
import time
import venv
from pathlib import Path

import psutil
import pytest

from moored.agents.tools.formats import read_cobertura, read_junit, read_sarif
from tests.agents.projects import CALC, ONLY_PYTEST, TESTS, details, kinds

FINDER = """\
import importlib.util, sys
class Finder:
    def find_spec(self, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {!r}) if name == "calc" else None
sys.meta_path.append(Finder())
"""


def missing(result):
    return {item["source"]: item["reason"] for item in result["missing"]}


def own_environment(project, *, with_pytest=True):
    venv.create(project.root / ".venv", symlinks=True)
    packages = next((project.root / ".venv").glob("lib/python*/site-packages"))
    if with_pytest:
        (packages / "tools.pth").write_text(str(Path(pytest.__file__).parents[1]))
    return packages


@pytest.mark.parametrize(("folder", "style"), [("src", "path"), ("lib", "path"), ("lib", "import hook")])
def test_the_baseline_imports_the_old_code_of_an_editable_install(make_project, folder, style):
    project = make_project(
        {f"{folder}/calc/__init__.py": CALC, "tests/test_calc.py": TESTS, "moored.toml": ONLY_PYTEST}
    )
    packages = own_environment(project)
    (packages / "calc_finder.py").write_text(FINDER.format(str(project.root / folder / "calc/__init__.py")))
    (packages / "calc.pth").write_text(
        str(project.root / folder) if style == "path" else "import calc_finder"
    )
    project.replace(f"{folder}/calc/__init__.py", "a * b", "a + b")
    result = project.postflight()
    assert (kinds(result), result["tests"]["old_failures"]) == ({"tests_broken"}, [])


def test_lines_run_in_subprocesses_and_scripts_are_covered_and_ignored_files_reach_the_baseline(make_project):
    test = """\
        import subprocess, sys
        import generated
        def test_it():
            subprocess.run([sys.executable, "script.py"], check=True)
        """
    files = {
        "test_it.py": test,
        "script.py": "",
        "library.py": "",
        "generated.py": "",
        ".gitignore": "generated.py",
    }
    project = make_project(files | {"moored.toml": ONLY_PYTEST})
    project.write("script.py", "import library\nlibrary.used()\nif not library:\n    print('never')\n")
    project.write("library.py", "def used(): return 1\ndef unused(): return 2\n")
    result = project.postflight()
    assert (
        details(result) == "library.py:2: no test ran changed line 2\nscript.py:4: no test ran changed line 4"
    )
    assert result["tests"]["fixed"] == []


def test_a_hanging_test_is_ended_with_its_children(make_project, tmp_path):
    pids = tmp_path / "pids"
    hang = f"""\
        import os, subprocess, time
        def test_hang():
            children = [subprocess.Popen(["sleep", "600"], start_new_session=own, env={{}}) for own in (0, 1)]
            with open({str(pids)!r}, "w") as file:
                print(os.getpid(), *(child.pid for child in children), file=file)
            time.sleep(600)
        """
    project = make_project({"moored.toml": "[checks]\ntimeout = 5\n" + ONLY_PYTEST})
    project.write("test_hang.py", hang)
    result = project.postflight()
    assert missing(result) == {"pytest": "timed out after 5 s, in test_hang.py::test_hang"}
    assert ("know" in result["grounded"], result["passed"], result["problems"]) == (False, False, [])
    assert_ended(pids)


def test_terminating_moored_ends_its_tools(make_project, tmp_path):
    pids = tmp_path / "pids"
    command = f"sleep 600 & echo $$ $! > {pids}.new; mv {pids}.new {pids}; wait"
    project = make_project({"moored.toml": f"[checks.slow]\ncommand = '{command}'\n"})
    project.write("data", "new")
    process = subprocess.Popen([sys.executable, "-m", "moored", "postflight"], cwd=project.root)
    while not pids.exists() and process.poll() is None:
        time.sleep(0.02)
    process.terminate()
    assert process.wait() == 3
    assert_ended(pids)


def assert_ended(pids):
    def is_running(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 5
    while (
        left := list(filter(is_running, map(int, pids.read_text().split())))
    ) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert left == []


def test_missing_and_crashing_tools_are_missing_evidence(make_project):
    settings = """\
        [checks.ruff]
        command = "no-such-linter"
        [checks.mypy]
        command = "sh -c 'echo INTERNAL ERROR >&2; exit 2'"
        [checks.native]
        command = "kill -SEGV $$"
        """
    project = make_project({"calc.py": CALC, "tests/test_calc.py": TESTS, "moored.toml": settings})
    own_environment(project, with_pytest=False)
    project.break_mul()
    result = project.postflight(
        payload={"vectors": {"know": 0.9, "coherence": 0.9}, "claims": {"tests_pass": 1}}
    )
    reasons = missing(result)
    assert reasons["ruff"].startswith("not installed")
    assert reasons["pytest"].startswith("not installed")
    assert reasons["mypy"] == "failed with code 2 (INTERNAL ERROR)"
    assert reasons["native"] == "crashed with signal 11"
    assert (result["calibration_score"], result["brier_score"], result["problems"]) == (None, None, [])
    assert project.cli("postflight", "--strict").exit_code == 1


def test_a_stale_report_counts_for_nothing(make_project):
    settings = "[checks.build]\ncommand = 'sh build.sh'\njunit = 'reports/*.xml'\n"
    script = """mkdir -p reports; echo '<testsuite><testcase name="a"/></testsuite>' > reports/a.xml"""
    project = make_project({"moored.toml": settings, "build.sh": script, ".gitignore": "reports/"})
    project.write("data", "x")
    assert project.postflight()["tests"]["passed"] == 1
    project.write("build.sh", "true")
    assert "wrote no JUnit report" in details(project.postflight())


def test_a_failed_command_does_not_pass_on_its_reports_word(make_project):
    script = """echo '<testsuite><testcase name="a"/></testsuite>' > "$1"\n"""
    project = make_project(
        {"moored.toml": "[checks.build]\ncommand = 'sh build.sh {junit}'", "build.sh": script}
    )
    project.append("build.sh", "echo 'the second module does not compile'; exit 1")
    result = project.postflight()
    assert ("tests_broken" in kinds(result), result["passed"]) == (True, False)
    assert "does not compile" in details(result)


def test_a_linter_comes_in_through_sarif_and_never_edits_files(make_project):
    settings = (
        "[checks.style]\ncommand = 'ruff check --no-fix --no-cache --output-format sarif -o {sarif} .'\n"
    )
    files = {"ruff.toml": "fix = true\nlint.select = ['F']\n", "a.py": "import os\n"}
    project = make_project(
        files | {"moored.toml": settings + "[checks.ruff]\n[checks.mypy]\nenabled = false\n"}
    )
    project.write("a.py", "import sys\nimport os\n")
    assert details(project.postflight()).splitlines()[:2] == [
        f"a.py:1: `sys` imported but unused ({name} F401)" for name in ("style", "ruff")
    ]
    assert project.read("a.py") == "import sys\nimport os\n"


def test_junit_and_cobertura(tmp_path):
    junit = b"""<testsuites><testsuite name="s">
        <testcase classname="c" name="a"/><testcase classname="c" name="a">
        <error type="java.lang.NullPointerException" message="boom"/></testcase>
        <testcase name="b"><skipped/></testcase></testsuite></testsuites>"""
    assert {test: (r.status, r.error) for test, r in read_junit(junit, tmp_path).items()} == {
        "s::c::a": ("passed", ""),
        "s::c::a[2]": ("failed", "NullPointerException"),
        "s::b": ("skipped", ""),
    }
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/a.go").touch()
    cobertura = f"""<coverage><sources><source>{tmp_path}/lib</source></sources><class filename="a.go">
        <lines><line number="3" hits="2"/><line number="4" hits="0"/></lines></class></coverage>"""
    assert list(read_cobertura(cobertura.encode(), tmp_path)) == [
        ("lib/a.go", 3, True),
        ("lib/a.go", 4, False),
    ]


def test_junit_tests_that_did_not_run_and_the_names_that_jest_junit_gives(tmp_path):
    junit = b"""<testsuite name="undefined"><testcase classname=" sub" name=" sub"/>
        <testcase name="a" status="notrun"/><testcase name="b" status="disabled"/></testsuite>"""
    statuses = {test: result.status for test, result in read_junit(junit, tmp_path).items()}
    assert statuses == {"sub": "passed", "a": "skipped", "b": "skipped"}


def test_sarif_bases_are_followed_and_a_run_that_failed_is_not_clean(tmp_path):
    place = {"physicalLocation": {"artifactLocation": {"uri": "a.c", "uriBaseId": "SRC"}}}
    run = {
        "originalUriBaseIds": {
            "SRC": {"uri": "src/", "uriBaseId": "TOP"},
            "TOP": {"uri": f"{tmp_path.as_uri()}/"},
        },
        "results": [{"message": {"text": "bad"}, "locations": [place]}],
    }
    assert [found.file for found in read_sarif(json.dumps({"runs": [run]}).encode(), tmp_path)] == ["src/a.c"]
    failed = {"runs": [{"invocations": [{"executionSuccessful": False}], "results": []}]}
    with pytest.raises(ValueError, match="did not run to the end"):
        list(read_sarif(json.dumps(failed).encode(), tmp_path))


def test_mypy_gives_a_verdict_when_a_module_changes_with_its_stub(make_project):
    project = make_project(
        {"a.py": "x = 1\n", "a.pyi": "x: int\n", "moored.toml": "checks.ruff.enabled = false"}
    )
    project.apply(("a.py", "x = y = 1\n"), ("a.pyi", "x: int\ny: Unknown\n"))
    result = project.postflight()
    assert ("mypy" in missing(result), kinds(result)) == (False, {"new_type_errors", "unchecked_change"})
