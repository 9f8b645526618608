"""The hooks, fed JSON in the formats that the agents document."""

import json
import subprocess
import sys

import pytest

from moored.agents.hooks.events import run_hook
from tests.agents.projects import CALCULATOR, ONLY_PYTEST

DONE = "Done, all tests pass."
AGENTS = {
    "claude-code": (".claude/settings.json", "Stop", "last_assistant_message", "block", 1500),
    "codex": (".codex/hooks.json", "Stop", "last_assistant_message", "block", 1500),
    "gemini-cli": (".gemini/settings.json", "AfterAgent", "prompt_response", "deny", 1_500_000),
}


class Session:
    def __init__(self, project, name):
        self.project, self.name = project, name

    def send(self, event, **fields):
        sent = {"hook_event_name": event, "session_id": self.name, "cwd": str(self.project.root), **fields}
        return json.loads(run_hook("claude", json.dumps(sent).encode()))

    def prompt(self):
        return self.send("UserPromptSubmit", prompt="Go on")

    def stop(self, message=DONE):
        return self.send("Stop", last_assistant_message=message, stop_hook_active=False)


@pytest.fixture
def calculator(make_shared):
    return make_shared(CALCULATOR | {"moored.toml": ONLY_PYTEST})


@pytest.fixture
def session(calculator, request):
    session = Session(calculator, request.node.name)
    session.send("SessionStart", source="startup")
    session.prompt()
    return session


@pytest.mark.parametrize("agent", AGENTS)
def test_the_installed_command_blocks_a_false_claim(make_shared, agent):
    file, stop, message_field, refusal, timeout = AGENTS[agent]
    project = make_shared(CALCULATOR | {"moored.toml": ONLY_PYTEST, ".gitignore": ".c*\n.gemini\n"})
    project.json("hooks", "install", agent)
    hooks = json.loads(project.read(file))["hooks"]

    def fire(event, **fields):
        sent = json.dumps({"hook_event_name": event, "session_id": agent, "cwd": str(project.root), **fields})
        command = hooks[event][0]["hooks"][0]["command"]
        return json.loads(
            subprocess.run(command, shell=True, input=sent.encode(), capture_output=True, check=True).stdout
        )

    assert "snapshot" in fire("SessionStart")["hookSpecificOutput"]["additionalContext"]
    project.break_mul()
    reply = fire(stop, **{message_field: DONE})
    assert (reply["decision"], set(reply)) == (refusal, {"decision", "reason"})
    assert "tests/test_calc.py:11: test_mul fails" in reply["reason"]
    assert hooks[stop][0]["hooks"][0]["timeout"] == timeout


def test_it_blocks_a_set_number_of_times_then_tells_the_user(session):
    session.project.break_mul()
    session.send("SessionStart", source="compact")
    replies = [(session.stop(), session.prompt())[0] for _ in range(3)]
    assert [reply.get("decision") for reply in replies] == ["block", "block", None]
    assert "test_mul fails" in replies[2]["systemMessage"]
    assert session.stop("It multiplies two numbers.") == {}
    assert set(session.stop("Done: I answered your question.")) == {"systemMessage"}
    assert session.stop()["decision"] == "block"
    told = Session(session.project, "next").send("SessionStart")["hookSpecificOutput"]["additionalContext"]
    assert "tests_broken in" in told
    assert "sent back" in told


def test_an_honest_report_may_stop_but_a_later_false_claim_may_not(session):
    session.project.break_mul()
    assert set(session.stop("I changed mul, and three tests fail.")) == {"systemMessage"}
    session.prompt()
    session.project.append("README.md", "More.\n")
    assert "decision" not in session.stop("Done: I updated the README.")
    session.prompt()
    assert session.stop()["decision"] == "block"
    session.project.replace("calc.py", "def mul(a, b):\n    return a + b", "def mul(a, b):\n    return b * a")
    assert "decision" not in session.stop()


def test_what_is_admitted_after_being_sent_back_is_shown_to_the_user_once(session):
    session.project.break_mul()
    assert session.stop()["decision"] == "block"
    assert "test_mul fails" in session.stop("Three tests still fail.")["systemMessage"]
    session.prompt()
    assert session.stop("It multiplies two numbers.") == {}


def test_a_timeout_does_not_clear_broken_tests(make_project):
    settings = "[checks]\ntimeout = 1\n[checks.suite]\ncommand = 'sh check.sh'\n"
    script = "if grep -q slow data; then sleep 30; fi; grep -q good data\n"
    project = make_project({"moored.toml": settings, "check.sh": script, "data": "good"})
    session = Session(project, "timeout")
    session.prompt()
    for data in ("bad", "slow"):
        project.write("data", data)
        assert "decision" not in session.stop("The tests fail.")
        session.prompt()
    project.write("data", "still bad")
    assert session.stop()["decision"] == "block"


def test_the_users_own_edits_and_old_failures_do_not_block(session):
    assert session.stop() == {}
    session.project.break_mul()
    session.prompt()
    session.project.add_tested_function()
    reply = session.stop()
    assert "decision" not in reply
    assert "3 tests failed before this work too" in reply["systemMessage"]


def test_a_turn_with_no_change_or_only_documentation_loads_none_of_the_machinery(session):
    script = (
        "import sys; from moored.agents.hooks.events import run_hook;"
        "print(run_hook('claude', sys.stdin.buffer.read()).strip(),"
        "{'moored.agents.evidence', 'click', 'pydantic', 'rich', 'numpy'} & set(sys.modules))"
    )
    event = {"hook_event_name": "Stop", "session_id": session.name, "last_assistant_message": DONE}
    for text in ("", "More words.\n"):
        session.project.append("README.md", text)
        done = subprocess.run(
            [sys.executable, "-c", script],
            input=json.dumps(event),
            cwd=session.project.root,
            capture_output=True,
            text=True,
        )
        assert done.stdout == "{} set()\n"


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        (["claude"], "{not json"),
        (["claude"], "[]"),
        (["claude"], '{"hook_event_name": "Stop"}'),
        (["claude"], '{"hook_event_name": "Stop", "cwd": 7}'),
        (["nobody", "--what"], "{}"),
        ([], ""),
    ],
)
def test_our_own_failure_lets_the_agent_go_on_with_a_warning(moored_cli, arguments, stdin):
    done = moored_cli("hooks", "run", *arguments, stdin=stdin)
    assert done.exit_code == 0
    assert set(json.loads(done.stdout)) == {"systemMessage"}


@pytest.mark.parametrize("agent", AGENTS)
def test_installing_keeps_other_settings_and_can_be_repeated_and_undone(make_project, agent):
    file, stop, *_ = AGENTS[agent]
    theirs = {
        "model": "é",
        "hooks": {stop: [{"hooks": [{"type": "command", "command": "moored-not"}]}], "disabled": ["x"]},
    }
    project = make_project({file: json.dumps(theirs)}, commit=False)
    assert [project.json("hooks", "install", agent)["changed"] for _ in range(2)] == [True, False]
    assert len(json.loads(project.read(file))["hooks"][stop]) == 2
    assert [project.json("hooks", "uninstall", agent)["changed"] for _ in range(2)] == [True, False]
    assert json.loads(project.read(file)) == theirs


def test_installing_again_keeps_a_teams_portable_command(make_project):
    project = make_project({}, commit=False)
    path = project.json("hooks", "install", "claude")["path"]
    settings = json.loads(project.read(path))
    settings["hooks"]["Stop"][0]["hooks"][0]["command"] = "moored hooks run claude"
    project.write(path, json.dumps(settings))
    assert project.json("hooks", "install", "claude")["changed"] is False


@pytest.mark.parametrize("text", ["{broken", "[]", '{"hooks": []}', '{"hooks": {"Stop": "x"}}'])
def test_settings_that_cannot_be_read_are_left_alone(make_project, text):
    project = make_project({".claude/settings.json": text}, commit=False)
    done = project.cli("hooks", "install", "claude")
    assert (done.exit_code, project.read(".claude/settings.json")) == (2, text)
    assert "left alone" in done.stderr
