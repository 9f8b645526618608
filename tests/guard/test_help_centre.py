"""The worked example, as its README runs it."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from tests.guard.serving import RunningProxy

EXAMPLE = Path(__file__).parents[2] / "examples" / "help_centre"


@pytest.mark.real_model
def test_from_check_to_serve(moored_cli, tmp_path, monkeypatch, capsys):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    readme = Path("README.md").read_text(encoding="utf-8")
    *commands, serve = (shlex.split(line) for line in re.findall(r"^moored (.*)", readme, re.MULTILINE))
    assert [moored_cli(*words).exit_code for words in commands] == [0] * 4
    proxy = RunningProxy(serve[1], on_abstain=serve[-1])
    monkeypatch.setattr("sys.argv", ["app.py", proxy.url])
    try:
        runpy.run_path("app.py")
    finally:
        proxy.close()
    shown = re.search(r"```text\n(.*?)```", readme, re.DOTALL)[1]
    assert re.sub(r"0\.\d+", "P", capsys.readouterr().out) == re.sub(r"0\.\d+", "P", shown)
