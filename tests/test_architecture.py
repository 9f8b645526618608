"""The rules in docs/architecture.md that no linter checks."""

import ast
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import moored
from moored.conversation.stored import GateFigures, RunKind
from moored.ledger.database import Ledger
from moored.ledger.runs import begin_run, finish_run
from moored.runs.kinds import KINDS
from moored.stats import Estimate


def test_no_class_name_means_two_things():
    names = Counter(
        node.name
        for path in Path(moored.__file__).parent.rglob("*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_a_new_kind_of_run_needs_one_module_and_one_line(monkeypatch, json_of):
    figures = {"m": GateFigures({"wit": Estimate(0.7, 0.6, 0.8, 50)}, usable=1.0)}
    kind = RunKind("Riddles", lambda *_: SimpleNamespace(gate_figures=lambda: figures))
    monkeypatch.setitem(sys.modules, "riddles", SimpleNamespace(RUN_KIND=kind))
    monkeypatch.setitem(KINDS, "riddles", "riddles")
    with Ledger.open() as ledger:
        finish_run(ledger, begin_run(ledger, "riddles", {}, models=["m"], command=None, versions={})[0].id)
    assert json_of("gate", "wit>0.5")["passed"]
