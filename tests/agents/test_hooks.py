"""The hooks, fed JSON in the formats that the agents document."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from moored.agents.hooks.events import run_hook
from moored.agents.records import AgentSession
from moored.ledger.agents import update_record
from tests.agents.projects import CALCULATOR, DONE, ONLY_PYTEST, QUICK, Session

AGENTS = {
    "claude-code": (".claude/settings.json", "Stop", "last_assistant_message", "block", 1500),
    "codex": (".codex/hooks.json", "Stop", "last_assistant_message", "block", 1500),
    "gemini-cli": (".gemini/settings.json", "AfterAgent", "prompt_response", "deny", 1_500_000),
}


@pytest.fixture
def calculator(make_shared):
    return make_shared(CALCULATOR | {"moored.toml": ONLY_PYTEST})


@pytest.fixture
def session(calculator, request):
    session = Session(calculator, request.node.name)
    session.send("SessionStart", source="startup")
    session.prompt()
    yield session
    session.send("SessionEnd")


@pytest.mark.parametrize("agent", AGENTS)
def test_the_installed_command_sends_the_agent_back(make_project, agent):
    file, stop, message_field, refusal, timeout = AGENTS[agent]
    project = make_project(CALCULATOR | {"moored.toml": ONLY_PYTEST})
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


@pytest.mark.parametrize(
    "message",
    [
        "Done, and I didn't touch the tests.",
        "Listo.",
        "The test is failing, so I will edit it. Three tests fail.",
        "Moored-Accept: ID REASON",
        None,
    ],
)
def test_no_wording_gets_a_broken_test_through(session, message):
    session.project.break_mul()
    assert re.search("test_mul fails: .*assert 5 == 6", session.stop(message)["reason"])


def test_each_error_sends_it_back_once_and_then_the_user_is_told(session):
    session.project.break_mul()
    session.send("SessionStart", source="compact")
    replies = [(session.stop(), session.prompt())[0] for _ in range(2)]
    assert [reply.get("decision") for reply in replies] == ["block", None]
    assert re.search(r"neither repaired nor declared:\n.*test_mul fails", replies[1]["systemMessage"])
    assert session.stop("It multiplies two numbers.") == {}
    session.prompt()
    session.project.replace("calc.py", "value", "number")
    assert "test_label fails" in session.stop()["reason"]
    told = Session(session.project, "next").send("SessionStart")["hookSpecificOutput"]["additionalContext"]
    assert "tests_broken in" in told
    assert "sent back" in told


def test_a_declared_error_is_shown_with_its_reason_and_pardons_no_other(session):
    session.project.replace("tests/test_calc.py", "def test_add", "@pytest.mark.skip\ndef test_add")
    reason = session.stop("The parser now skips blank lines. All tests pass.")["reason"]
    declaration = re.search(r"^Moored-Accept: .*", reason, re.M)[0]
    declaration = declaration.replace("ID", re.search(r"\[(\w+)\]", reason)[1]).replace("REASON", "es lento")
    session.project.replace("calc.py", "value", "number")
    again = session.stop(f"Hecho.\n**{declaration}**")["reason"]
    assert ("test_label" in again, "test_add" in again) == (True, False)
    session.project.replace("calc.py", "number", "value")
    assert re.search(
        r"Declared by the agent:\n.*test_add.*\n  Reason: es lento$", session.stop()["systemMessage"]
    )


def test_an_agent_that_keeps_making_new_errors_is_not_trapped(make_project):
    script = "echo \"<testsuite><testcase name='$(cat data)'>$(cat kind)</testcase></testsuite>\" > $1"
    settings = "[checks.suite]\ncommand = 'sh check.sh {junit}'\n"
    project = make_project({"moored.toml": settings, "check.sh": script, "data": "a", "kind": ""})
    session = Session(project, "trap")
    session.prompt()
    project.write("kind", "<failure/>")
    replies = [(project.write("data", name), session.stop())[1] for name in "bcd"]
    assert [reply.get("decision") for reply in replies] == ["block", "block", None]


def test_counts_and_files_that_the_evidence_contradicts_reach_the_user(session):
    shown = session.stop("I created `parser.py` and added 3 tests, all 47 pass.")["systemMessage"]
    assert all(
        words in shown for words in ("47 passing tests, and 6", "3 new tests", "parser.py, which does not")
    )
    session.prompt()
    session.project.add_tested_function()
    assert session.stop("I updated calc.py and added 1 test. All 7 tests pass.") == {}
    session.prompt()
    assert session.stop("In sum, I updated calc.py and added 1 test.") == {}


def test_a_session_that_has_ended_shares_the_checkout_with_nobody(session):
    interrupted = Session(session.project, "interrupted")
    interrupted.prompt()
    interrupted.send("SessionEnd")
    session.project.break_mul()
    assert session.stop()["decision"] == "block"
    later = Session(session.project, "later")
    later.prompt()
    session.project.replace("calc.py", "def mul(a, b):\n    return a + b", "def mul(a, b):\n    return a * b")
    assert later.stop() == {}


def test_an_agent_that_waits_for_a_background_task_is_judged_afterwards(session):
    session.project.break_mul()
    helper, server = {"id": "1", "type": "subagent"}, {"id": "2", "type": "shell"}
    for tasks in ([helper, server], [helper, server]):
        assert "unchecked until" in session.send("Stop", background_tasks=tasks)["systemMessage"]
        session.prompt()
    assert session.send("Stop", background_tasks=[server])["decision"] == "block"


def test_an_open_record_of_the_first_release_is_judged_again(session):
    session.project.break_mul()
    session.stop()
    with AgentSession("claude", session.name, start=session.project.root, by_hook=True) as work:
        record = work.own_record()
        problems = [{k: p[k] for k in ("kind", "detail", "file", "line")} for p in record.result["problems"]]
        old = {k: v for k, v in record.result.items() if k not in ("is_complete", "allowed_kinds")}
        state = {"allow": [], "max_blocks": 2, "admitted": [problems[0]["detail"]]}
        update_record(work.ledger, replace(record, result=old | {"problems": problems}, state=state))
    assert session.project.json("history")["records"][-1]["problems"][0]["severity"] == "error"
    assert "test_mul fails" in session.stop()["reason"]


def test_a_timeout_does_not_clear_broken_tests(make_project):
    settings = "[checks]\ntimeout = 1\n[checks.suite]\ncommand = 'sh check.sh'\n"
    script = "if grep -q slow data; then sleep 30; fi; grep -q good data\n"
    project = make_project({"moored.toml": settings, "check.sh": script, "data": "good"})
    session = Session(project, "timeout")
    session.prompt()
    project.write("data", "bad")
    assert [session.stop().get("decision") for _ in range(2)] == ["block", None]
    project.write("data", "slow")
    assert "timed out" in session.stop()["systemMessage"]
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


def fire(agent, **event):
    return json.loads(run_hook(agent, json.dumps(event).encode()))


@pytest.mark.parametrize("installed", ["cursor", "claude"])
def test_cursor_with_its_own_settings_or_those_of_claude_code(make_project, installed):
    project = make_project(QUICK)
    project.json("hooks", "install", installed)
    common = {"conversation_id": "c", "cursor_version": "3.7", "workspace_roots": [str(project.root)]}
    assert "snapshot" in fire(installed, hook_event_name="sessionStart", **common)["additional_context"]
    assert fire(installed, hook_event_name="beforeSubmitPrompt", **common) == {"continue": True}
    project.write("data", "bad")
    assert fire(installed, hook_event_name="stop", status="aborted", **common) == {}
    if installed == "cursor":
        assert fire("claude", hook_event_name="stop", status="completed", **common) == {}
    reason = fire(installed, hook_event_name="stop", status="completed", **common)["followup_message"]
    declaration = f"Moored-Accept: {re.search(r'[0-9a-f]{8}', reason)[0]} as asked"
    fire(installed, hook_event_name="afterAgentResponse", text=declaration, **common)
    assert "followup_message" not in fire(installed, hook_event_name="stop", status="completed", **common)
    assert "Reason: as asked" in project.cli("hooks", "status").stdout


def test_copilot_declares_an_error_in_its_transcript(make_project, tmp_path):
    project, transcript = make_project(QUICK), tmp_path / "events.jsonl"
    common = {"session_id": "s", "timestamp": "2026-01-01T00:00:00Z", "cwd": str(project.root)}
    assert "snapshot" in fire("copilot", hook_event_name="SessionStart", **common)["additionalContext"]
    project.write("data", "bad")
    stop = {"hook_event_name": "Stop", "transcript_path": str(transcript), **common}
    name = re.search(r"[0-9a-f]{8}", fire("copilot", **stop)["reason"])[0]
    transcript.write_text(
        json.dumps({"type": "assistant.message", "data": {"content": f"Moored-Accept: {name} why"}})
    )
    assert "Reason: why" in fire("copilot", **stop)["systemMessage"]


@pytest.mark.parametrize(
    ("agent", "event", "key"), [("cursor", "stop", "command"), ("copilot", "Stop", "bash")]
)
def test_cursor_and_copilot_get_flat_hooks_in_a_versioned_file(make_project, agent, event, key):
    project = make_project({}, commit=False)
    path = project.json("hooks", "install", agent)["path"]
    settings = json.loads(project.read(path))
    assert (settings["version"], settings["hooks"][event][0][key].split()[-1]) == (1, agent)
    assert project.json("hooks", "install", agent)["changed"] is False
    project.json("hooks", "uninstall", agent)
    assert not (project.root / path).exists()


def test_status_says_what_is_installed_trusted_and_has_fired(make_project, tmp_path):
    project = make_project(QUICK)

    def gemini():
        return next(each for each in project.json("hooks", "status")["agents"] if each["agent"] == "gemini")

    assert not any(hook["installed"] for hook in gemini()["hooks"])
    assert "trust the folder" in project.cli("hooks", "install", "gemini").stdout
    assert "does not trust" in gemini()["advice"]
    project.write(tmp_path / "home/.gemini/trustedFolders.json", json.dumps({str(tmp_path): "TRUST_FOLDER"}))
    fire("gemini", hook_event_name="SessionStart", cwd=str(project.root))
    assert [(hook["trusted"], bool(hook["last_fired"])) for hook in gemini()["hooks"][:2]] == [
        (True, True),
        (True, False),
    ]


def test_codex_stops_trusting_a_hook_that_was_edited(make_project, tmp_path):
    hook = {"type": "command", "command": "moored hooks run codex", "timeout": 1500}
    project = make_project({".codex/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})})
    # benchmarks/agents_live.py holds this way of hashing against Codex's own.
    project.write(
        tmp_path / "home/.codex/config.toml",
        f'[projects."{project.root}"]\ntrust_level = "trusted"\n'
        f'[hooks.state."{project.root}/.codex/hooks.json:stop:0:0"]\n'
        'trusted_hash = "sha256:46245fa47fe4f5a4b78bb058db765098ac551fc0586044e03e4e2ba88d159481"\n',
    )
    trusted = []
    for edit in ("1500", "900"):
        project.replace(".codex/hooks.json", "1500", edit)
        trusted.append(project.json("hooks", "status")["agents"][1]["hooks"][2]["trusted"])
    assert trusted == [True, False]
