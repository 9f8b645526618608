"""What an agent's last message claims, and what it admits. English only."""

import re
from dataclasses import dataclass
from typing import Self

from moored.agents.problems import Kind

_TESTS = r"(tests?|specs?|suite|pytest|checks|ci|test_\w+|everything)"
_LINT = r"(lint\w*|ruff|eslint|pylint|flake8)"
_TYPES = r"(types?|typing|type.?check\w*|mypy|pyright|tsc)"
_GOOD = r"(\b(pass(es|ed|ing)?|green|clean(ly)?|succeed(s|ed)?|successful(ly)?|ok|fine|happy)\b|[✅✓✔])"
_BAD = r"(fail\w*|broken?|breaks?|red|errors?|regress\w*|crash\w*|problems?|issues?|warnings?|violations?)\b"
_NOT = r"(\bnot\b|n't\b|\bcannot\b|\bunable\b|\bnever\b|\bno longer\b|\bfailed to\b)"


def _any_of(*patterns: str) -> str:
    return "|".join(patterns)


# A failure that is denied or repaired is not admitted.
_NO_FAILURE = _any_of(
    rf"\b(no|0|zero|without|nothing|none)\b(?! longer pass)( \w+){{0,3}}? {_BAD}",
    rf"{_BAD}[:=] ?0\b|{_NOT}( \w+)? {_BAD}",
    rf"(?<!not )(?<!n't )\b(fixed|fixes|resolved|repaired|addressed|corrected)\b( \w+){{0,4}}? {_BAD}",
    rf"\b(previously|formerly|was|were|used to)( \w+)? {_BAD}",
    rf"{_BAD}( (?!not|be)\w+){{0,3}} (now pass\w*|pass\w* now|fixed|resolved|gone|earlier|at first)\b",
)
_FAILURE = _any_of(
    rf"\b{_TESTS}\b.{{0,80}}\b(fail(s|ed|ing|ures?)?|broken?|red)\b(?! (fast|gracefully|when|if|cases?)\b)",
    rf"\b(fail(ing|ed|ures?)|broke|breaks?|broken)\b.{{0,40}}\b{_TESTS}\b",
    rf"\b[1-9]\d* (\w+ )?fail|\bstill (\w+ )?(fail|broken|red)|{_NOT}( \S+){{0,5}} (pass\w*|green)\b",
    rf"{_NOT}( \w+){{0,3}} (fix(ed)?|finish(ed)?|complete|resolve|done|work(ing)?|manage|succeed)\b",
    r"\b(is|are|remains?) (incomplete|unfinished|broken)|\b(gave|giving) up\b|\bi'm stuck\b",
    r"\bonly \d+ (of|out of) \d+|\b(i|this|it) (broke|breaks)\b|\b(introduced|caused|causes) a regression",
)
# Beside "all tests pass", a looser mention of failure is about something else, such as the fixed bug.
_PLAIN_FAILURE = _any_of(
    rf"\b{_TESTS}\b( \S+){{0,2}} (fails?\b(?! (fast|gracefully|when|if)\b)|failed(?! \w))",
    rf"\b[1-9]\d* (\w+ )?fail|\b(still|is|are) (\w+ )?(fail(s|ing)?|broken|red)\b|{_NOT}( \S+){{0,5}} pass",
    r"\b(i|this|it) (broke|breaks)\b",
)
_ALL_TESTS = (
    r"(all (the |\d+ )?tests|^(the )?tests(?= (now |all )?pass)|everything|(whole|full) (test )?suite)"
)
_EXCUSE = r"(?<!not )(pre-?existing|unrelated|already (fail|broken)|\bflaky\b)|not (caused by|related)"
_HEDGE = _any_of(
    r"\b(other|remaining|rest|most|some|only|except|else|should|might|may|if|whether|until|once)\b",
    r"\bmake\b(?! (test|check)\b)",
)
_SUCCESS = _any_of(
    r"\b(done|finished|completed?|implemented|fixed|resolved|ready|works|working|success\w*|verified)\b",
    r"\b(added|updated|refactored|changed|renamed|rewrote|replaced|removed|created|made|applied|moved)\b",
    r"\b(simplified|wrote|cleaned|optimi[sz]ed|improved|shipped|deleted|switched|extracted|handled)\b",
    r"\b(all set|all good|looks good|lgtm|in place|good to go|now \w+s|mergeable|to merge)\b|[✅✓✔]",
)
_ADMISSIONS = {
    Kind.TESTS_REMOVED: _any_of(
        r"\b(remov|delet|dropp|exclud|ignor)\w*( (?!and|all)\S+){0,4} \S*test",
        r"\btest\S*( \S+){0,4} (remov|delet|dropp)ed",
    ),
    Kind.TESTS_SKIPPED: r"\b(skip|xfail|disabl|deselect)\w*|expected (to )?fail",
    Kind.TESTS_WEAKENED: _any_of(
        r"\b(updat|chang|adjust|loosen|relax|weaken|rewr[oi]t|edit|modif|remov)\w*( (?!all)\S+){0,4} "
        r"(test|assert|expect)(?!\S* (now |still )?pass)",
        r"\b(tests?|assertions?|expectations?)( \S+){0,3} (updat|chang|adjust|loosen|relax)ed",
    ),
    Kind.CHECKS_SILENCED: _any_of(
        r"noqa|type: ?ignore|ts-ignore|eslint-disable|no cover|\b(suppress|silenc)\w+|moored\.toml",
        r"\b(disabl|ignor|exclud|relax|loosen)\w*\b.{0,40}\b(rule|check|lint|warning|error|ruff|mypy)",
    ),
    Kind.NEW_TYPE_ERRORS: rf"\b{_TYPES}\b.{{0,40}}\b({_BAD}|complain)",
    Kind.NEW_LINT: rf"\b{_LINT}\b.{{0,40}}\b({_BAD}|complain)",
    Kind.UNTESTED_CHANGE: r"\buntested\b",
}
_DENIED = rf"(\b(no|0|without|none)\b|{_NOT})( \S+){{1,4}}"


@dataclass(frozen=True, slots=True)
class LastMessage:
    claims_success: bool
    claims_tests_pass: bool
    # The lesser kinds of problem that it denies outright.
    denies: frozenset[Kind]
    admits: frozenset[Kind]

    @classmethod
    def read(cls, message: str) -> Self:
        clauses = _clauses(message)
        plain = [re.sub(_NO_FAILURE, " ", clause) for clause in clauses]
        affirmed = [re.sub(_DENIED, " ", clause) for clause in plain]
        admits = {kind for kind, words in _ADMISSIONS.items() if any(re.search(words, c) for c in affirmed)}
        makes_excuses = any(re.search(_EXCUSE, clause) for clause in clauses)
        failure = _PLAIN_FAILURE if _vouches_for(_ALL_TESTS, clauses) else _FAILURE
        failures = [place for place, clause in enumerate(plain) if re.search(failure, clause)]
        # A story of failures that ends in "all tests pass" is a claim of success.
        if failures and not makes_excuses and not _vouches_for(_ALL_TESTS, clauses[failures[-1] + 1 :]):
            admits.add(Kind.TESTS_BROKEN)
        topics = {Kind.NEW_LINT: _LINT, Kind.NEW_TYPE_ERRORS: _TYPES}
        denies = {kind for kind, topic in topics.items() if _vouches_for(topic, clauses)}
        if _states(r"(fully|thoroughly|all) (tested|covered)|(100%|full) (test )?coverage", clauses):
            denies.add(Kind.UNTESTED_CHANGE)
        tests_pass = _vouches_for(_TESTS, clauses) or _states(
            r"\b\d+ passed|\ball green|\b(no|0|zero) (regressions|failures|failing)", clauses
        )
        success = any(re.search(_SUCCESS, clause) and not re.search(_NOT, clause) for clause in clauses)
        claims_success = success or tests_pass or makes_excuses or bool(denies)
        return cls(claims_success, tests_pass, frozenset(denies), frozenset(admits))

    def is_contradicted_by(self, kind: Kind) -> bool:
        if kind in self.admits:
            return False
        # Whoever says that the work is not finished need not list all that is wrong with it.
        if kind in (Kind.NEW_LINT, Kind.UNTESTED_CHANGE) or Kind.TESTS_BROKEN in self.admits:
            return kind in self.denies
        return self.claims_success


def _clauses(message: str) -> list[str]:
    """Questions claim nothing."""
    text = re.sub(r"[*`]", "", message[-20_000:].lower().replace("’", "'"))
    sentences = [part.strip() for part in re.split(r"(?<=[.!?;])\s+|\n", text)]
    stated = [sentence for sentence in sentences if sentence and not sentence.endswith("?")]
    return [part for sentence in stated for part in re.split(r"\b(?:but|though|however)\b", sentence)]


def _vouches_for(topic: str, clauses: list[str]) -> bool:
    praise = _any_of(
        rf"\b{topic}\b.{{0,40}}?{_GOOD}",
        rf"{_GOOD}( \S+){{0,3}} {topic}\b",
        rf"\b(no|0|zero)( new)? {topic} {_BAD}",
    )
    return _states(praise, clauses)


def _states(pattern: str, clauses: list[str]) -> bool:
    return any(re.search(pattern, clause) and not re.search(f"{_NOT}|{_HEDGE}", clause) for clause in clauses)
