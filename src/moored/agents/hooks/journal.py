"""Small files that say when each hook last fired, and what the user was last told."""

from contextlib import suppress
from pathlib import Path

LAST_REPLY, LAST_WARNING = "last-reply", "last-warning"


class Journal:
    def __init__(self, home: Path, agent: str) -> None:
        self._folder = home / "hooks" / agent

    def write(self, name: str, text: str = "") -> None:
        with suppress(OSError):  # the check matters more than its trace
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_text(text, encoding="utf-8", errors="replace")

    def read(self, name: str) -> str:
        with suppress(OSError):
            return (self._folder / name).read_text(encoding="utf-8")
        return ""

    def written_at(self, name: str) -> float | None:
        with suppress(OSError):
            return (self._folder / name).stat().st_mtime
        return None
