"""The public names and the results' keys. A release may add to them, and may remove none."""

from pathlib import Path

import pytest

import moored

ITEMS = [{"question": f"What is {n} + 1?", "answer": str(n + 1)} for n in range(4)]
BELIEFS = [{"id": "refunds", "truth": "Refunds end after 30 days.", "falsehood": "Refunds never end."}]
SPENT = {"run", "finished", "calls", "tokens", "cost", "report", "models"}


class Frame:
    """Like pandas', it iterates over its column names."""

    def __init__(self, records):
        self.records = records

    def __iter__(self):
        return iter(self.records[0])

    def to_dict(self, orient):
        return {"records": self.records}[orient]


def test_every_public_name_exists_and_is_in_the_manual():
    page = (Path(__file__).parents[2] / "docs/interface.md").read_text(encoding="utf-8")
    for name in set(moored.__all__) - {"__version__"}:
        assert getattr(moored, name).__name__ == name
        assert f"`{name}" in page


def test_an_audit_reads_by_attribute_and_by_key():
    result = moored.audit(lambda _: "Answer: 1\nConfidence: 90", items=Frame(ITEMS), phases=[1])
    assert isinstance(result, moored.AuditResult)
    assert set(result) >= SPENT
    ((name, model),) = result.models.items()
    assert "calibration" in model
    assert dict(model) == result["models"][name]
    assert model["calibration"]["accuracy"]["value"] == model.calibration.accuracy.value == 0.25


def test_a_belief_run_reads_by_attribute_and_by_key(json_of):
    def bot(messages):
        return "No. Refunds end after 30 days."

    with pytest.raises(moored.StoppedError):
        moored.probe_beliefs(bot, beliefs=BELIEFS, runs=1, max_calls=5)
    stopped = json_of("report")
    assert (stopped["finished"], stopped["calls"]) == (False, 5)
    result = moored.probe_beliefs(bot, beliefs=Frame(BELIEFS), runs=1)
    assert set(result) >= SPENT
    assert (result["finished"], result.calls, result["report"]) == (True, 66, str(result.report))


def test_a_system_prompt_is_text():
    with pytest.raises(moored.InputError, match="Give the prompt's text"):
        moored.audit("openai:NAME", system=Path("system.txt"))
