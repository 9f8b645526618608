import csv
import json
from pathlib import Path

import pytest

from moored import InputError, check
from moored.guard.claims import checking
from moored.reading.entailment import Entailment
from tests.guard.help_centre import ASKED, INVENTED, PAGE, TRUE, logged_rows

ANSWER = f"Hello! {TRUE} {INVENTED}"


def verdicts(found):
    return [claim.verdict for claim in found.claims]


def test_an_invented_claim_is_marked_by_words_alone_and_the_result_says_so():
    found = check(ANSWER, ["Opening hours vary.", PAGE], ASKED)
    true, invented = found.claims
    assert (true.verdict, true.evidence, true.passage) == ("supported", TRUE, 1)
    assert ANSWER[invented.start : invented.end] == INVENTED
    assert "voucher" in invented.missing
    assert found.skipped == ("Hello!",)
    assert found.support <= invented.support < 0.5
    assert "Only words were compared" in found.warnings[0]
    assert not Path(".moored").exists()


@pytest.mark.real_model
@pytest.mark.parametrize(
    ("answer", "verdict", "evidence"),
    [
        ("You will have the money back on your card in five days at most.", "supported", TRUE),
        (INVENTED, "unsupported|contradicted", TRUE),
        ("Refunds reach your card within 15 days.", "contradicted", TRUE),
        ("Postage is refunded.", "contradicted", "Postage is not refunded."),
        ("Gift cards expire.", "contradicted", "Gift cards never expire."),
    ],
)
def test_meaning_is_read(answer, verdict, evidence):
    (claim,) = check(answer, PAGE).claims
    assert claim.verdict in verdict.split("|")
    assert claim.evidence == evidence


def test_a_claim_is_read_again_against_more_only_if_its_own_sentences_fall_short(monkeypatch):
    read = []

    def entail(pairs, multilingual):
        read.extend(pairs)
        return [
            Entailment(0.98, 0.01, 0.01) if "Berg" in premise else Entailment(0.01, 0.01, 0.98)
            for premise, _ in pairs
        ]

    monkeypatch.setattr(checking, "entailment_installed", lambda: True)
    monkeypatch.setattr(checking, "entail", entail)
    page = "Anna Berg opened the shop. She retired in May."
    found = check("Anna Berg opened the shop. Its owner retired in May.", page)
    assert [premise for premise, _ in read] == ["Anna Berg opened the shop.", "She retired in May.", page]
    assert verdicts(found) == ["supported", "supported"]


@pytest.mark.real_model
def test_another_script():
    page = "返金は5日以内にカードに戻ります。送料は返金されません。"
    found = check("返金は5日以内です。クーポンも差し上げます。", page)
    assert [claim.doubtful for claim in found.claims] == [False, True]


@pytest.mark.parametrize(
    ("answer", "passages", "reason"),
    [
        (" ", [PAGE], "empty"),
        (TRUE, [], "no passages"),
        (TRUE, None, "no passages"),
        (TRUE, [" ", "-"], "no passages"),
        ("Thanks! The passages do not say.", [PAGE], "nothing to check"),
        ("x" * 20_001, [PAGE], "over 20,000"),
        ("It is red. " * 201, [PAGE], "over 200 claims"),
        (TRUE, ["x" * 600_000] * 2, "over 1,000,000"),
    ],
    ids=range(8),
)
def test_what_cannot_be_checked_is_null_with_a_reason(answer, passages, reason):
    found = check(answer, passages)
    assert (found.support, found.claims) == (None, ())
    assert reason in found.reason


@pytest.mark.parametrize(
    "arguments", [(None, [PAGE]), (TRUE, [1]), (TRUE, 7), (TRUE, {"a": PAGE}), (TRUE, PAGE, 3)]
)
def test_what_is_not_text_is_refused(arguments):
    with pytest.raises(InputError):
        check(*arguments)


def test_a_judge_decides_all_claims_in_one_call_and_must_quote_truly(provider):
    judge = provider(
        lambda _: (
            '1. contradicted "postage is NOT refunded"\n2. supported "Refunds are instant and free."\n'
            '**3.** Supported: "Gift cards never expire."'
        )
    )
    answer = f"{TRUE} {INVENTED} A voucher stays valid forever."
    found = check(answer, PAGE, judge="openai:judge", base_url=judge.url)
    assert verdicts(found) == ["contradicted", "unsupported", "supported"]
    assert [claim.support < 0.5 for claim in found.claims] == [True, True, False]
    assert found.claims[0].evidence == "Postage is not refunded."
    assert "For 1 of 3 claims" in found.warnings[-1]
    assert check(answer, PAGE, judge="openai:judge", base_url=judge.url) == found
    assert len(judge.requests) == 1


def test_the_command(moored_cli, json_of):
    rows = [*logged_rows(20), {"context": [], "response": "<script>x</script>"}]
    Path("log.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    found = json_of("check", "log.jsonl", "--out", "out.jsonl")
    wrong = sum(row.get("correct") is False for row in rows)
    assert (found["checked"], found["doubtful"]["value"], found["auroc"]["value"]) == (20, wrong / 20, 1)
    assert list(map(json.loads, Path("out.jsonl").read_text().splitlines())) == found["answers"]
    page = Path(found["report"]).read_text()
    assert page.count('<mark class="unsupported">Every buyer') == wrong
    assert "<script>x" not in page
    shown = moored_cli("check", "log.jsonl", "--out", "out.csv").stdout
    assert "1 answer could not be checked" in shown
    assert "holiday voucher" in Path("out.csv").read_text()
    assert json_of("check", "log.jsonl", "--judge", "openai:judge", "--dry-run")["calls"] == 20


@pytest.mark.parametrize(
    "cell", [PAGE, json.dumps([PAGE]), repr([PAGE]), json.dumps([{"page_content": PAGE}])]
)
def test_passages_in_a_spreadsheet_s_cell(json_of, cell):
    with Path("log.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["user_input", "retrieved_contexts", "Answer"], [ASKED, cell, TRUE]])
    assert json_of("check", "log.csv")["answers"][0]["claims"][0]["evidence"] == TRUE


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("question,response\nWhy?,Because.", [], "--context-column"),
        ("context,response\n", [], "no answers"),
        ("context,response\na,b", ["--out", "log.csv"], "overwritten"),
        ("context,response\na,b", ["--out", "out.txt"], "does not tell the format"),
    ],
)
def test_bad_files(moored_cli, content, flags, message):
    Path("log.csv").write_text(content)
    result = moored_cli("check", "log.csv", *flags)
    assert result.exit_code == 2
    assert message in result.stderr
