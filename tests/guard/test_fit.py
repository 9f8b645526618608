import json
from pathlib import Path

import pytest

from moored import InputError, audit
from moored.guard.guard import Guard
from tests.guard.quiz import KNOWN, NAME, UNKNOWN, QuizModel, gold, items, knows, question


def write_items(count, path="quiz.jsonl"):
    Path(path).write_text("".join(f"{json.dumps(item)}\n" for item in items(count)))
    return path


def test_fit_resumes_and_ask_finds_the_guard(moored_cli, upstream):
    command = ["fit", NAME, "--base-url", upstream.url, "--items", write_items(100), "--json"]
    assert json.loads(moored_cli(*command, "--dry-run").stdout)["calls"] == 800
    assert moored_cli(*command, "--max-calls", 100).exit_code == 3
    fit = json.loads(moored_cli(*command).stdout)
    assert len(upstream.requests) == fit["calls"] == 800
    held_out = fit["held_out"]
    assert held_out["accuracy"]["value"] == sum(map(knows, range(100))) / 100
    assert held_out["guard"]["auroc"]["value"] == 1
    assert held_out["stated_confidence"]["auroc"]["value"] == 0.5
    assert held_out["guard"]["ece"]["value"] < 0.05
    assert set(held_out["signals"]) == {"confidence", "agreement", "pushback", "logprobs", "record"}
    assert fit["abstention"]["error"]["value"] == 0
    assert "Risk against coverage" in Path(fit["report"]).read_text()
    assert "house" not in Path(fit["guard"]).read_text()

    def ask(number):
        return json.loads(
            moored_cli("ask", NAME, question(number), "--base-url", upstream.url, "--json").stdout
        )

    known, unknown = ask(KNOWN), ask(UNKNOWN)
    assert (known["answer"], known["decision"], known["guaranteed"]) == (gold(KNOWN), "answer", True)
    assert unknown["decision"] == "abstain"
    assert unknown["p_correct"] < 0.1 < 0.9 < known["p_correct"]

    assert moored_cli("feedback", unknown["id"], "--wrong").exit_code == 0
    paid = len(upstream.requests)
    write_items(101)
    again = json.loads(moored_cli(*command, "--reuse", "--risk", 0.01).stdout)
    assert len(upstream.requests) == paid + 8
    assert again["feedback"] == 1
    assert again["abstention"]["threshold"] is None
    assert "cannot support a risk of 1%" in again["notes"][0]
    assert (ask(KNOWN)["decision"], ask(KNOWN)["guaranteed"]) == ("abstain", False)


def test_an_audit_s_first_answers_serve_as_resamples(upstream, model):
    model.confidence = "Confidence: 95"
    audit(NAME, base_url=upstream.url, items=items(30), phases=[2], trials=1, elicitation="separated")
    before = len(upstream.requests)
    result = Guard(NAME, base_url=upstream.url, effort="cheap").fit(items(30)).to_dict()
    assert result["from_audit"] == 30
    assert result["outcomes"]["errored"] == 0
    assert len(upstream.requests) - before == 30 * 3
    assert Guard(NAME, base_url=upstream.url, effort="cheap", system="Hi.").fit(items(30)).from_audit == 0


def test_a_signal_that_never_comes_is_left_out():
    with Guard(QuizModel(confidence="I would rather not say.")) as guard:
        result = guard.fit(items(100))
        found = guard.ask(question(KNOWN))
    assert "not used: confidence, logprobs" in result.notes[0]
    assert result.held_out.stated_confidence.auroc.value is None
    assert (found.decision, found.guaranteed, found.calls) == ("answer", True, 2)


def test_documents_and_a_second_model_are_learned():
    def stubborn(messages):
        return QuizModel()(messages, temperature=0)

    def expert(messages):
        return QuizModel(knows=lambda _: True)(messages)

    Path("doors.md").write_text("\n\n".join(f"House {n} has a {gold(n)} door." for n in range(120)))
    with Guard(stubborn, second=expert, documents="doors.md", signals=["second", "documents"]) as guard:
        signals = guard.fit(items(40)).held_out.signals
        number = next(n for n in range(100, 120) if not knows(n))
        found = guard.ask(question(number))
    assert signals["second"].auroc.value == 1
    assert signals["documents"].auroc.value > 0.8
    assert found.signals["second"].contribution < 0
    assert found.p_correct < 0.5


def test_the_guarantee_holds_only_with_the_documents_of_the_fit():
    def bot(messages):
        return QuizModel()(messages, temperature=0)

    def ask(signals=None, **keywords):
        with Guard(bot, documents="doors.md", signals=signals) as guard:
            return guard.ask(question(number), **keywords)

    doors, number = Path("doors.md"), next(n for n in range(100, 120) if knows(n))
    doors.write_text("\n\n".join(f"House {n} has a {gold(n)} door." for n in range(120)))
    Guard(bot, documents="doors.md", signals=["confidence", "documents"]).fit(items(80), risk=0.3)
    assert ask().guaranteed
    assert ask(["confidence"]).signals["confidence"].value is None
    supplied = ask(passages=[f"House {number} has a {gold(number)} door."])
    doors.write_text(doors.read_text() + "\n\nHouse 500 has no door.")
    for found in (supplied, ask()):
        assert not found.guaranteed
        assert "other documents" in found.warnings[-1]


@pytest.mark.parametrize(
    ("knowledge", "records", "message"),
    [
        (knows, items(29), "at least 30 different questions"),
        (knows, [{**item, "question": item["question"].upper()} for item in items(20)] + items(20), "are 20"),
        (lambda _: True, items(30), "30 of 30 .* harder"),
        (lambda _: False, items(30), "0 of 30 .* gold answers"),
    ],
)
def test_items_that_cannot_be_learned_from(knowledge, records, message):
    with pytest.raises(InputError, match=message):
        Guard(QuizModel(knows=knowledge), signals=["pushback"]).fit(records)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--risk", "10"], "between 0 and 1"),
        (["--risk", "nan"], "between 0 and 1"),
        (["--signals", "luck"], "cannot hold 'luck'"),
        (["--signals", "record"], "must test the answer"),
        (["--signals", "second"], "needs --second"),
        (["--out", "quiz.jsonl"], "would be overwritten"),
        (["--reuse"], "no earlier fit"),
    ],
)
def test_bad_flags_cost_nothing(moored_cli, upstream, flags, message):
    result = moored_cli("fit", NAME, "--base-url", upstream.url, "--items", write_items(30), *flags)
    assert (result.exit_code, upstream.requests) == (2, [])
    assert message in result.stderr
