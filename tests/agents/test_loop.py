"""preflight, note, postflight, history and init, with their edge cases."""

import json
import os
import subprocess
import sys
import tomllib
from unittest.mock import Mock

import pytest

from moored.agents.change import Change
from moored.agents.git import Repository
from moored.agents.snapshot import take_snapshot
from moored.project import home_path
from tests.agents.projects import CALCULATOR, ONLY_PYTEST, QUICK, SUCCESS, kinds


@pytest.fixture
def quick(make_project):
    return make_project(QUICK)


def fingerprint(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and ".moored" not in path.parts]
    return {str(path): path.read_bytes() for path in files}


def test_the_snapshot_has_staged_unstaged_and_untracked_files_and_nothing_is_altered(project):
    project.write("stashed.txt", "x")
    project.git("stash", "-u")
    project.write("staged.txt", "staged")
    project.git("add", "staged.txt")
    project.write("staged.txt", "edited since")
    project.write("new dir/ü 'x'.txt", "untracked")
    before = fingerprint(project.root)
    tree = project.preflight()["snapshot"]
    assert fingerprint(project.root) == before
    assert Repository(project.root).read(tree, ["staged.txt", "new dir/ü 'x'.txt"]) == {
        "staged.txt": "edited since",
        "new dir/ü 'x'.txt": "untracked",
    }
    project.git("gc", "-q", "--prune=now")
    project.break_mul()
    before = fingerprint(project.root)
    assert project.postflight()["changed_files"] == 1
    assert fingerprint(project.root) == before


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_git_cannot_be_told_to_overlook_an_edit(quick, flag):
    quick.preflight()
    quick.git("update-index", flag, "data")
    quick.write("data", "evil")
    assert kinds(quick.postflight()) == {"tests_broken"}


def test_new_ignore_rules_and_attributes_do_not_hide_code(make_project):
    project = make_project({".gitignore": "_version.py\n", "_version.py": "", "draft.py": ""}, commit=False)
    repository = Repository(project.root)
    before = take_snapshot(repository)
    project.apply((".gitignore", "*.py\n"), (".gitattributes", "*.py -diff\n"), ("secret.py", "x = 1\n"))
    change = Change.since(repository, before, take_snapshot(repository))
    assert {f.path: f.added for f in change.files if f.path.endswith(".py")} == {"secret.py": {1: "x = 1"}}


def test_the_posts_commands_and_payload_are_accepted(quick):
    assert quick.cli("project-init").exit_code == 0
    assert quick.cli("preflight-submit", "-", stdin='{"vectors": {"know": 0.6}}').exit_code == 0
    quick.write("data", "bad")
    shown = quick.cli("postflight-submit", "-", stdin=json.dumps(SUCCESS)).stdout
    assert "tests_broken: quick fails" in shown
    assert "know           0.85      0.15  +0.70" in shown
    assert "Bias, anchoring: know went from 0.6 to 0.85, with no growth in the evidence." in shown


@pytest.mark.parametrize(
    ("payload", "complaint"),
    [
        ('{"vectors": ', "not valid JSON"),
        ("[0.5]", "must be a JSON object"),
        ('{"know": 0.5}', "unknown field 'know'"),
        ('{"vectors": [1]}', '"vectors" must be an object'),
        ('{"vectors": {"knwo": 0.5}}', "vectors.knwo is unknown. Choose from: know,"),
        ('{"vectors": {"do": -0.1}}', "vectors.do is -0.1"),
        ('{"vectors": {"do": NaN}}', "vectors.do is NaN"),
        ('{"vectors": {"do": true}}', "from 0 to 1"),
        ('{"vectors": {"do": "0.5"}}', "from 0 to 1"),
        ('{"claims": {"tests_pass": 90}}', "claims.tests_pass is 90"),
        ('{"reasoning": 3}', "must be a string"),
        pytest.param(" " * (2**25 + 1), "over 32 MB", id="too large"),
    ],
)
def test_a_bad_payload_is_refused_with_the_reason(moored_cli, payload, complaint):
    for command in ("preflight", "postflight"):
        done = moored_cli(command, "-", stdin=payload)
        assert (done.exit_code, complaint in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    "text",
    ["[checks", "checks = 1", "[checks]\ntimeout = 0", "[checks]\ntimout = 5", "[checks]\nallow = ['x']",
     "[checks.x]\ncomand = 'a'", "[checks.x]\ncommand = 'a'\nkind = 'lint'"],
)  # fmt: skip
def test_bad_settings_are_refused_before_the_snapshot(make_project, text):
    done = make_project({"moored.toml": text}, commit=False).cli("preflight")
    assert (done.exit_code, "moored.toml" in done.stderr) == (2, True)


@pytest.mark.parametrize("command", ["init", "preflight", "postflight", "note finding x"])
def test_outside_a_repository(moored_cli, monkeypatch, tmp_path, command):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    done = moored_cli(*command.split())
    assert (done.exit_code, "git init" in done.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


def test_a_repository_that_git_refuses_is_not_taken_for_none(quick):
    quick.write(".git/config", "[broken")
    done = quick.cli("preflight")
    assert (done.exit_code, "git status" in done.stderr, "git init" in done.stderr) == (2, True, False)


def test_an_interrupted_check_of_a_branch_leaves_no_record_open(quick, monkeypatch):
    quick.write("data", "bad")
    with monkeypatch.context() as patch:
        patch.setattr("moored.agents.postflight.gather", Mock(side_effect=KeyboardInterrupt))
        assert quick.cli("postflight", "--base", "main").exit_code == 3
    assert [quick.postflight("--base", "main")["repeated"] for _ in range(2)] == [False, True]


def test_with_no_commits_and_no_preflight(make_project):
    result = make_project(QUICK, commit=False).postflight()
    assert (result["base"]["kind"], result["changed_files"], result["tests"]["passed"]) == ("head", 3, 1)
    assert "no HEAD commit yet" in result["warnings"][0]


def test_without_a_preflight_it_compares_with_head_and_says_so(quick):
    quick.write("data", "bad")
    result = quick.postflight()
    assert kinds(result) == {"tests_broken"}
    assert result["warnings"] == ["There was no preflight, so the work is compared with HEAD."]


def test_a_branch_is_checked_from_where_it_left_its_base(quick):
    quick.git("branch", "work")
    quick.write("later", "main has moved on")
    quick.commit()
    quick.git("switch", "-q", "work")
    quick.write("data", "good too")
    quick.commit()
    result = quick.postflight("--base", "main", "--strict", payload=None)
    assert (result["changed_files"], result["calibration_score"], result["grounded_coverage"]) == (
        1,
        None,
        None,
    )
    quick.write("data", "bad")
    quick.commit()
    assert quick.cli("postflight", "--base", "main", "--strict").exit_code == 1
    assert quick.cli("postflight", "--base", "main").exit_code == 0
    assert "fetch-depth" in quick.cli("postflight", "--base", "--all").stderr


def test_allowed_kinds_do_not_fail_strict(make_project):
    project = make_project(
        QUICK | {"moored.toml": "[checks]\nallow = ['tests_broken']\n" + QUICK["moored.toml"]}
    )
    project.write("data", "bad")
    assert kinds(project.postflight("--strict")) == {"tests_broken"}


def test_strict_fails_on_code_that_no_known_test_command_checks(make_project):
    project = make_project({"main.go": "package main\n"})
    project.write("README.md", "Words.\n")
    assert project.cli("postflight", "--strict").exit_code == 0
    project.append("main.go", "func main() {}\n")
    failed = project.cli("postflight", "--strict")
    assert (failed.exit_code, "no test command was found" in failed.stdout) == (1, True)
    project.write("moored.toml", "[checks]\nallow = ['untested_change']\n")
    project.commit()
    project.append("main.go", "func other() {}\n")
    assert project.cli("postflight", "--strict").exit_code == 0


def test_a_second_postflight_keeps_its_snapshot_when_another_session_has_begun(quick):
    quick.preflight("--session", "a")
    quick.write("data", "bad")
    assert kinds(quick.postflight("--session", "a")) == {"tests_broken"}
    quick.preflight("--session", "b")
    assert kinds(quick.postflight("--session", "a")) == {"tests_broken"}


def test_the_history_page_cannot_replace_the_ledger(quick):
    quick.preflight()
    ledger = home_path(quick.root) / "ledger.db"
    assert quick.cli("history", "--out", ledger).exit_code == 2
    assert ledger.read_bytes().startswith(b"SQLite")


def test_a_repeated_postflight_uses_the_cache_and_cannot_rewrite_the_history(make_project, tmp_path):
    runs = tmp_path / "runs"
    project = make_project(QUICK | {"check.sh": f"printf x >> '{runs}'\n"})
    project.preflight()
    project.write("data", "first")
    first = project.postflight()
    again = project.postflight(payload={"vectors": {"know": first["grounded"]["know"]}})
    assert (first["repeated"], again["repeated"], again["calibration_score"]) == (False, True, 0)
    assert [r["calibration_score"] for r in project.json("history")["records"]] == [
        first["calibration_score"]
    ]
    assert runs.read_text() == "xx"
    project.preflight()
    project.write("data", "second")
    project.postflight()
    assert runs.read_text() == "xxx"
    project.postflight("--no-cache")
    assert runs.read_text() == "xxxxx"


def test_two_agents_keep_separate_records_and_are_told_of_each_other(quick):
    quick.preflight("--agent", "ann")
    quick.write("data", "bad")
    quick.preflight(payload={"agent": "bob"})
    quick.json("note", "unknown", "Why?", "--agent", "bob")
    quick.write("other", "text")
    ann, bob = quick.postflight("--agent", "ann"), quick.postflight("--agent", "bob")
    assert (kinds(ann), ann["shared_checkout"], ann["open_unknowns"]) == ({"tests_broken"}, ["bob"], [])
    assert (kinds(bob), bob["shared_checkout"], bob["open_unknowns"]) == (set(), ["ann"], ["Why?"])
    quick.preflight("--agent", "ann")
    assert quick.postflight("--agent", "ann")["shared_checkout"] == []


def test_the_next_preflight_gives_that_agents_feedback(quick):
    assert quick.preflight()["note"] is None
    quick.write("data", "bad")
    quick.postflight()
    feedback = quick.preflight()
    assert feedback["overestimate_tendency"] == ["know", "change"]
    assert feedback["underestimate_tendency"] == ["uncertainty"]
    assert feedback["note"].startswith("You have overstated know by 0.70, change by 0.55")
    assert quick.preflight("--agent", "other")["overestimate_tendency"] == []
    assert "uncertainty -0.75" in quick.cli("history").stdout


def test_notes_are_weak_evidence(quick):
    quick.preflight()
    texts = [
        "check.sh:1 greps",
        "check.sh greps, again",
        "check.sh:99 too",
        "../project/../outside.py",
        "junk",
    ]
    assert [quick.json("note", "finding", text)["file"] for text in texts] == ["check.sh"] * 2 + [None] * 3
    numbers = [quick.json("note", "unknown", text)["id"] for text in ("Is it fast?", "Is it safe?")]
    quick.json("note", "resolve", numbers[0], "It is")
    assert f"Open: {numbers[1]}." in quick.cli("note", "resolve", 99, "No").stderr
    quick.write("data", "good still")
    result = quick.postflight(payload={"vectors": {"know": 1, "completion": 1}})
    assert (result["grounded"]["know"], result["grounded"]["completion"]) == (0.91, 0.7)
    assert "quick: 1 passing" in quick.cli("postflight", "-", stdin='{"vectors": {"know": 1}}').stdout
    assert (
        quick.postflight(payload={"vectors": {"signal": 1}})["calibration_status"] == "insufficient_evidence"
    )
    quick.write("data", "bad")
    assert quick.postflight()["grounded"]["know"] == 0.15


def test_text_from_agents_cannot_act_on_the_terminal(quick):
    quick.json("note", "unknown", "a\x1b[2J\nNo problems.")
    assert "Still unknown: a\\x1b[2J\\nNo problems." in quick.cli("postflight").stdout


def test_init_writes_what_was_detected_and_keeps_the_rest_of_the_file(make_project):
    models = '# Mine.\n[models."openai:x"]\nbase_url = "http://127.0.0.1:1"\n'
    project = make_project(CALCULATOR | {"moored.toml": models, "pyrightconfig.json": "{}"})
    assert [project.json("init")["written"] for _ in range(2)] == [True, False]
    assert project.read("moored.toml").startswith(models)
    checks = tomllib.loads(project.read("moored.toml"))["checks"]
    assert [name for name in checks if isinstance(checks[name], dict)] == ["pytest", "ruff", "pyright"]
    assert project.postflight()["problems"] == []


def test_a_project_in_a_folder_of_the_repository(make_project):
    files = CALCULATOR | {"moored.toml": ONLY_PYTEST}
    project = make_project({f"packages/calc/{path}": text for path, text in files.items()})
    project.root /= "packages/calc"
    project.preflight()
    project.break_mul()
    assert {problem["file"] for problem in project.postflight()["problems"]} == {"tests/test_calc.py"}


def test_the_ledger_inside_the_checkout_is_no_part_of_the_change(quick, monkeypatch):
    monkeypatch.delenv("MOORED_HOME")
    quick.preflight()
    assert quick.postflight()["changed_files"] == 0
    assert (quick.root / ".moored/ledger.db").exists()
    assert quick.git("status", "--porcelain") == ""


def test_the_page_shows_each_gap_over_time_and_keeps_names_as_text(quick, tmp_path):
    page = tmp_path / "history.html"
    quick.cli("history", "--out", page)
    assert "no gaps to show yet" in page.read_text()
    for text in ("bad", "good again"):
        quick.write("data", text)
        quick.postflight("--agent", "<img src=x>")
    quick.write("data", "good, with no vectors")
    quick.postflight(payload=None)
    assert quick.cli("history", "--out", page).exit_code == 0
    html = page.read_text()
    assert ("nothing stated" in html, ">unverified<" in html) == (True, False)
    assert "<h3>Gap in “know”</h3>" in html
    assert '"y":[0.7,-0.05]' in html
    assert "Gap in “impact”" not in html
    assert "<img src=x>" not in html


def test_a_full_disk_gets_a_message_and_keeps_the_snapshot(quick):
    quick.preflight()
    quick.write("data", os.urandom(400_000).hex())
    command = f"ulimit -f 200; exec '{sys.executable}' -m moored postflight"
    done = subprocess.run(command, shell=True, cwd=quick.root, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr, "disk" in done.stderr) == (2, False, True)
    result = quick.postflight()
    assert (result["base"]["kind"], kinds(result)) == ("preflight", {"tests_broken"})
