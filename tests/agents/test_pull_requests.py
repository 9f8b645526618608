"""The gate, accepted findings, SARIF and the Markdown summary."""

import json

import pytest

from moored.agents.tools.formats import read_sarif
from tests.agents.projects import QUICK, Session

HOSTILE = "a|b <img src=x> `@everyone`"


@pytest.fixture
def branch(make_project):
    project = make_project(QUICK | {"check.sh": "cat data; grep -q good data\n"})
    project.git("switch", "-qc", "work")
    return project


def gates(project):
    flags = (["--fail-on", "error"], ["--fail-on", "warning"], ["--strict"])
    return [project.cli("postflight", "--base", "main", *flag).exit_code for flag in flags]


def test_a_warning_passes_the_recommended_gate_and_not_the_strict_one(branch):
    branch.write("a.rb", "# TODO: write it\n")
    assert gates(branch) == [0, 1, 1]


@pytest.mark.parametrize(
    "command",
    ["no-such-toolchain test", "sleep 30", "echo '<testsuite><testcase' > {junit}", "echo '<p/>' > {junit}"],
)
def test_a_check_with_no_verdict_passes_no_gate_and_traps_no_agent(make_project, command):
    project = make_project({"moored.toml": f'[checks]\ntimeout = 1\n[checks.suite]\ncommand = "{command}"\n'})
    session = Session(project, "one")
    session.prompt()
    project.write("data", "new")
    reply = session.stop()
    assert set(reply) == {"systemMessage"}
    assert "No evidence from suite" in reply["systemMessage"]
    assert project.cli("postflight", "--fail-on", "error").exit_code == 1


def test_one_finding_is_accepted_in_a_trailer_and_stays_visible(branch, tmp_path):
    branch.write("data", HOSTILE)
    branch.commit()
    name = branch.postflight("--base", "main")["problems"][0]["id"]
    branch.git(
        "commit", "-q", "--allow-empty", "-m", f"Accept\n\nMoored-Accept: {name}\nMoored-Accept: 00000000 x"
    )
    assert gates(branch) == [1, 1, 1]
    branch.git(
        "commit", "-q", "--allow-empty", "-m", f"Accept\n\nMoored-Accept: {name} the format was dropped"
    )
    sarif, summary = tmp_path / "out.sarif", tmp_path / "out.md"
    done = branch.cli("postflight", "--base", "main", "--strict", "--sarif", sarif, "--markdown", summary)
    assert (done.exit_code, "accepted: the format was dropped" in done.stdout) == (0, True)
    assert "A commit accepts 00000000, and no problem has that id." in done.stdout
    (found,) = json.loads(sarif.read_text())["runs"][0]["results"]
    assert found["suppressions"][0]["justification"] == "the format was dropped"
    assert (
        "`` quick fails: a\\|b <img src=x> `@everyone` `` | ` the format was dropped ` |"
        in summary.read_text()
    )


def test_sarif_has_each_problem_at_its_place(branch, tmp_path):
    branch.write("new dir/a.rb", "\n# TODO: write it\n")
    branch.cli("postflight", "--sarif", tmp_path / "out.sarif")
    (found,) = read_sarif((tmp_path / "out.sarif").read_bytes(), branch.root)
    assert (found.file, found.line, found.code, found.is_minor) == ("new dir/a.rb", 2, "stub", True)
