import huggingface_hub
import pytest

from moored.errors import StoppedError
from moored.files.hub import hub_files


@pytest.fixture
def unreachable(monkeypatch):
    def fail(*_):
        raise OSError("no route")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)


def test_cached_files_need_no_network_and_no_notice(unreachable, monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda _, name: str(tmp_path / name))
    assert hub_files("owner/model", ["a", "b"]) == [tmp_path / "a", tmp_path / "b"]
    assert not caplog.text


def test_a_failed_download_names_the_model_and_the_cause(unreachable, monkeypatch, caplog):
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    with pytest.raises(StoppedError, match=r"Downloading owner/model failed \(OSError: no route\)"):
        hub_files("owner/model", ["a"])
    assert "Fetching owner/model" in caplog.text
