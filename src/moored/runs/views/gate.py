"""A gate's outcome for the terminal, JSON, JUnit XML and Markdown."""

import re
from xml.etree import ElementTree

from rich.console import RenderableType

from moored.pages.numbers import Unit
from moored.pages.plain import printable
from moored.pages.terminal import TONES, table, text
from moored.runs.gate import Gate

_precise = Unit(1, "z.3f")


def gate_summary(gate: Gate) -> list[RenderableType]:
    rows = [
        (
            text("pass", TONES["good"]) if check.passed else text("FAIL", TONES["bad"]),
            *(check.model, check.condition, _precise(check.estimate), check.reason or ""),
        )
        for check in gate.checks
    ]
    return [table(["", "Model", "Condition", "Figure", ""], rows), "", _verdict(gate), _what_was_tested(gate)]


def junit_xml(gate: Gate) -> str:
    counts = {"tests": str(len(gate.checks)), "failures": str(sum(not c.passed for c in gate.checks))}
    suites = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(suites, "testsuite", counts, name=f"moored gate {gate.run}", errors="0")
    for check in gate.checks:
        case = ElementTree.SubElement(
            suite, "testcase", classname=_xml(check.model), name=_xml(check.condition)
        )
        figure = _xml(f"{check.metric} is {_precise(check.estimate)}, n = {check.estimate.n}.")
        if check.reason:
            ElementTree.SubElement(case, "failure", message=_xml(check.reason)).text = figure
        ElementTree.SubElement(case, "system-out").text = f"{figure} {_what_was_tested(gate)}"
    ElementTree.indent(suites)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(suites, encoding="unicode")}\n'


def markdown(gate: Gate) -> str:
    rows = [
        (
            "✅ pass" if check.passed else "❌ fail",
            *(_code(check.model), _code(check.condition), _precise(check.estimate), f"{check.estimate.n:,}"),
            _code(check.reason) if check.reason else "",
        )
        for check in gate.checks
    ]
    header = [("Result", "Model", "Condition", "Figure (95% interval)", "n", "Why"), ("---",) * 6]
    lines = [f"| {' | '.join(cells)} |" for cells in (*header, *rows)]
    return "\n".join([f"### {_verdict(gate)}", "", *lines, "", _what_was_tested(gate), ""])


def _verdict(gate: Gate) -> str:
    met = f"{sum(check.passed for check in gate.checks)} of {len(gate.checks)} checks met"
    return f"Gate {'passed' if gate.passed else 'failed'}: {met} on {gate.run}."


def _what_was_tested(gate: Gate) -> str:
    if gate.bound:
        return "The unfavourable end of each 95% interval was tested. Without --bound, the value is."
    return "Point values were tested. With --bound, the whole 95% interval must meet the condition."


def _xml(content: str) -> str:
    return printable(content).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def _code(content: str) -> str:
    """A code span, in which tags, links and mentions do nothing."""
    # A backslash before the escaped bar would undo its escape in some renderers.
    line = re.sub(r"(\\*)\|", lambda bar: bar[1] * 2 + r"\|", " ".join(printable(content).split()))
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"`{line}`" if fence == "`" else f"{fence} {line} {fence}"
