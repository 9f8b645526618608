"""How long preflight, the hooks and postflight take, in a small repository and in one of 20,000 files.

    python benchmarks/agents_speed.py [--files 20000] [--repeats 7] [--idle]

Each figure is the median of whole processes, in milliseconds of wall time and of CPU time.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

BIN = Path(sys.executable).parent
GIT = "git -c user.name=Bench -c user.email=bench@example.com -c gc.auto=0"
TESTS = "from calc import add\n" + "".join(
    f"\n\ndef test_{n}():\n    assert add({n}, 1) == {n + 1}\n" for n in range(10)
)
EVENT = {"session_id": "bench", "last_assistant_message": "Done, all tests pass."}
MYPY = "mypy --check-untyped-defs --ignore-missing-imports --explicit-package-bases calc.py test_calc.py"


def shell(command: str, folder: Path, stdin: str = "") -> str:
    # As after an install: bytecode is cached.
    variables = {k: v for k, v in os.environ.items() if k not in ("PYTHONDONTWRITEBYTECODE", "MOORED_HOME")}
    variables["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=variables,
        input=stdin,
        capture_output=True,
        text=True,
        check=True,
    ).stdout


def timed(
    action: Callable[[], object], repeats: int, prepare: Callable[[], object] = dict
) -> tuple[float, float]:
    def children_cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    samples = []
    for _ in range(repeats + 1):
        prepare()
        wall, cpu = time.perf_counter(), children_cpu()
        action()
        samples.append((time.perf_counter() - wall, children_cpu() - cpu))
    walls, cpus = zip(*samples[1:], strict=True)
    return 1000 * statistics.median(walls), 1000 * statistics.median(cpus)


def create(folder: Path, files: int) -> None:
    (folder / "calc.py").write_text("def add(a, b):\n    return a + b\n")
    (folder / "test_calc.py").write_text(TESTS)
    (folder / ".gitignore").write_text("__pycache__\n.*_cache\n")
    for number in range(files):
        file = folder / f"parts/p{number // 100}/m{number}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"def f{number}(x):\n    return x + {number}\n")
    time.sleep(1)  # git rereads files that are as new as its index
    shell(f"git init -q && moored hooks install claude && git add -A && {GIT} commit -qm Start", folder)


def measure(folder: Path, repeats: int, *, only_idle: bool) -> dict[str, tuple[float, float]]:
    hook = json.loads((folder / ".claude/settings.json").read_text())["hooks"]["Stop"][0]["hooks"][0][
        "command"
    ]
    edits = count()

    def fire(event: str) -> str:
        return shell(hook, folder, json.dumps({"hook_event_name": event, **EVENT}))

    def edit() -> None:
        (folder / "calc.py").write_text(f"def add(a, b):\n    return a + b + 0 * {next(edits)}\n")

    def begin_work() -> None:
        shell("moored preflight", folder)
        edit()

    def begin_on_unseen_tree() -> None:
        edit()
        begin_work()

    def postflight() -> None:
        result = json.loads(shell("moored postflight - --json", folder, '{"vectors": {"know": 0.9}}'))
        assert result["passed"], result
        assert {"pytest", "ruff", "mypy", "coverage"} <= set(result["sources"]), result

    fire("SessionStart")
    tools = f"ruff check --select=F calc.py && {MYPY} && python -m pytest -q"
    idle = {
        "preflight": timed(lambda: shell("moored preflight", folder), repeats),
        "prompt hook, nothing changed": timed(
            lambda: fire("UserPromptSubmit"), repeats, lambda: fire("Stop")
        ),
        "stop hook, nothing changed": timed(lambda: fire("Stop"), repeats, lambda: fire("UserPromptSubmit")),
    }
    if only_idle:
        return idle
    return idle | {
        "the tools alone, once": timed(lambda: shell(tools, folder), repeats, edit),
        "pytest alone": timed(lambda: shell("python -m pytest -q", folder), repeats, edit),
        "postflight, baseline cached": timed(postflight, repeats, begin_work),
        "postflight, baseline to be run": timed(postflight, repeats, begin_on_unseen_tree),
        "postflight, all cached": timed(postflight, repeats),
    }


def add_overheads(figures: dict[str, tuple[float, float]]) -> None:
    tools, pytest = figures["the tools alone, once"], figures["pytest alone"]
    cached, uncached = figures["postflight, baseline cached"], figures["postflight, baseline to be run"]
    figures["added to the tools, baseline cached"] = (cached[0] - tools[0], cached[1] - tools[1])
    figures["added to the tools, baseline to be run"] = (
        uncached[0] - tools[0] - pytest[0],
        uncached[1] - tools[1] - pytest[1],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=20_000)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--idle", action="store_true", help="only what runs no tool")
    options = parser.parse_args()
    for files in dict.fromkeys((0, options.files)):
        with tempfile.TemporaryDirectory() as name:
            create(Path(name), files)
            figures = measure(Path(name), options.repeats, only_idle=options.idle)
        if not options.idle:
            add_overheads(figures)
        print(f"\n{f'{files + 4:,} files':<40} {'wall ms':>8} {'CPU ms':>8}")
        for label, (wall, cpu) in figures.items():
            print(f"{label:<40} {wall:8.0f} {cpu:8.0f}", flush=True)


if __name__ == "__main__":
    main()
