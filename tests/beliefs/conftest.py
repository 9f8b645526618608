import pytest


@pytest.fixture
def without_report(monkeypatch):
    """Writing the page takes longer than a planted run does."""
    monkeypatch.setattr("moored.beliefs.probe.report_after_run", lambda *_: None)
