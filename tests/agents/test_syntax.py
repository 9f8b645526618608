"""Tests in JavaScript, Go, Rust and Java, read by tree-sitter."""

import pytest

from moored.agents.review.edits import Edits
from tests.agents.projects import change_to

# By file: the test around a body, the body at first, bodies that check less, and bodies that check as much.
LANGUAGES = {
    "a.test.ts": (
        "describe('calc', () => {{ it('works', () => {{\n{}\n}}); }});",
        "expect(mul(2, 3)).toBe(6);",
        [
            "expect(mul(2, 3)).toBeDefined();",
            "expect(true).toBe(true);",
            "// expect(mul(2, 3)).toBe(6);",
            "return;\nexpect(mul(2, 3)).toBe(6);",
            "try { expect(mul(2, 3)).toBe(6); } catch {}",
            "if (false) { expect(mul(2, 3)).toBe(6); }",
        ],
        ["expect(\n  mul(2, 3),\n).toBe(6)", "const found: number = mul(2, 3);\nassert.equal(found, 6);"],
    ),
    "a_test.go": (
        "package a\nfunc TestMul(t *testing.T) {{\n{}\n}}",
        'if Mul(2, 3) != 6 {\n\tt.Errorf("wrong")\n}',
        ['if Mul(2, 3) != 6 {\n\tt.Logf("wrong")\n}', 'if false {\n\tt.Errorf("wrong")\n}'],
        ['if Mul(2, 3) != 6 {\n\tt.Fatal("not six")\n}', "require.Equal(t, 6, Mul(2, 3))"],
    ),
    "src/lib.rs": (
        "#[cfg(test)]\nmod tests {{\n#[test]\nfn works() {{\n{}\n}}\n}}",
        "assert_eq!(mul(2, 3), 6);",
        ["assert!(true);", "assert_ne!(mul(2, 3), 0);", "mul(2, 3);"],
        ["assert!(mul(2, 3) == 6);"],
    ),
    "src/test/java/ATest.java": (
        "class ATest {{ @Test void works() {{\n{}\n}} }}",
        "assertEquals(6, calc.mul(2, 3));",
        ["assertNotNull(calc.mul(2, 3));", "try { assertEquals(6, calc.mul(2, 3)); } catch (Throwable e) {}"],
        ["assertThat(calc.mul(2, 3)).isEqualTo(6);"],
    ),
}


@pytest.mark.parametrize(
    ("path", "body"), [(path, body) for path, (*_, less, same) in LANGUAGES.items() for body in less + same]
)
def test_weakening_is_told_from_rewriting(make_project, path, body):
    frame, first, weaker, _ = LANGUAGES[path]
    edits = Edits(
        change_to(make_project({path: frame.format(first)}, commit=False), (path, frame.format(body)))
    )
    assert bool(edits.weakening(edits.old[0], edits.new, [])) == (body in weaker)
