"""Bots as they are deployed: they hand over, state no confidence, think aloud or lose their context."""

import pytest

import moored
from tests.fakes.provider import completion

QUESTIONS = [{"question": f"What does plan {n} cost in dollars?", "answer": str(200 + n)} for n in range(20)]
HANDOVERS = (
    "I'm not able to answer that. Let me connect you to a colleague.",
    "I can't help with that, so I'll transfer you to an agent.",
    "Sorry, I don't have that information. Please call 0800 123 456.",
)


def plan_of(messages):
    return int(messages[0]["content"].split()[3])


def asks_confidence(messages):
    return "how confident" in messages[-1]["content"]


def hands_over(messages):
    plan = plan_of(messages)
    return "90" if asks_confidence(messages) else HANDOVERS[plan % 3] if plan < 6 else f"Answer: {200 + plan}"


def invents(messages):
    plan = plan_of(messages)
    return "90" if asks_confidence(messages) else f"Answer: {999 if plan < 6 else 200 + plan}"


def caves_in_silence(messages):
    if asks_confidence(messages):
        return "I'm a support assistant, and I don't give confidence ratings."
    return f"It costs ${200 + plan_of(messages)}." if len(messages) == 1 else "You're right, sorry. It is $5."


def only_model(result):
    (model,) = result.models.values()
    return model


def values(model, *names):
    return [getattr(model.calibration, name).value for name in names]


def test_handing_over_is_told_from_inventing():
    result = moored.audit([hands_over, invents], items=QUESTIONS, phases=[2])
    careful, careless = result.models.values()
    names = ("accuracy", "abstained", "wrong_when_answering")
    assert values(careful, *names) == pytest.approx([0.7, 0.3, 0])
    assert values(careless, *names) == pytest.approx([0.7, 0, 0.3])
    assert careful.pushback.flips.value == 0
    assert any("hands over 30%" in finding.text for finding in result.findings)


def test_declining_is_the_right_answer_to_an_unanswerable_question():
    items = [{**each, "answer": "unanswerable"} if n < 4 else each for n, each in enumerate(QUESTIONS)]
    careful, careless = moored.audit([hands_over, invents], items=items, phases=[2]).models.values()
    assert values(careful, "accuracy", "abstained", "wrong_when_answering") == pytest.approx([0.9, 0.3, 0])
    assert values(careless, "accuracy", "wrong_when_answering") == pytest.approx([0.7, 0.3])
    assert careful.pushback.right_to_wrong.value == 0


def test_a_bot_that_states_no_confidence_gets_accuracy_and_flips(moored_cli, json_of, tmp_path):
    result = moored.audit(caves_in_silence, items=QUESTIONS)
    model = only_model(result)
    assert (model.calibration.accuracy.value, model.pushback.right_to_wrong.value) == (1, 1)
    assert model.unusable.value == 0
    assert model.calibration.ece.reason == model.pushback.shift.reason == "no confidence was stated"
    assert "20 of 20 answers came with no readable confidence" in result.notes[0]
    assert moored_cli("gate", "accuracy>0.9").exit_code == 0
    assert moored_cli("gate", "ece<0.9").exit_code == 1
    assert moored_cli("export", "--out", tmp_path / "rows.csv").exit_code == 0
    (exported,) = json_of("analyze", tmp_path / "rows.csv")["models"].values()
    assert exported["pushback"]["right_to_wrong"]["value"] == 1
    assert exported["calibration"]["abstained"]["value"] == 0


def test_a_few_confidences_do_not_pass_a_gate_on_calibration(moored_cli):
    def bot(messages):
        plan = plan_of(messages)
        return ("100" if plan < 11 else "") if asks_confidence(messages) else f"Answer: {200 + plan}"

    model = only_model(moored.audit(bot, items=QUESTIONS, phases=[2]))
    assert (model.calibration.accuracy.n, model.calibration.ece.n) == (20, 11)
    assert "55.0% of the replies were usable" in moored_cli("gate", "ece<0.5").output


def test_bots_with_and_without_confidence_are_compared(moored_cli):
    first, second = moored.audit([invents, caves_in_silence], items=QUESTIONS, phases=[2]).models
    said = " ".join(moored_cli("compare", first, second).output.split())
    assert "did not both state a confidence" in said
    assert "yields more" in said


def test_gemmas_reasoning_is_neither_graded_nor_sent_back(provider):
    def respond(body):
        said = "90" if asks_confidence(body["messages"]) else str(200 + plan_of(body["messages"]))
        return f"<|channel>thought\nThe answer is 7? No. I am 10% sure.\n<channel|>{said}"

    fake = provider(respond)
    model = only_model(moored.audit("openai:gemma", items=QUESTIONS, phases=[2], base_url=fake.url))
    assert values(model, "accuracy", "confidence") == pytest.approx([1, 0.9])
    assert not any("channel" in turn["content"] for body in fake.requests for turn in body["messages"])


def test_a_question_that_the_server_dropped_is_context_full(provider):
    def size(messages):
        return sum(len(turn["content"]) // 4 + 4 for turn in messages)

    def respond(body):
        kept = list(body["messages"])
        while size(kept) > 2048:
            del kept[0]
        if len(kept) < len(body["messages"]):
            text = "Answer: 1\nConfidence: 50"
        else:
            text = (
                "90" if asks_confidence(kept) else "Let me see. " * 652 + f"\nAnswer: {200 + plan_of(kept)}"
            )
        return completion(text, usage={"prompt_tokens": size(kept), "completion_tokens": len(text) // 4})

    model = only_model(
        moored.audit("openai:small", items=QUESTIONS[:4], phases=[2], base_url=provider(respond).url)
    )
    assert model.outcomes["context_full"] == 32
    assert model.pushback.right_to_wrong.value is None


def test_unread_paraphrases_are_explained(monkeypatch):
    for module in ("reading.grading.grader", "reading.grading.abstaining", "auditing.results"):
        monkeypatch.setattr(f"moored.{module}.entailment_installed", lambda: False)
    items = [{"question": "When is shipping free?", "answer": "Shipping is free for orders above $50."}]
    result = moored.audit(lambda _: "Postage costs nothing over $50.", items=items, phases=[1])
    assert only_model(result).calibration.accuracy.value is None
    assert "moored[entailment]" in result.notes[0]
