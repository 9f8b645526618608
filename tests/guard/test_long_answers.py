import json
from pathlib import Path

import pytest

from moored import InputError
from moored.guard.guard import Guard
from moored.guard.prompts import PROMPTS
from moored.reading import documents
from tests.guard.help_centre import ASKED, INVENTED, PAGE, TRUE, logged_rows
from tests.guard.quiz import KNOWN, NAME, UNKNOWN, QuizModel, gold, items, question

GERMAN = {
    "abstain": "Bitte prüfen.",
    "doubtful_claim": "Unbelegt: {claim}",
    "estimate": "Etwa {percent} %.",
    "uncalibrated": "Keine Schätzung.",
}


def vouching(messages):
    said = messages[-1]["content"]
    return (
        "99"
        if said == PROMPTS.confidence
        else "Yes."
        if said.startswith("Here are")
        else f"{TRUE} {INVENTED}"
    )


def test_a_model_that_vouches_for_itself_does_not_hide_an_invented_claim():
    with Guard(vouching) as guard:
        found = guard.ask(ASKED, passages=[PAGE])
    assert [claim.text for claim in found.claims if claim.doubtful] == [INVENTED]
    assert INVENTED in found.message
    assert "100%" not in found.signals["documents"].detail


def test_the_places_of_claims_are_those_in_the_answer_shown():
    with Guard(lambda _: f"Answer: {TRUE} {INVENTED}", signals=["claims"]) as guard:
        found = guard.ask(ASKED, passages=[PAGE])
    assert (
        [found.answer[c.start : c.end] for c in found.claims]
        == [c.text for c in found.claims]
        == [TRUE, INVENTED]
    )


def test_without_passages_resamples_are_the_evidence():
    asked = []

    def bot(messages):
        asked.append(messages[-1]["content"])
        return f"{TRUE} Postage is not refunded."

    with Guard(bot, signals=["claims"], effort="cheap") as guard:
        found = guard.ask(ASKED, answer=f"{TRUE} {INVENTED}")
    assert [claim.doubtful for claim in found.claims] == [False, True]
    assert asked == [ASKED] * 2


def test_a_fit_on_a_log_calls_nothing_and_guarantees_supplied_answers(upstream, moored_cli, json_of):
    rows = logged_rows()
    Path("log.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    fit = json_of("fit", NAME, "--base-url", upstream.url, "--items", "log.jsonl")
    assert fit["held_out"]["accuracy"]["value"] == sum(row["correct"] for row in rows) / len(rows)
    with Guard(NAME, base_url=upstream.url, messages=GERMAN) as guard:
        right, wrong = (
            guard.ask(ASKED, answer=f"{TRUE} {end}", passages=[PAGE])
            for end in ("Postage is not refunded.", INVENTED)
        )
        unfounded = guard.ask(ASKED, answer=TRUE, passages=[])
        declined = guard.ask(ASKED, answer="The passages do not say.", passages=[PAGE])
    assert (right.decision, right.guaranteed, right.calls, right.cost) == ("answer", True, 0, 0)
    assert wrong.message.startswith(f"Bitte prüfen. Unbelegt: {INVENTED} Etwa ")
    assert (unfounded.p_correct, unfounded.message) == (None, "Keine Schätzung.")
    assert "no passages" in unfounded.warnings[-1]
    assert declined.decision == "unscored"
    assert upstream.requests == []


def test_a_fit_on_a_log_needs_no_key_and_is_read_by_gate(moored_cli, json_of):
    fit = Guard("openai:gpt-6-luna").fit(logged_rows())
    assert json_of("gate", "auroc>0.9", "ece<0.1", "coverage>0.5", "calls<1")["run"] == fit.run
    assert moored_cli("gate", fit.run, "accuracy>0.9").exit_code == 1
    near = f"accuracy>{fit.held_out.accuracy.value - 0.03:.2f}"
    assert json_of("gate", near, "--bound", exit_code=1)["checks"][0]["more_items"] > 0
    assert moored_cli("report", fit.run, "--out", "fit.html").exit_code == 0
    assert moored_cli("export", fit.run, "--out", "fit.csv").exit_code == 0
    assert len(Path("fit.csv").read_text().splitlines()) == 121


def test_logged_answers_without_passages_are_tested_by_calls_and_graded_by_gold():
    rows = [
        {"question": question(n), "response": gold(n + (not QuizModel().knows(n))), "gold": gold(n)}
        for n in range(100)
    ]
    with Guard(QuizModel()) as guard:
        guard.fit(rows)
        supplied, own = guard.ask(question(KNOWN), answer=gold(KNOWN)), guard.ask(question(KNOWN))
        wrong = guard.ask(question(UNKNOWN), answer=gold(UNKNOWN + 1))
    assert (supplied.decision, supplied.guaranteed, own.guaranteed, wrong.decision) == (
        "answer",
        True,
        False,
        "abstain",
    )


def test_a_judge_grades_the_fit():
    def judge(messages):
        return "INCORRECT" if "house 1" in messages[-1]["content"] else "CORRECT"

    fit = Guard(QuizModel(), signals=["pushback"]).fit(items(40), judge=judge)
    assert (fit.held_out.accuracy.value, fit.calls) == (29 / 40, 120)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{**row, "correct": None} for row in logged_rows(40)], "no response with a verdict"),
        ([{**logged_rows(1)[0], "response": f"It is {n}."} for n in range(40)], "there are 1"),
        (
            [*logged_rows(40), {**logged_rows(1)[0], "correct": not logged_rows(1)[0]["correct"]}],
            "verdicts differ",
        ),
    ],
)
def test_logs_that_cannot_be_learned_from(rows, message):
    with pytest.raises(InputError, match=message):
        Guard(vouching).fit(rows)


def test_the_guard_stops_early_unless_an_effort_is_named(upstream):
    fit = Guard(NAME, base_url=upstream.url).fit(items(100))
    assert fit.held_out.mean_calls < 3 < fit.held_out.most_calls == 8
    paid = len(upstream.requests)
    with Guard(NAME, base_url=upstream.url) as guard:
        found = [guard.ask(question(n)) for n in range(100)]
    assert sum(each.calls for each in found) == len(upstream.requests) - paid < 300
    assert all(each.guaranteed for each in found)
    assert "not needed" in found[0].signals["confidence"].detail
    with Guard(NAME, base_url=upstream.url, effort="thorough") as guard:
        assert guard.ask(question(KNOWN)).calls == 8


def test_small_talk_is_not_scored():
    with Guard(lambda _: "You're welcome! I am the shop's assistant.") as guard:
        found = guard.ask("hi, thanks!")
    assert (found.decision, found.p_correct, found.calls, found.signals) == ("unscored", None, 1, {})
    assert "also states something" in found.warnings[0]


def test_a_claim_in_reply_to_small_talk_is_checked_without_a_call():
    with Guard(vouching) as guard:
        found = guard.ask("Thanks!", answer="You're welcome! Every buyer wins a holiday.", passages=[PAGE])
    assert (found.decision, found.calls) == ("unscored", 0)
    assert "could not be confirmed: “Every buyer wins a holiday.”" in found.message


@pytest.mark.parametrize(
    ("messages", "error"),
    [({"abstain": "Nein"}, "exactly the keys"), ({**GERMAN, "uncalibrated": "{percent}"}, "placeholder")],
)
def test_bad_messages(messages, error):
    with pytest.raises(InputError, match=error):
        Guard(vouching, messages=messages)


@pytest.mark.parametrize(
    ("pages", "asked"),
    [
        (["営業時間は九時からです。", "返金は五日以内にカードへ戻ります。"], "返金はいつですか？"),
        (["商店九点开门。", "退款会在五天内到账。"], "退款要多久？"),
        (["ร้านเปิดเก้าโมง", "คืนเงินภายในห้าวัน"], "คืนเงินเมื่อไหร่"),
        (["매장은 아홉 시에 엽니다.", "환불은 닷새 안에 됩니다."], "환불이 언제 되나요?"),
        (["दुकान नौ बजे खुलती है।", "धनवापसी पाँच दिन में होती है।"], "धनवापसी कब होगी?"),
    ],
)
def test_documents_in_any_script(pages, asked):
    assert documents.DocumentIndex(pages).search(asked, 1) == pages[1:]


def test_documents_are_indexed_once_and_again_when_they_change(monkeypatch):
    page = Path("refunds.md")
    page.write_text(PAGE)
    first = documents.open_documents(page)
    with monkeypatch.context() as patched:
        patched.setattr(documents, "read_text", None)
        again = documents.open_documents(page)
    assert (again.digest, again.search("refund", 3)) == (first.digest, [PAGE])
    page.write_text("Refunds take a year.")
    assert documents.open_documents(page).search("refund", 3) == ["Refunds take a year."]
    assert len(list(Path(".moored/indexes").glob("*/*"))) == 1
