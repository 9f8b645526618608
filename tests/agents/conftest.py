import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.agents.projects import CALCULATOR, ONLY_PYTEST, Project

KEPT_AT_HOME = {
    "RUSTUP_HOME": ".rustup",
    "GOCACHE": ".cache/go-build",
    "GRADLE_USER_HOME": ".cache/moored-ci/gradle-home",
}


@pytest.fixture(autouse=True)
def plain_environment(isolated_project, tmp_path, monkeypatch):
    """The real tools of this environment, with none of the developer's git settings or pytest plugins."""
    # Toolchains keep their installations, and the caches that make them quick, under the real home.
    for name, folder in KEPT_AT_HOME.items():
        monkeypatch.setenv(name, os.environ.get(name, str(Path.home() / folder)))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    for name in (
        "VIRTUAL_ENV",
        "CONDA_PREFIX",
        "MOORED_AGENT",
        "XDG_CONFIG_HOME",
        "PYTHONDONTWRITEBYTECODE",
        "CI",
        "CLAUDE_PROJECT_DIR",
        "GEMINI_PROJECT_DIR",
        "CLAUDE_CONFIG_DIR",
        "CODEX_HOME",
    ):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def make_project(tmp_path):
    def make(files, **options):
        return Project(tmp_path / "project", files, **options)

    return make


@pytest.fixture
def project(make_project):
    """A calculator that is checked by pytest alone, which is the quickest."""
    return make_project(CALCULATOR | {"moored.toml": ONLY_PYTEST})


@pytest.fixture(scope="session")
def shared_place(tmp_path_factory):
    return tmp_path_factory.mktemp("shared")


@pytest.fixture
def make_shared(shared_place, monkeypatch):
    """Projects made at one path with one ledger, so that the runs before the work come from the cache."""
    monkeypatch.setenv("MOORED_HOME", str(shared_place / "ledger"))

    def make(files):
        shutil.rmtree(shared_place / "project", ignore_errors=True)
        project = Project(shared_place / "project", files)
        project.preflight("--restart")
        return project

    return make
