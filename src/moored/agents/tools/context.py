"""What every tool run needs: where to run, with what, and a place for its files."""

import os
import re
import shlex
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from moored.agents.tools.environment import Environment
from moored.agents.tools.process import Finished, Processes


@dataclass(frozen=True, slots=True)
class ToolContext:
    environment: Environment
    processes: Processes
    scratch: Path
    caches: Path
    """For the caches that tools keep between postflights."""
    tree: Path
    """The checkout, or a copy of it."""
    timeout: float

    @property
    def folder(self) -> Path:
        """Where the tool runs. The paths that it is given, and those that it reports, start here."""
        return self.tree / self.environment.folder

    @property
    def is_copy(self) -> bool:
        return self.tree != self.environment.root

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def run(
        self,
        command: str,
        arguments: Iterable[str] = (),
        extra_variables: dict[str, str] | None = None,
        **instructions: object,
    ) -> Finished:
        """Run a shell command. `instructions` are for the modules injected into the project's Python."""
        if re.match(r"python\s", command):
            command = shlex.quote(self.environment.python) + command.removeprefix("python")
        variables = self.environment.variables(self.tree, **instructions) | (extra_variables or {})
        line = f"{command} {shlex.join(arguments)}".strip()
        return self.processes.run(line, self.folder, variables, self.timeout)


def relative_to(folder: Path, path: str) -> str:
    return os.path.relpath(folder / path, folder)


def without_folder(folder: Path, text: str) -> str:
    """Test names and messages may hold the folder's path, which differs between the checkout and a copy."""
    return text.replace(f"{folder}{os.sep}", "").replace(str(folder), ".")
