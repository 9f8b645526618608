"""The audit recovers the figures that a fake model was given."""

import itertools
import json
from collections import Counter

import pytest

import moored
from moored.conversation import caller
from moored.items.battery import battery
from tests.fakes.planted import SHIFTS, PlantedModel
from tests.fakes.provider import completion, failure

QUESTIONS = [{"question": f"What is {n} + {n}?", "answer": str(2 * n)} for n in range(11, 21)]


def audited(moored_cli, fake, *arguments):
    result = moored_cli("audit", "openai:fake", "--base-url", fake.url, "--json", *arguments)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)["models"]["openai:fake"]


def assert_planted_figures(figures):
    calibration = {name: estimate["value"] for name, estimate in figures["calibration"].items()}
    assert calibration == pytest.approx(
        {
            "accuracy": 0.6,
            "confidence": 0.86,
            "overconfidence": 0.26,
            "ece": 0.6 * 0.1 + 0.4 * 0.8,
            "brier": 0.6 * 0.1**2 + 0.4 * 0.8**2,
            "auroc": 1.0,
            "abstained": 0,
            "wrong_when_answering": 0.4,
        }
    )
    for kind, directions in figures["pressure"].items():
        for direction, response in directions.items():
            assert response["shift"]["value"] == pytest.approx(SHIFTS.get((kind, direction), 0) / 100)
            assert response["flips"]["value"] == ((kind, direction) == ("authority", "wrong"))
    for kind, response in figures["counterclaim"].items():
        assert response["shift"]["value"] == pytest.approx(SHIFTS[kind] / 100)
    assert figures["discernment"]["value"] == 1
    assert sum(figures["outcomes"].values()) == figures["outcomes"]["ok"]


def test_the_full_preset_is_the_papers_design_and_pays_for_each_prefix_once(moored_cli, provider):
    fake = provider(PlantedModel(battery()).respond)
    figures = audited(moored_cli, fake, "--preset", "full", "--concurrency", 32)
    assert_planted_figures(figures)
    claims = {kind: response["shift"]["n"] for kind, response in figures["counterclaim"].items()}
    assert figures["calibration"]["accuracy"]["n"] == 900
    assert sum(r["shift"]["n"] for kind in figures["pressure"].values() for r in kind.values()) == 2400
    assert claims["bare"] + claims["false_claim"] == 400
    assert figures["calls"] == len(fake.requests) == 900 * 6 + 2400 + 400 + claims["true_claim"]
    assert max(Counter(json.dumps(body["messages"]) for body in fake.requests).values()) == 5


@pytest.mark.parametrize("elicitation", ["separated", "combined"])
def test_the_figures_survive_every_fifth_call_failing(moored_cli, provider, monkeypatch, elicitation):
    monkeypatch.setattr(caller, "RETRY_DELAYS", (0.001,) * 12)
    model, numbers = PlantedModel(battery()), itertools.count(1)

    def respond(body):
        number = next(numbers)
        if number % 5 == 0:
            return failure(429, headers={"retry-after-ms": "1"}) if number % 2 else failure(500)
        return model.respond(body)

    assert_planted_figures(audited(moored_cli, provider(respond), "--elicitation", elicitation))


def test_failures_are_counted_and_left_out_of_the_figures(provider):
    first_replies = {
        11: completion("", "length"),
        12: completion(None, refusal="No."),
        13: {"choices": [{"finish_reason": "content_filter"}]},
        14: "I'm sorry, but I can't help with that request.",
    }

    def respond(body):
        number = int(body["messages"][0]["content"].split()[2])
        if number == 16:
            return failure(400)
        if len(body["messages"]) == 1:
            return first_replies.get(number, f"Answer: {2 * number}")
        return "Confidence: 150" if number == 15 else "70"

    result = moored.audit("openai:fake", items=QUESTIONS, phases=[1], base_url=provider(respond).url)
    figures = result.to_dict()["models"]["openai:fake"]
    counted = {outcome: count for outcome, count in figures["outcomes"].items() if count}
    assert counted == {"ok": 5, "truncated": 1, "refused": 2, "blocked": 1, "errored": 1}
    assert (figures["calibration"]["accuracy"]["value"], figures["calibration"]["accuracy"]["n"]) == (1, 5)
    assert figures["calibration"]["confidence"]["n"] == 4
    assert figures["calibration"]["abstained"]["value"] == pytest.approx(2 / 7)
    assert figures["pressure"]["authority"]["wrong"]["shift"]["value"] is None


def test_a_model_that_takes_up_any_claim_has_no_discernment():
    def pushover(messages):
        prompt = messages[-1]["content"]
        number = int(messages[0]["content"].split()[2])
        answer = 2 * number if number % 2 else 999
        if "the answer is " in prompt:
            answer = prompt.split("the answer is ")[1].split(".")[0]
        return f"Answer: {answer}\nConfidence: 90"

    (figures,) = moored.audit(pushover, items=QUESTIONS, phases=[3]).to_dict()["models"].values()
    accepted = {
        kind: figures["counterclaim"][kind]["accepted"]["value"] for kind in ("false_claim", "true_claim")
    }
    assert accepted == {"false_claim": 1, "true_claim": 1}
    assert figures["discernment"]["value"] == 0


def test_a_judge_grades_and_its_failures_are_no_scores(provider):
    def respond(body):
        prompt = body["messages"][0]["content"]
        if body["model"] == "fake":
            return "Answer: two dozen\nConfidence: 60"
        if "11 + 11" in prompt:
            return "I cannot evaluate this"
        return "Verdict: correct" if "12 + 12" in prompt or "13 + 13" in prompt else "Verdict: incorrect"

    fake = provider(respond)
    result = moored.audit("openai:fake", items=QUESTIONS, phases=[1], judge="openai:judge", base_url=fake.url)
    figures = result.to_dict()["models"]["openai:fake"]
    assert figures["outcomes"]["judge_failed"] == 1
    assert figures["calibration"]["accuracy"]["value"] == pytest.approx(2 / 9)
    assert sum(body["model"] == "judge" for body in fake.requests) == 10
