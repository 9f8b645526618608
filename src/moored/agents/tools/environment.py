"""The project's own interpreter and tools."""

import json
import os
import shutil
import subprocess
import sys
from functools import cached_property
from pathlib import Path

from moored.agents.git import LOCATING_VARIABLES, Repository

INJECTED = Path(__file__).with_name("injected")
_HAS_PYTEST = "import importlib.util as u, sys; sys.exit(not u.find_spec('pytest'))"
# The caller's shell must not choose which tests run, nor an outer test run leak into this one.
_DROPPED = ("PYTEST_ADDOPTS", "PYTEST_CURRENT_TEST", "PYTEST_XDIST_", "NODE_TEST_CONTEXT", "MOORED_")
_COMPILED_BUILDS = ("Cargo.toml", "meson.build", "CMakeLists.txt")


class Environment:
    """The project's virtual environment, else the active one, else PATH, else moored's own."""

    def __init__(self, repository: Repository, folder: str = "") -> None:
        self.root = repository.root
        self.folder = folder
        # A new worktree has no environment of its own.
        self._checkouts = list(dict.fromkeys([self.root, repository.main_root]))
        self._places = [
            top / part for top in self._checkouts for part in (Path(folder), *Path(folder).parents)
        ]
        active = [Path(os.environ[name]) for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if os.environ.get(name)]
        candidates = (*(place / name for place in self._places for name in (".venv", "venv")), *active)
        self.prefix = next((prefix for prefix in candidates if (prefix / "bin/python").exists()), None)
        folders = [
            *([self.prefix / "bin"] if self.prefix else []),
            *(place / "node_modules/.bin" for place in self._places),
            os.environ.get("PATH", os.defpath),
            Path(sys.executable).parent,
        ]
        self.path = os.pathsep.join(map(str, folders))

    def find(self, program: str) -> str | None:
        return shutil.which(program, path=self.path)

    def has(self, program: str) -> bool:
        return self.find(program) is not None

    @cached_property
    def python(self) -> str:
        if self.prefix:
            return str(self.prefix / "bin/python")
        for found in filter(None, map(self.find, ("python", "python3"))):
            if Path(found).parent == Path(sys.executable).parent:
                break
            if subprocess.run([found, "-c", _HAS_PYTEST], capture_output=True, cwd=self.root).returncode == 0:
                return found
        return sys.executable

    def fingerprint(self) -> list[object]:
        """Changes when packages are installed, which makes cached evidence void."""
        prefix = self.prefix or Path(sys.prefix)
        local = (place / name for place in self._places for name in ("node_modules", ".env"))
        places = [*prefix.glob("lib/python*/site-packages"), *local]
        dates = [place.stat().st_mtime_ns for place in places if place.exists()]
        return [str(self.root), self.path, os.environ.get("PYTHONPATH"), dates]

    def variables(self, tree: Path, **instructions: object) -> dict[str, str]:
        """For a tool that runs in `tree`: the checkout, or a copy that Python must import instead."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in LOCATING_VARIABLES and not name.startswith(_DROPPED)
        }
        imports = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        own_imports = [entry for entry in imports if not Path(entry, "moored_pytest.py").exists()]
        places = {
            "checkouts": list(map(str, self._checkouts)),
            "folder": str(tree),
            "is_in_subfolder": bool(self.folder),
            "source": _source_folder(tree / self.folder),
        }
        return inherited | {
            "PATH": self.path,
            "PYTHONPATH": os.pathsep.join([str(INJECTED), *own_imports]),
            "NO_COLOR": "1",
            "MOORED_RUN": json.dumps(places | instructions),
        }


def _source_folder(folder: Path) -> str | None:
    """A `src` layout must win over an installed copy, or over an editable install of another worktree."""
    source = folder / "src"
    if (source / "__init__.py").exists() or any((folder / name).exists() for name in _COMPILED_BUILDS):
        return None
    return str(source) if source.is_dir() else None
