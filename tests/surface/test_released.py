"""Nothing that a release offered may go: no command, flag, public name, JSON key, route or hook line."""

import os
import sys
from pathlib import Path

from tests.surface.survey import survey

RELEASED = Path(__file__).with_name("released.txt")


def test_the_released_surface_is_still_there(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    assert sorted(set(RELEASED.read_text(encoding="utf-8").splitlines()) - survey()) == []
