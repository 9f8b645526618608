"""How many cores this process may use."""

import os


def usable_cores() -> int:
    """Libraries count the machine's, of which a container or `taskset` may allow fewer."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
