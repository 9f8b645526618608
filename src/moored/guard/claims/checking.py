"""Checks an answer's claims against passages, on this machine."""

from collections.abc import Sequence
from dataclasses import replace

from moored.guard.claims.evidence import ClaimEvidence, PassageIndex
from moored.guard.claims.result import CheckedClaim, CheckResult, ClaimVerdict
from moored.guard.claims.splitting import Statement, skipped_in, statements_in
from moored.guard.claims.support import DOUBTFUL_BELOW, WEIGHTS, answer_support, claim_support, features
from moored.reading.entailment import Entailment, entail, entailment_installed, reader_name
from moored.reading.language import is_english

MAX_ANSWER_CHARACTERS = 20_000
MAX_CLAIMS = 200
MAX_PASSAGE_CHARACTERS = 1_000_000
NO_CLAIM = "The answer states nothing to check: it only greets, asks or declines."
_WORDS_ONLY = (
    "Only words were compared, which misses a claim that reverses or rearranges its source. "
    "To read meaning too, install moored's `entailment` extra."
)
_SAMPLE = 1000


def check_claims(answer: str, passages: Sequence[str], question: str | None = None) -> CheckResult:
    """It blocks while the entailment model reads."""
    if reason := _refusal(answer, passages):
        return CheckResult(None, reason=reason)
    statements = statements_in(answer, question)
    if len(statements) > MAX_CLAIMS:
        return CheckResult(None, reason=f"The answer has over {MAX_CLAIMS} claims. Check it in parts.")
    found = (
        _checked(statements, answer, passages, question) if statements else CheckResult(None, reason=NO_CLAIM)
    )
    return replace(found, skipped=skipped_in(answer, statements))


def _checked(
    statements: Sequence[Statement], answer: str, passages: Sequence[str], question: str | None
) -> CheckResult:
    source = " ".join(passage[:_SAMPLE] for passage in passages[:_SAMPLE])
    english = is_english(f"{answer[:_SAMPLE]} {(question or '')[:_SAMPLE]}") and is_english(source)
    index = PassageIndex(passages, question, english=english)
    found = [(statement, index.evidence_for(statement)) for statement in statements]
    if not entailment_installed():
        claims = [_claim(*each, None, "words") for each in found]
        return summed_up(claims, readers=("words",), warnings=(_WORDS_ONLY,))
    read = _entailments(found, multilingual=not english)
    # The weights of shared words were fitted on English, and mean nothing across two languages.
    weights = "both" if english else "meaning"
    claims = [_claim(*each, entailment, weights) for each, entailment in zip(found, read, strict=True)]
    return summed_up(claims, readers=("words", reader_name(not english)))


def _entailments(found: Sequence[tuple[Statement, ClaimEvidence]], *, multilingual: bool) -> list[Entailment]:
    """A claim that its few sentences do not entail is read again, against more of the passages.

    The kinder reading stands: a few may lack who "he" is, and in many the model sees false contradictions.
    """
    read = entail(
        [(evidence.premise, said.hypothesis) for said, evidence in found], multilingual=multilingual
    )
    again = {
        number: (evidence.wider_premise, said.hypothesis)
        for number, (said, evidence) in enumerate(found)
        if read[number].entails < 0.5
    }
    for number, second in zip(again, entail(list(again.values()), multilingual=multilingual), strict=True):
        first = read[number]
        entails, contradicts = max(first.entails, second.entails), min(first.contradicts, second.contradicts)
        read[number] = Entailment(entails, 1 - entails - contradicts, contradicts)
    return read


def summed_up(
    claims: Sequence[CheckedClaim], readers: tuple[str, ...], warnings: tuple[str, ...] = ()
) -> CheckResult:
    support = round(answer_support(claim.support for claim in claims), 4)
    return CheckResult(min(support, *(c.support for c in claims)), tuple(claims), None, readers, warnings)


def _refusal(answer: str, passages: Sequence[str]) -> str | None:
    if not answer.strip():
        return "The answer is empty."
    if len(answer) > MAX_ANSWER_CHARACTERS:
        return f"The answer is over {MAX_ANSWER_CHARACTERS:,} characters. Check it in parts."
    if sum(map(len, passages)) > MAX_PASSAGE_CHARACTERS:
        return f"The passages are over {MAX_PASSAGE_CHARACTERS:,} characters. Give those that the model read."
    if not any(character.isalnum() for passage in passages for character in passage):
        return "There are no passages to check the answer against."
    return None


def _claim(
    statement: Statement, evidence: ClaimEvidence, entailment: Entailment | None, weights: str
) -> CheckedClaim:
    support = round(claim_support(features(evidence, entailment), WEIGHTS[weights]), 4)
    verdict: ClaimVerdict = "supported"
    if support < DOUBTFUL_BELOW:
        is_denied = entailment and evidence.closest and entailment.contradicts > 0.5
        verdict = "contradicted" if is_denied else "unsupported"
    span, closest = statement.span, evidence.closest
    return CheckedClaim(
        text=span.text,
        start=span.start,
        end=span.end,
        support=support,
        verdict=verdict,
        evidence=closest.text if closest else None,
        passage=closest.passage if closest else None,
        # In scripts without spaces they are mere pairs of characters.
        missing=tuple(word for word in evidence.missing if word.isascii() or len(word) > 2),
    )
