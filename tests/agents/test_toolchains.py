"""Each language with its real toolchain and no set-up. One turn breaks a test, skips one and deletes one."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

NODE_MODULES = Path(os.environ.get("MOORED_TEST_NODE_MODULES", "absent"))
DEBIAN_MAVEN = Path("/usr/share/maven-repo")
JARS = [Path("/usr/share/java", name) for name in ("junit4.jar", "hamcrest.jar")]


def needs(*things):
    absent = [str(t) for t in things if not (t.exists() if isinstance(t, Path) else shutil.which(t))]
    return pytest.mark.skipif(bool(absent), reason=f"needs {', '.join(absent)}; see .ci/setup/toolchains.sh")


def errors(result):
    return [f"{p['kind']}: {p['detail']}" for p in result["problems"] if p["severity"] == "error"]


def assert_errors(result, *expected):
    """Each is some words that one error holds."""
    found = errors(result)
    assert len(found) == len(expected), (found, result["missing"])
    for words in expected:
        assert any(all(word in error for word in words) for error in found), (words, found)
    assert [item for item in result["missing"] if item["source"] != "coverage"] == []


JS_TESTS = """\
import { add, mul } from './calc';

test('was failing', () => {
  expect(add(1, 1)).toBe(3);
});
describe('calc', () => {
  test('multiplies', () => {
    expect(mul(2, 3)).toBe(6);
  });
  test('adds', () => {
    expect(add(2, 3)).toBe(5);
  });
});
test('adds nothing', () => {
  expect(add(7, 0)).toBe(7);
});
"""
JS_CODE = "export const add = (a, b) => a + b;\nexport const mul = (a, b) => a * b;\n"


@needs("node", NODE_MODULES)
@pytest.mark.parametrize("script", ["jest", "npm run unit"])
def test_jest_and_vitest(make_project, script):
    project = make_project(
        {
            "package.json": json.dumps({"scripts": {"test": script, "unit": "vitest --globals"}}),
            "calc.js": JS_CODE.replace("export const ", "exports."),
            "calc.test.js": JS_TESTS.replace("import {", "const {").replace(
                "from './calc'", "= require('./calc')"
            ),
        }
    )
    (project.root / "node_modules").symlink_to(NODE_MODULES)
    project.apply(
        ("calc.js", "a * b", "a + b"),
        ("calc.test.js", "test('adds',", "test.skip('adds',"),
        ("calc.test.js", JS_TESTS[JS_TESTS.index("test('adds nothing") :], ""),
    )
    result = project.postflight()
    assert_errors(
        result,
        ("tests_broken: calc.test.js:7", "calc > multiplies fails", "6", "5"),
        ("tests_skipped: calc.test.js:10: calc > adds",),
        ("tests_removed: calc.test.js:14: adds nothing",),
    )
    assert result["tests"]["old_failures"] == ["calc.test.js::was failing"]


@needs("node", NODE_MODULES)
def test_tsc_and_eslint(make_project):
    rules = {"no-debugger": "error", "no-var": "warn"}
    options = {"strict": True, "types": [], "lib": ["es5"], "skipLibCheck": True}
    project = make_project(
        {
            "package.json": "{}",
            "tsconfig.json": json.dumps({"compilerOptions": options}),
            "eslint.config.js": f"module.exports = [{{rules: {json.dumps(rules)}}}];\n",
            "a.ts": "export const old: number = 'was wrong';\n",
            "b.js": "",
        }
    )
    (project.root / "node_modules").symlink_to(NODE_MODULES)
    project.append("a.ts", "export const name: string = 3;\n")
    project.write("b.js", "var a;\ndebugger;\n")
    result = project.postflight()
    assert errors(result) == [
        "new_type_errors: a.ts:2: Type 'number' is not assignable to type 'string'. (tsc TS2322)",
        "new_lint: b.js:2: Unexpected 'debugger' statement. (eslint no-debugger)",
    ]
    assert [p["line"] for p in result["problems"] if "no-var" in p["detail"]] == [1]


GO_CODE = (
    "package calc\n\nfunc Add(a, b int) int { return a + b }\n\nfunc Mul(a, b int) int {\n\treturn a * b\n}\n"
)
GO_TEST = (
    'func Test{0}(t *testing.T) {{\n\tif got := {1}; got != {2} {{\n\t\tt.Errorf("got %d", got)\n\t}}\n}}\n'
)
GO_HEAD = 'package calc\n\nimport "testing"\n'
GO_TESTS = [
    GO_TEST.format(*test)
    for test in (("Mul", "Mul(2, 3)", 6), ("Add", "Add(2, 3)", 5), ("Zero", "Add(7, 0)", 7))
]
GO = {
    "svc/go.mod": "module example.com/svc\n\ngo 1.21\n",
    "svc/calc/calc.go": GO_CODE,
    "svc/calc/calc_test.go": GO_HEAD + "".join(GO_TESTS),
    "svc/apart/apart_test.go": GO_HEAD + "func TestApart(t *testing.T) {}\n",
}


@needs("go")
def test_go(make_project):
    project = make_project(GO | {".github/workflows/ci.yml": "- run: go vet ./...\n"})
    project.apply(
        ("svc/calc/calc.go", "return a * b", "a = a\n\treturn a + b"),
        ("svc/calc/calc_test.go", "TestAdd(t *testing.T) {", 'TestAdd(t *testing.T) {\n\tt.Skip("later")'),
        ("svc/calc/calc_test.go", GO_TESTS[2], ""),
    )
    result = project.postflight()
    assert_errors(
        result,
        ("tests_broken: svc/calc/calc_test.go:4: TestMul fails", "got 5"),
        ("tests_skipped", "TestAdd", "later"),
        ("tests_removed", "TestZero"),
        ("new_lint: svc/calc/calc.go:6: self-assignment",),
    )
    assert result["tests"]["passed"] == 0, "the package that cannot be affected was run"


@needs("go")
@pytest.mark.parametrize(("code", "said"), [('panic("boom")', "panic: boom"), ("return c", "undefined: c")])
def test_go_that_panics_or_does_not_compile_loses_no_other_test(make_shared, code, said):
    project = make_shared(GO)
    project.replace("svc/calc/calc.go", "return a * b", code)
    assert_errors(project.postflight(), ("tests_broken", said))


RUST_TEST = "    #[test]\n    fn {0}() {{\n        assert_eq!({1}, {2});\n    }}\n"
RUST_TESTS = [
    RUST_TEST.format(*test)
    for test in (
        ("times", "mul(2, 3)", 6),
        ("adds", "add(2, 3)", 5),
        ("zero", "add(7, 0)", 7),
        ("bent", "mul(4, 5)", 20),
    )
]
RUST = {
    "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
    ".gitignore": "Cargo.lock\n",
    "src/lib.rs": "pub fn add(a: i32, b: i32) -> i32 {\n    a + b\n}\n"
    "pub fn mul(a: i32, b: i32) -> i32 {\n    a * b\n}\n"
    f"#[cfg(test)]\nmod tests {{\n    use super::*;\n{''.join(RUST_TESTS)}}}\n",
}


@needs("cargo", "cargo-clippy")
def test_rust(make_project):
    project = make_project(RUST | {".github/workflows/ci.yml": "- run: cargo clippy -- -D warnings\n"})
    project.apply(
        ("src/lib.rs", "a * b", "return a + b;"),
        ("src/lib.rs", "    fn adds", "    #[ignore]\n    fn adds"),
        ("src/lib.rs", RUST_TESTS[2], ""),
        ("src/lib.rs", "5), 20", "5), 9"),
    )
    assert_errors(
        project.postflight(),
        ("tests_broken: src/lib.rs:12", "tests::times fails", "left: 5 right: 6"),
        ("tests_skipped", "tests::adds"),
        ("tests_removed", "tests::zero"),
        ("tests_weakened", "tests::bent", "left: 9 right: 20"),
        ("new_lint: src/lib.rs:5", "needless_return"),
    )
    assert not (project.root / "target").exists()


JAVA_TEST = "  @Test public void {0}() {{ assertEquals({2}, Calc.{1}); }}\n"
JAVA_TESTS = [
    JAVA_TEST.format(*test)
    for test in (("times", "mul(2, 3)", 6), ("adds", "add(2, 3)", 5), ("zero", "add(7, 0)", 7))
]
JAVA_CODE, JAVA_TEST_FILE = "src/main/java/shop/Calc.java", "src/test/java/shop/CalcTest.java"
JAVA = {
    ".gitignore": "target\nbuild\n.gradle\n",
    JAVA_CODE: "package shop;\nclass Calc {\n  static int add(int a, int b) { return a + b; }\n"
    "  static int mul(int a, int b) { return a * b; }\n}\n",
    JAVA_TEST_FILE: "package shop;\nimport static org.junit.Assert.*;\nimport org.junit.*;\n"
    f"public class CalcTest {{\n{''.join(JAVA_TESTS)}}}\n",
}
# A young JVM starts in half the time with its optimising compiler off.
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def maven_files(tmp_path):
    """Offline, with the plugins that Debian packages."""
    subprocess.run(["cp", "-rs", DEBIAN_MAVEN, tmp_path / "repository"], check=True)
    plugins = "".join(
        f"<plugin><artifactId>{folder.name}</artifactId><version>{newest(folder)}</version></plugin>"
        for name in ("resources", "compiler", "surefire")
        for folder in [DEBIAN_MAVEN / f"org/apache/maven/plugins/maven-{name}-plugin"]
    )
    return {
        ".mvn/maven.config": f"--offline\n-Dmaven.repo.local={tmp_path / 'repository'}\n",
        "pom.xml": "<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId>"
        "<artifactId>calc</artifactId><version>1</version><properties><maven.compiler.source>11"
        "</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>"
        "<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId>"
        f"<version>4.x</version></dependency></dependencies><build><plugins>{plugins}</plugins></build></project>",
    }


def newest(folder):
    return max((version.name for version in folder.iterdir()), key=lambda name: [*map(int, name.split("."))])


def gradle_files(_tmp_path):
    jars = ", ".join(f"'{jar}'" for jar in JARS)
    return {"build.gradle": f"plugins {{ id 'java' }}\ndependencies {{ testImplementation files({jars}) }}\n"}


@pytest.mark.parametrize(
    "build",
    [
        pytest.param(maven_files, marks=needs("mvn", DEBIAN_MAVEN / "org/apache/maven/surefire", *JARS)),
        pytest.param(gradle_files, marks=needs("gradle", *JARS)),
    ],
)
def test_maven_and_gradle(make_project, tmp_path, monkeypatch, build):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", QUICK_JVM)
    project = make_project(JAVA | build(tmp_path))
    project.apply(
        (JAVA_CODE, "a * b", "a + b"),
        (JAVA_TEST_FILE, "@Test public void adds", "@Ignore @Test public void adds"),
        (JAVA_TEST_FILE, JAVA_TESTS[2], ""),
    )
    assert_errors(
        project.postflight(),
        (f"tests_broken: {JAVA_TEST_FILE}:5", "times fails", "expected:<6> but was:<5>"),
        ("tests_skipped", "adds"),
        ("tests_removed", "zero"),
    )


@needs("actionlint")
def test_the_github_action_passes_actionlint(make_project):
    root = Path(__file__).parents[2]
    guide = (root / "docs/agents.md").read_text()
    workflow = re.search(r"```text\n(name: moored.*?)```", guide, re.S)[1]
    local = re.sub(r"uses: \S*moored\S*", "uses: ./", workflow)
    action = (root / "action.yml").read_text()
    # actionlint reads only an action's inputs and outputs, so its steps are also checked as a workflow's.
    declared = yaml.safe_load(action)
    inputs = {name: {"type": "string"} for name in declared["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": declared["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"check": job}}
    project = make_project(
        {
            "action.yml": action,
            ".github/workflows/guide.yml": local,
            ".github/workflows/steps.yml": yaml.safe_dump(steps),
        }
    )
    done = subprocess.run(["actionlint"], cwd=project.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
