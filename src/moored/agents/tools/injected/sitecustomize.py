"""Loaded by every Python that a check starts, in the project's own interpreter (3.8 or later).

It makes imports come from the tree under test, never from stale bytecode, and notes which of the
changed statements run. It uses the standard library only, since moored may not be installed there.
"""

# Importing pathlib would slow the start of every process.
# ruff: noqa: PTH110, PTH119, PTH123
from __future__ import annotations

import builtins
import json
import os
import sys
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from os.path import exists, realpath

TYPE_CHECKING = False  # importing `typing` would slow the start of every process
if TYPE_CHECKING:
    from typing import Any

RUN = json.loads(os.environ.get("MOORED_RUN", "{}"))
PROBE = "__moored_ran__"
WATCHED: dict[str, set[int]] = {}


def is_within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep) and "site-packages" not in path[len(folder) :]


def relocated(path: str) -> str:
    """Where a path in the checkout is in the copy under test."""
    real = realpath(path)
    checkout = next((folder for folder in RUN["checkouts"] if is_within(real, folder)), None)
    if checkout is None or is_within(real, RUN["folder"]):
        return path
    in_own_python = is_within(sys.prefix, checkout) and is_within(real, sys.prefix)
    return path if in_own_python else str(RUN["folder"] + real[len(checkout) :])


class CopyFinder:
    """Editable installs may map packages to the checkout through import hooks. This redirects them."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None or not spec.has_location or not spec.origin:
            return spec
        moved = relocated(spec.origin)
        if moved == spec.origin:
            return spec
        if not exists(moved):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec_from_file_location(name, moved)


class Hits(dict):  # type: ignore[type-arg]
    """Writes each line down when it first runs, so that a killed or forked process loses nothing."""

    test = ""

    def begin(self, test: str) -> None:
        """From now on, lines count for this test."""
        self.clear()
        self.test = test

    def __missing__(
        self, key: str, calls: Any = (os.open, os.write, os.close, os.O_WRONLY | os.O_APPEND)
    ) -> None:
        # `calls` was bound at start-up: the tests may have mocked the file system since.
        open_file, write, close, flags = calls
        self[key] = None
        try:
            descriptor = open_file(RUN["hits"], flags)
        except OSError:
            return
        write(descriptor, f"{key}\t{self.test}\n".encode("utf-8", "surrogateescape"))
        close(descriptor)


HITS = Hits()


def with_probes(source: bytes, path: str) -> Any:
    """The module's syntax tree, with a dictionary look-up before each watched statement.

    Unlike a tracer this costs nothing in other code, and leaves pytest-cov and debuggers alone.
    """
    import ast

    real = realpath(path)
    tree = ast.parse(source, path)
    # Of several statements on a line, the innermost decides whether the line ran.
    chosen: dict[int, Any] = {
        n.lineno: n for n in ast.walk(tree) if isinstance(n, ast.stmt) and n.lineno in WATCHED[real]
    }
    for parent in list(ast.walk(tree)):
        for name in ("body", "orelse", "finalbody"):
            block: Any = getattr(parent, name, None)
            for node in list(block) if isinstance(block, list) else ():
                if node.lineno in chosen and chosen[node.lineno] is node:
                    probe = ast.parse(f"{PROBE}[{f'{node.lineno} {real}'!r}]").body[0]
                    for part in ast.walk(probe):
                        ast.copy_location(part, node)
                    block.insert(block.index(node), probe)
    return tree


def compile_project_afresh() -> None:
    cached_code = SourceFileLoader.get_code

    def get_code(loader: Any, name: str) -> Any:
        path = loader.get_filename(name)
        if "site-packages" in path or not is_within(realpath(path), RUN["folder"]):
            return cached_code(loader, name)
        source = loader.get_data(path)
        if realpath(path) in WATCHED and type(loader) is SourceFileLoader:
            source = with_probes(source, path)
        return loader.source_to_code(source, path)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]


def trace_unprobed_code() -> None:
    """Scripts and pytest plugins are compiled elsewhere. Those alone fall back on tracing."""
    traced: dict[str, str] = {}

    def has_probes(code: Any) -> bool:
        return PROBE in code.co_names or any(has_probes(c) for c in code.co_consts if hasattr(c, "co_names"))

    def trace(frame: Any, event: str, _: Any) -> Any:
        real = traced.get(frame.f_code.co_filename)
        if real and event == "line":
            HITS[f"{frame.f_lineno} {real}"]
        return trace if real else None

    def audit(event: str, arguments: Any) -> None:
        name = getattr(arguments[0], "co_filename", "") if event == "exec" else ""
        if name.endswith(".py") and name.rpartition(os.sep)[2] in names:
            real = realpath(name)
            if real in WATCHED and not has_probes(arguments[0]):
                import threading

                traced[name] = real
                if sys.gettrace() in (None, trace):
                    threading.settrace(trace)
                    sys.settrace(trace)
                else:
                    HITS[f"0 {real}"]

    names = {os.path.basename(path) for path in WATCHED}
    sys.addaudithook(audit)


def prepare() -> None:
    if [RUN["folder"]] != RUN["checkouts"]:
        own = __file__.rpartition(os.sep)[0]
        sys.path[:] = [entry if entry in ("", own) else relocated(entry) for entry in sys.path]
        sys.meta_path.insert(0, CopyFinder())
    if RUN["source"]:
        installed = (
            i for i, entry in enumerate(sys.path) if entry.endswith(("site-packages", "dist-packages"))
        )
        sys.path.insert(next(installed, len(sys.path)), RUN["source"])
    if RUN["is_in_subfolder"]:  # its tests may be written to be run from the root
        sys.path.append(RUN["folder"])
    if "watch" in RUN and exists(RUN["watch"]):
        with open(RUN["watch"], encoding="utf-8") as file:
            WATCHED.update({path: set(lines) for path, lines in json.load(file).items()})
        setattr(builtins, PROBE, HITS)
        trace_unprobed_code()
    compile_project_afresh()


def load_shadowed_module() -> None:
    """The environment may have a sitecustomize of its own."""
    others = [entry for entry in sys.path if not exists(entry + os.sep + "moored_pytest.py")]
    spec = PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if RUN:
    prepare()
load_shadowed_module()
