"""The process of the agent that runs the hook. It is found through /proc, so on Linux only."""

import os
import stat
from contextlib import suppress
from pathlib import Path

_SHELLS = (b"sh", b"dash", b"bash", b"zsh", b"fish")


def agent_pid() -> int | None:
    pid = os.getppid()
    with suppress(OSError, ValueError):
        while True:
            name, _, rest = Path(f"/proc/{pid}/stat").read_bytes().partition(b"(")[2].rpartition(b")")
            if name not in _SHELLS:
                return pid
            pid = int(rest.split()[1])
    return None


def show_in_terminal(text: str) -> None:
    """Beside the agent's own output, for one that keeps a hook's to itself."""
    from moored.pages.plain import printable

    for place in (Path(f"/proc/{agent_pid()}/fd/2"), Path("/dev/tty")):
        with suppress(OSError):
            # In a file, the agent's next line would be written over ours.
            if not stat.S_ISREG(place.stat().st_mode):
                descriptor = os.open(place, os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
                with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace") as stream:
                    print(printable(text), file=stream)
                return
