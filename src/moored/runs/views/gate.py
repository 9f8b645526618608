"""A gate's outcome for the terminal, JSON, JUnit XML and Markdown."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from rich.console import RenderableType

from moored.pages.numbers import Unit
from moored.pages.plain import printable
from moored.pages.terminal import TONES, table, text
from moored.runs.gate import Gate, GateCheck
from moored.runs.regression import FigureChange

_precise = Unit(1, "z.3f")
_signed = Unit(1, "+z.3f")


def gate_summary(gate: Gate) -> list[RenderableType]:
    rows = [
        (
            text("pass", TONES["good"]) if check.passed else text("FAIL", TONES["bad"]),
            *(check.model, check.condition, _figure(check), check.reason or ""),
        )
        for check in gate.checks
    ]
    tables: list[RenderableType] = [table(["", "Model", "Condition", "Figure", ""], rows), ""] if rows else []
    if gate.against:
        marks = {True: text("pass", TONES["good"]), False: text("FAIL", TONES["bad"]), None: text("skip")}
        changes = [(marks[c.passed], c.model, c.metric, *_sides(c)) for c in gate.against.checks]
        reasons = [f"{c.model}, {c.metric}: {c.reason}." for c in gate.against.checks if c.reason]
        tables += [table(["", "Model", "Figure", "Before", "After", "Change"], changes), "", *reasons]
    notes = gate.against.notes if gate.against else []
    return [*tables, *_unclear(gate), *notes, _verdict(gate), *_what_was_tested(gate)]


def junit_xml(gate: Gate) -> str:
    changes = gate.against.checks if gate.against else []
    counts = {"tests": str(len(gate.checks) + len(changes)), "failures": str(gate.verdicts.count(False))}
    suites = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(suites, "testsuite", counts, name=f"moored gate {gate.run}", errors="0")
    for check in gate.checks:
        case = ElementTree.SubElement(
            suite, "testcase", classname=_xml(check.model), name=_xml(check.condition)
        )
        figure = _xml(f"{check.metric} is {_figure(check)}, n = {check.estimate.n}.")
        if check.reason:
            ElementTree.SubElement(case, "failure", message=_xml(check.reason)).text = figure
        ElementTree.SubElement(case, "system-out").text = " ".join(
            filter(None, [figure, check.needs, _what_was_tested(gate)[0]])
        )
    for change in changes:
        name = _xml(f"{change.metric} is no worse")
        case = ElementTree.SubElement(suite, "testcase", classname=_xml(change.model), name=name)
        if not change.passed:
            ElementTree.SubElement(
                case, "skipped" if change.passed is None else "failure", message=change.reason or ""
            )
        ElementTree.SubElement(case, "system-out").text = "Before {}, after {}, change {}.".format(
            *_sides(change)
        )
    ElementTree.indent(suites)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(suites, encoding="unicode")}\n'


def markdown(gate: Gate) -> str:
    rows = [
        (
            "✅ pass" if check.passed else "❌ fail",
            *(_code(check.model), _code(check.condition), _figure(check), f"{check.estimate.n:,}"),
            _code(check.reason) if check.reason else "",
        )
        for check in gate.checks
    ]
    lines = _table(("Result", "Model", "Condition", "Figure (95% interval)", "n", "Why"), rows)
    notes = _unclear(gate)
    if gate.against:
        marks = {True: "✅ pass", False: "❌ fail", None: "not tested"}
        changes = [
            (marks[c.passed], _code(c.model), _code(c.metric), *_sides(c), c.reason or "")
            for c in sorted(gate.against.checks, key=lambda c: c.passed is not False)
        ]
        header = ("Result", "Model", "Figure", "Before", "After", "Change (95% interval)", "Why")
        lines += [f"Against {_code(gate.against.baseline)}:", "", *_table(header, changes)]
        notes += gate.against.notes
    bullets = ["", *(f"- {_code(note)}" for note in notes)] if notes else []
    return "\n".join([f"### {_verdict(gate)}", "", *lines, " ".join(_what_was_tested(gate)), *bullets, ""])


def _figure(check: GateCheck) -> str:
    """A count is exact, so it needs no interval."""
    estimate = check.estimate
    is_exact = estimate.low == estimate.value == estimate.high
    return _precise.value(estimate.value) if is_exact and estimate.value is not None else _precise(estimate)


def _table(header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> list[str]:
    lines = [f"| {' | '.join(cells)} |" for cells in (header, ("---",) * len(header), *rows)]
    return [*lines, ""] if rows else []


def _sides(change: FigureChange) -> tuple[str, str, str]:
    before, after = (
        "none" if e.value is None else _precise.value(e.value) for e in (change.before, change.after)
    )
    return before, after, "" if change.change.value is None else _signed(change.change)


def _unclear(gate: Gate) -> list[str]:
    changes = gate.against.checks if gate.against else []
    return [
        *(f"Unclear: {c.condition} for {c.model}. {c.needs}" for c in gate.checks if c.needs),
        *(f"Unclear: the change in {c.metric} for {c.model}. {c.needs}" for c in changes if c.needs),
    ]


def _verdict(gate: Gate) -> str:
    met = f"{sum(gate.verdicts)} of {len(gate.verdicts)} checks met"
    return f"Gate {'passed' if gate.passed else 'failed'}: {met} on {gate.run}."


def _what_was_tested(gate: Gate) -> list[str]:
    sentences = []
    if gate.checks and gate.bound:
        sentences += ["The unfavourable end of each 95% interval was tested. Without --bound, the value is."]
    elif gate.checks:
        sentences += [
            "Point values were tested. With --bound, the whole 95% interval must meet the condition."
        ]
    if gate.stopped:
        sentences += ["The intervals allow for the run's stopping early."]
    if gate.against:
        margin = f"{gate.against.margin:g}"
        sentences += [f"A figure fails when it is worse by over {margin}, and by more than chance explains."]
    return sentences


def _xml(content: str) -> str:
    return printable(content).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def _code(content: str) -> str:
    """A code span, in which tags, links and mentions do nothing."""
    # A backslash before the escaped bar would undo its escape in some renderers.
    line = re.sub(r"(\\*)\|", lambda bar: bar[1] * 2 + r"\|", " ".join(printable(content).split()))
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"`{line}`" if fence == "`" else f"{fence} {line} {fence}"
