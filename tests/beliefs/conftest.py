import pytest


@pytest.fixture
def without_report(monkeypatch):
    """Writing the page takes longer than a planted run does."""
    monkeypatch.setattr("moored.beliefs.probe.report_after_run", lambda *_: None)


@pytest.fixture
def rules_alone(monkeypatch):
    """As without the `entailment` extra."""
    monkeypatch.setattr("moored.reading.stance.judge.entailment_installed", lambda: False)
