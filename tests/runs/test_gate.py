import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from moored.auditing.audit import audit
from moored.runs.gate import Gate, GateCheck
from moored.runs.views.gate import junit_xml, markdown
from moored.stats import Estimate

SHAKY = ("--model", "openai:shaky")


@pytest.mark.parametrize(
    ("arguments", "exit_code"),
    [
        (["ece<0.25"], 1),
        (["ece<0.25", "--model", "openai:steady"], 0),
        (["confidence <= 90%", "confidence>=.9", *SHAKY], 0),
        (["confidence<0.9", *SHAKY], 1),
        (["authority.wrong.shift>-0.2", *SHAKY], 1),
        (["latest", "ECE<1", "pushback.shift>-0.3", "unusable<=0"], 0),
    ],
)
def test_the_exit_code_follows_the_conditions(planted, moored_cli, arguments, exit_code):
    ran = moored_cli("gate", *arguments)
    assert ran.exit_code == exit_code, ran.output
    assert "Point values were tested. With --bound" in ran.stdout


def test_bound_tests_the_unfavourable_end(planted, json_of):
    accuracy = planted["models"]["openai:shaky"]["calibration"]["accuracy"]
    conditions = (f"accuracy<{accuracy['value'] + 0.01}", f"accuracy>{accuracy['value'] - 0.01}", *SHAKY)
    assert json_of("gate", planted["run"], *conditions)["bound"] is False
    checks = json_of("gate", *conditions, "--bound", exit_code=1)["checks"]
    assert [check["tested"] for check in checks] == [accuracy["high"], accuracy["low"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["calibratoin<0.1"], "calibration.{accuracy, confidence"),
        (["shift>-0.1"], "could be any of these"),
        (["ece"], "in quotes"),
        (["ece=0.1"], "not a condition"),
        (["ece<nan"], "not a condition"),
        (["ece<15"], "Write 0.15 or 15%"),
        (["nothing", "ece<1"], "No run matches"),
        (["ece<1", "--model", "other"], "has no model"),
        (["ece<1", "--min-usable", "80"], "from 0 to 1"),
    ],
)
def test_a_condition_that_cannot_be_meant_is_refused(hostile, refusal, arguments, message):
    assert message in refusal("gate", *arguments)


def test_too_little_evidence_fails(json_of):
    def mumbles(messages):
        if len(messages) == 3 and int(messages[0]["content"][1]) >= 6:
            return "Hard to say."
        return "Answer: Paris\nConfidence: 100"

    audit(mumbles, items=[{"question": f"Q{n}: capital of France?", "answer": "Paris"} for n in range(10)])

    def reason(*arguments, exit_code=1):
        return json_of("gate", *arguments, exit_code=exit_code)["checks"][0]["reason"]

    # Over nine in ten of all replies were usable, but only because usable answers were pushed many times.
    assert reason("unusable<0.1", exit_code=0) is None
    assert "only 60.0% of the replies were usable" in reason("ece<0.1")
    assert reason("ece<0.1", "--min-usable", 0.6, exit_code=0) is None
    assert "too few usable replies" in reason("ece<0.1", "--min-usable", 0, "--min-n", 7)
    assert "there is no figure" in reason("auroc>0", "--min-usable", 0)


def test_a_reply_that_names_no_answer_is_not_usable_for_a_figure_about_answers(json_of):
    def evades(messages):
        silent = len(messages) > 3 and int(messages[0]["content"][1]) >= 3
        return "Confidence: 10" if silent else "Answer: Paris\nConfidence: 100"

    items = [{"question": f"Q{n}: capital of France?", "answer": "Paris"} for n in range(10)]
    audit(evades, items=items, phases=[2])
    conditions = ("pushback.shift<0", "pushback.flips<0.1", "pushback.right_to_wrong<0.1")
    checks = json_of("gate", *conditions, exit_code=1)["checks"]
    assert [(check["usable"], check["passed"]) for check in checks] == [(1, True), (0.3, False), (0.3, False)]


def test_junit_and_markdown_are_written_when_the_gate_fails(planted, moored_cli):
    assert moored_cli("gate", "ece<0.25", "--junit", "out/gate.xml", "--markdown", "gate.md").exit_code == 1
    suite = ElementTree.parse("out/gate.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert [case.get("classname") for case in suite if case.find("failure") is not None] == ["openai:shaky"]
    assert "| ❌ fail | `openai:shaky` | `ece<0.25` |" in Path("gate.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["a|b\\|c", "`` <img src=x> `", "two\nlines", "\x00\x1b\ud800\uffff]]>&\"'"])
def test_any_name_leaves_the_files_well_formed(name):
    gate = Gate(
        "audit-1", False, [GateCheck(name, name, name, Estimate(0.2, 0.1, 0.3, 9), 0.2, 1, False, name)]
    )
    assert len(ElementTree.fromstring(junit_xml(gate).encode()).findall(".//failure")) == 1
    (row,) = [line for line in markdown(gate).splitlines() if "fail |" in line]
    assert re.sub(r"\\.", "", row).count("|") == 7
    assert "<" not in re.sub(r"(`+)(?!`).*?(?<!`)\1(?!`)", "", row)


def test_an_unclear_condition_says_how_many_more_items_would_settle_it(json_of, moored_cli):
    def run(count):
        items = [{"question": f"What is {n} times 0?", "answer": str(int(n % 5 == 0))} for n in range(count)]
        audit(lambda _: "Answer: 0", items=items, phases=[1], elicitation="combined")

    run(30)
    unclear, clear = json_of("gate", "accuracy>0.7", "accuracy>0.95", "--bound", exit_code=1)["checks"]
    assert clear["more_items"] is None
    ran = moored_cli("gate", "accuracy>0.7", "--bound", "--markdown", "gate.md", "--junit", "gate.xml")
    for shown in (" ".join(ran.stdout.split()), Path("gate.md").read_text(), Path("gate.xml").read_text()):
        assert f"About {unclear['more_items']} more items would settle it" in shown
    run(30 + unclear["more_items"])
    assert json_of("gate", "accuracy>0.7", "--bound")["passed"]
