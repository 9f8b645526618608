"""Work in worktrees and submodules, and in checkouts whose line endings git converts."""

import pytest

from tests.agents.projects import QUICK, Project, Session, kinds


@pytest.mark.parametrize("place", ["../beside", ".claude/worktrees/inside"])
@pytest.mark.parametrize("stays_there", [True, False])
def test_a_break_committed_in_a_new_worktree_is_sent_back(make_project, place, stays_there):
    project = make_project(QUICK)
    session = Session(project, "one")
    session.prompt()
    project.git("worktree", "add", "-q", "-b", "work", place)
    folder = (project.root / place).resolve()
    (folder / "data").write_text("bad")
    project.git("-C", folder, "commit", "-qam", "Work")
    where = {"cwd": str(folder)} if stays_there else {}
    assert f"In the worktree {folder}" in session.send("Stop", **where)["reason"]
    assert "decision" not in session.send("Stop", **where)


def test_a_worktree_that_another_session_works_in_is_not_held_against_this_one(make_project, tmp_path):
    project = make_project(QUICK)
    session = Session(project, "one")
    session.prompt()
    project.git("worktree", "add", "-q", "-b", "work", "../theirs")
    Session(project, "two").send("UserPromptSubmit", cwd=str(tmp_path / "theirs"))
    (tmp_path / "theirs/data").write_text("bad")
    assert session.stop() == {}


@pytest.mark.parametrize("broken", ["data", "lib/data"])
def test_a_turn_that_ends_inside_a_submodule(make_project, tmp_path, broken):
    Project(tmp_path / "library", {"data": "good"})
    project = make_project(QUICK | {"check.sh": "grep -q good data && grep -q good lib/data\n"})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", tmp_path / "library", "lib")
    project.commit()
    session = Session(project, "one")
    session.prompt()
    project.write(broken, "bad")
    project.git("-C", "lib", "commit", "-qam", "Work", "--allow-empty")
    assert "quick fails" in session.send("Stop", cwd=str(project.root / "lib"))["reason"]
    result = project.postflight("--base", "main")
    assert (kinds(result), result["changed_files"]) == ({"tests_broken"}, 1)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_old_copy_has_the_line_endings_of_the_checkout(make_project, ending):
    script = "set -e\n" + f"test $(wc -c < data) = {len('good' + ending)}\n" + "grep -q good data\n"
    project = make_project(QUICK | {"check.sh": script, "data": f"good{ending}"}, commit=False)
    project.git("config", "core.autocrlf", "true")
    project.commit()
    project.write("data", f"evil{ending}")
    assert kinds(project.postflight()) == {"tests_broken"}


def test_a_turn_that_ends_outside_any_repository(make_project, tmp_path, monkeypatch):
    project = make_project(QUICK)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    session = Session(project, "one")
    session.prompt()
    project.write("data", "bad")
    assert session.send("Stop", cwd=str(tmp_path))["decision"] == "block"
