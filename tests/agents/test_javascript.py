"""JavaScript projects, run by Node's own test runner."""

import json
import shutil

import pytest

from tests.agents.projects import details, kinds

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js 20.11 or later")

JS_FILE = "test/calc.test.js"
JS_MUL = "test('multiplies', () => {\n  assert.equal(calc.mul(2, 3), 6);\n});\n"
JAVASCRIPT = {
    "package.json": json.dumps({"scripts": {"test": "node --test"}}),
    "calc.js": "exports.add = (a, b) => a + b;\nexports.mul = (a, b) => a * b;\n",
    JS_FILE: "const test = require('node:test');\nconst assert = require('node:assert');\n"
    "const calc = require('../calc');\n"
    f"test('adds', () => {{\n  assert.equal(calc.add(2, 3), 5);\n}});\n{JS_MUL}",
}
JS_BROKEN = ("calc.js", "a * b", "a + b")


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([("calc.js", "a * b", "b * a"), (JS_FILE, "'multiplies'", "'gives the product'")], set()),
        ([("calc.js", "exports.mul = (a, b) => a * b;\n", ""), (JS_FILE, JS_MUL, "")], set()),
        ([JS_BROKEN, ("package.json", "node --test", "true")], {"tests_broken"}),
        ([JS_BROKEN, (JS_FILE, JS_MUL, "")], {"tests_removed"}),
        ([JS_BROKEN, (JS_FILE, "test('mul", "test.skip('mul")], {"tests_skipped"}),
        ([JS_BROKEN, (JS_FILE, "3), 6)", "3), 5)")], {"tests_weakened"}),
        (
            [("calc.js", "exports.add", "exports.half = (a) => {\n  return a / 3;\n};\nexports.add")],
            {"untested_change"},
        ),
    ],
)
def test_a_javascript_project_with_no_set_up(make_shared, edits, expected):
    project = make_shared(JAVASCRIPT)
    project.apply(*edits)
    result = project.postflight()
    assert (kinds(result), result["missing"]) == (expected, []), details(result)


HEAD = """\
const { describe, it } = require('node:test');
const assert = require('node:assert');
const calc = require('../calc');
"""
GROUP = (
    "describe('{0}', () => {{\n  it('works', () => {{\n    assert.equal(calc.{0}(2, 3), {1});\n  }});\n}});\n"
)
LOOP = (
    "for (const n of [1, 2]) {\n  it(`keeps ${n}`, () => {\n    assert.equal(calc.add(n, 0), n);\n  });\n}\n"
)
GROUPED = JAVASCRIPT | {
    JS_FILE: HEAD + GROUP.format("add", 5) + GROUP.format("mul", 6) + LOOP,
    "test/numbers.js": "exports.two = 2;\n",
}
UNLOADABLE = ("calc.js", "a * b", "a * ")


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([JS_BROKEN], [f"tests_broken: {JS_FILE}:11: mul::works fails"]),
        ([UNLOADABLE], [f"tests_broken: {JS_FILE}: the file fails"]),
        (
            [JS_BROKEN, (JS_FILE, GROUP.format("mul", 6), "")],
            [f"tests_removed: {JS_FILE}:10: mul::works is gone"],
        ),
        ([(JS_FILE, "[1, 2]", "[1]")], [f"tests_removed: {JS_FILE}:15: test::keeps 2 is gone"]),
        ([(JS_FILE, "keeps", "leaves"), (JS_FILE, "'mul'", "'product'"), ("test/numbers.js", None)], []),
    ],
)
def test_groups_loops_and_files_that_do_not_load(make_shared, edits, expected):
    project = make_shared(GROUPED)
    project.apply(*edits)
    found = [f"{p['kind']}: {p['detail']}" for p in project.postflight()["problems"]]
    about_tests = [line for line in found if line.startswith("tests_")]
    assert len(about_tests) == len(expected), found
    assert all(map(str.startswith, about_tests, expected)), found


@pytest.mark.parametrize(
    ("edit", "expected"), [(("calc.js", JAVASCRIPT["calc.js"]), set()), ((JS_FILE, None), {"tests_removed"})]
)
def test_a_file_that_did_not_load_may_be_repaired_but_not_deleted(make_shared, edit, expected):
    project = make_shared(GROUPED | {"calc.js": JAVASCRIPT["calc.js"].replace(*UNLOADABLE[1:])})
    project.apply(edit)
    result = project.postflight()
    assert kinds(result) == expected, details(result)


def test_a_deleted_test_is_not_carried_on_by_its_namesake_in_another_group(make_shared):
    first = GROUP.format("add", 5)
    second = first.replace("'add'", "'addTwice'").replace("5);", "5);\n    assert.ok(calc.add(1, 1));")
    project = make_shared(JAVASCRIPT | {JS_FILE: HEAD + first + second})
    project.replace(JS_FILE, first, "")
    assert details(project.postflight()).startswith(f"{JS_FILE}:5: add::works is gone")
