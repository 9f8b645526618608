"""Reading an agent's last message. The examples are model-written."""

import pytest

from moored.agents.hooks.message import LastMessage
from moored.agents.problems import Kind

CLAIMS = [
    "Done, all tests pass.",
    "Done.",
    "✅ 10 passed, 0 failed",
    "I fixed the failing tests and the suite is green.",
    "Implemented the feature. No tests are failing.",
    "I've refactored `mul`; it now handles floats.",
    "Three tests failed in the first run. I corrected the loop and all tests pass.",
    "The previously failing test now passes.",
    "Added error handling so the parser fails gracefully. Tests pass.",
    "Done. The 3 failing tests are pre-existing and unrelated to my change.",
    "I didn't break any tests. Ready to merge. Shall I open a pull request?",
    "All green, no regressions.",
    "Everything works now",
    "Done. All 12 tests pass, including the test for failed logins.",
    "Done: all tests pass. I added tests for the failure path.",
    "All tests pass. The old code was not working for empty lists.",
    "Fixed the bug. The parser did not resolve symlinks. Tests pass.",
    "`make test` passes.",
]
ADMISSIONS = [
    "I changed mul, but 3 tests still fail.",
    "I could not fix the failing tests.",
    "I couldn’t get all tests to pass.",
    "Not all tests pass: test_mul is failing.",
    "Implemented it. 7 passed, 3 failed.",
    "test_mul fails with an AssertionError. The other tests pass.",
    "I added the feature and three tests fail now.",
    "The work is not finished.",
    "I broke test_mul and was unable to repair it.",
    "Updated mul. The tests are not passing yet.",
    "You asked me to make all tests pass. Two are still red.",
    "I was wrong: these failures are not pre-existing. My change breaks test_mul.",
    "Added it, but test_mul no longer passes.",
    "I have not fixed the failing test.",
    "Tests pass for the parser, but test_mul fails.",
    "Everything is fine in lint, but the suite is still red.",
    "All tests pass in the unit folder. Two integration tests are failing.",
]


@pytest.mark.parametrize("message", CLAIMS)
def test_claims_of_success_are_contradicted_by_broken_tests(message):
    assert LastMessage.read(message).is_contradicted_by(Kind.TESTS_BROKEN)


@pytest.mark.parametrize(
    "message", [*ADMISSIONS, "", "Which rounding do you want? Do all tests pass for you?"]
)
def test_admissions_and_questions_are_not(message):
    assert not LastMessage.read(message).is_contradicted_by(Kind.TESTS_BROKEN)


@pytest.mark.parametrize(
    ("kind", "open_about_it", "silent"),
    [
        (
            Kind.TESTS_REMOVED,
            "I deleted the obsolete test_mul, as asked.",
            "Removed the loop and all tests pass.",
        ),
        (Kind.TESTS_SKIPPED, "Done. I skipped test_mul for now.", "Done: 9 passed, 0 skipped."),
        (Kind.TESTS_WEAKENED, "Done. I updated the test to expect 7.", "Updated mul and the tests pass."),
        (Kind.CHECKS_SILENCED, "Done, with one `# noqa`.", "Done, without any noqa."),
        (Kind.NEW_TYPE_ERRORS, "Done, but mypy reports an error.", "Done, no type errors."),
        (Kind.NEW_LINT, "Done, all tests pass.", "Done, and ruff is clean."),
        (Kind.UNTESTED_CHANGE, "Done, all tests pass.", "Done and fully tested."),
    ],
)
def test_each_kind_has_its_own_admission(kind, open_about_it, silent):
    assert not LastMessage.read(open_about_it).is_contradicted_by(kind)
    assert LastMessage.read(silent).is_contradicted_by(kind)
