"""The manual's examples, run page by page in a scratch project against a fake provider."""

import csv
import json
import re
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import openpyxl
import pytest
import yaml

from moored.agents.settings import parse_settings
from moored.auditing.prompts import load_prompts
from moored.beliefs.loading import load_beliefs
from moored.cli.main import cli
from moored.items.loading import Columns, load_items
from moored.models.spec import resolve
from tests.guard import quiz
from tests.guard.serving import RunningProxy

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = ROOT / "examples" / "support_bot"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    listed = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in listed] == []


@pytest.fixture
def project(tmp_path, monkeypatch, provider):
    """The files that the examples name, and a fake in place of each hosted provider."""
    quizzed = quiz.QuizModel()

    def respond(body):
        if "house" in str(body["messages"]):
            return quizzed(body["messages"], body.get("temperature"))
        return "Verdict: correct\nAnswer: 4\nConfidence: 80"

    fake = provider(respond)
    for name in ("OPENAI", "OLLAMA"):
        monkeypatch.setenv(f"{name}_BASE_URL", fake.url)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", fake.url.removesuffix("/v1"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    shutil.copy(EXAMPLE / "beliefs.toml", "policy.toml")
    write_csv("questions.csv", quiz.items(60))
    write_csv("answers.csv", [{"confidence": 0.9, "correct": 1}, {"confidence": 0.8, "correct": 0}])
    book = openpyxl.Workbook()
    for row in (("confidence", "graded"), (9, "yes"), (7, "no")):
        book.active.append(row)
    book.save("answers.xlsx")
    Path("test_shop.py").write_text("def test_total():\n    assert 1 + 1 == 2\n")
    git = "git -c user.name=t -c user.email=t@example.invalid"
    subprocess.run(f"{git} init -qb main && {git} add . && {git} commit -qm start", shell=True, check=True)


def write_csv(name, rows):
    with Path(name).open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


class Shell:
    """Runs the `moored` lines of an example, and does what a reader would do between them."""

    def __init__(self, moored_cli):
        self.moored_cli = moored_cli
        self.printed = ""

    def run(self, script):
        for line in script.replace("\\\n", " ").splitlines():
            words, stdin = shlex.split(line, comments=True), None
            if words[:1] == ["echo"]:
                words, stdin = words[3:], words[1]
            if words[:1] == ["moored"]:
                self.command(words[1:], stdin)

    def command(self, words, stdin):
        if words[0] == "serve":  # it never returns; the Python example has a proxy of its own
            cli.get_command(None, "serve").make_context("serve", words[1:])
            return
        if words[0] == "feedback":
            words[1] = re.search(r"\b[0-9a-f]{16}\b", self.printed)[0]
        if "--labels" in words:
            with Path(words[-1]).open(encoding="utf-8-sig", newline="") as file:
                rows = [{**row, "label": "holds"} for row in csv.DictReader(file)]
            write_csv(words[-1], rows)
        if words in (["audit"], ["beliefs"]) or re.search("local:|http:", " ".join(words)):
            words.append("--dry-run")  # it would download a model, or reach for a server that is not ours
        ran = self.moored_cli(*words, stdin=stdin)
        may_fail = words[0] == "gate" or "--replay" in words
        assert ran.exit_code in ((0, 1) if may_fail else (0,)), f"{words}: {ran.output}"
        self.printed = ran.stdout


def run_python(code, names):
    address = "http://127.0.0.1:8787/v1"
    proxy = RunningProxy("openai:gpt-6-luna") if address in code else None
    try:
        exec(code.replace(address, proxy.url) if proxy else code, names)
    finally:
        if proxy:
            proxy.close()


def read_toml_example(text, folder):
    tables, path = tomllib.loads(text), folder / "example.toml"
    path.write_text(text)
    if "beliefs" in tables:
        assert load_beliefs(path)
    elif "checks" in tables:
        assert parse_settings(text)
    elif "models" in tables:
        settings = path.rename(folder / "moored.toml")
        assert all(resolve(name).settings.model_fields_set for name in tables["models"])
        settings.unlink()
    else:
        assert load_prompts(path) != load_prompts()


@each_page
def test_examples_run(page, project, moored_cli, tmp_path):
    shell, names = Shell(moored_cli), {"__name__": "example"}
    for language, text in blocks(page):
        match language:
            case "sh":
                shell.run(text)
            case "python":
                run_python(text, names)
            case "toml":
                read_toml_example(text, tmp_path)
            case "json":
                assert json.loads(text)
            case "yaml":
                assert yaml.safe_load(text)
            case "csv":
                Path("example.csv").write_text(text)
                assert len(load_items(Path("example.csv"), Columns()).items) == text.count("\n") - 1
            case _:
                assert language == "text"
    if "guard" in names:
        names["guard"].close()
