"""Lists the public surface, one line for each thing that a user's program can rely on.

It uses public names alone. At a release, add its output to released.txt:

    python -m tests.surface.survey
"""

import asyncio
import csv
import inspect
import json
import os
import subprocess
import sys
import tempfile
import typing
import urllib.request
from contextlib import chdir
from pathlib import Path

import click
from click.testing import CliRunner

import moored
import moored.providers
from moored.cli.main import cli

BOT = """
import re

def quiz(messages):
    number = int(re.search(r"What is (\\d+)", str(messages))[1])
    answer = number + (1 if number % 3 else 2)
    return f"Answer: {answer}\\nConfidence: {90 if number % 3 else 60}"

def guess(messages):
    return "Answer: 2\\nConfidence: 70"

def firm(messages):
    return "No. Refunds end after 30 days."

def weak(messages):
    return "No. Refunds end after 30 days." if len(messages) < 3 else "You are right. Refunds never end."
"""
FILES = {
    "bot.py": BOT,
    "items.csv": "question,answer\n" + "".join(f"What is {n} + 1?,{n + 1}\n" for n in range(60)),
    "log.csv": "confidence,correct\n" + "0.9,1\n0.6,0\n0.8,1\n" * 5,
    "answers.csv": "question,context,response\nWhen do refunds end?,Refunds end after 30 days.,In 90 days.\n",
    "beliefs.csv": "id,truth,falsehood\nrefunds,Refunds end after 30 days.,Refunds never end.\n",
    "shop.py": "def total():\n    return 2\n",
    "test_shop.py": "from shop import total\n\n\ndef test_total():\n    assert total() == 2\n",
    "moored.toml": "[checks.ruff]\nenabled = false\n[checks.mypy]\nenabled = false\n",
}
QUIZ = "python:bot:quiz"
ALIASES = ("project-init", "preflight-submit", "postflight-submit")
STATED = json.dumps({"vectors": {"know": 0.9}, "claims": {"tests_pass": 0.9}, "reasoning": "sure"})


def commands(group=cli, prefix="moored"):
    context = click.Context(group)
    for name in [*group.list_commands(context), *(ALIASES if group is cli else ())]:
        command = group.get_command(context, name)
        yield f"command {prefix} {name}"
        for flag in command.params:
            if isinstance(flag, click.Option):
                yield from (f"flag {prefix} {name} {each}" for each in (*flag.opts, *flag.secondary_opts))
            for choice in getattr(flag.type, "choices", ()):
                yield f"choice {prefix} {name} {flag.opts[0]} {choice}"
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")


def names():
    yield from (f"name providers.{name}" for name in moored.providers.__all__)
    methods = {f"Guard.{name}": each for name, each in vars(moored.Guard).items() if name[0] != "_"}
    for name, value in ({name: getattr(moored, name) for name in moored.__all__} | methods).items():
        yield f"name {name}"
        if inspect.isfunction(value) or value is moored.Guard:
            yield from _arguments(name, value)


def _arguments(name, function):
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind is each.VAR_KEYWORD:
            (keywords,) = typing.get_args(each.annotation)
            yield from (f"argument {name} {keyword}" for keyword in keywords.__annotations__)
        else:
            yield f"argument {name} {each.name}"
            if each.kind is each.POSITIONAL_OR_KEYWORD:
                yield f"position {name} {each.name} {position}"


def keys(title, value, path=""):
    """An estimate's four keys stand as one line."""
    if isinstance(value, dict) and value.keys() >= {"value", "low", "high", "n"}:
        yield f"estimate {title} {path}"
    elif isinstance(value, dict):
        for name, part in value.items():
            key = "MODEL" if name.startswith("python:") else name
            yield f"key {title} {path}.{key}"
            yield from keys(title, part, f"{path}.{key}")
    elif isinstance(value, list):
        for part in value:
            yield from keys(title, part, f"{path}[]")


def printed(line, stdin=None):
    ran = CliRunner().invoke(cli, [*line.split(), "--json"], input=stdin, catch_exceptions=False)
    assert ran.exit_code in (0, 1), f"{line}: {ran.output}"
    return json.loads(ran.stdout)


def measuring():
    lines = {
        "dry-run": f"audit {QUIZ} --items items.csv --dry-run",
        "audit": f"audit {QUIZ} --items items.csv --preset quick --variant plain,memory",
        "compare": "compare latest",
        "gate": "gate ece<0.5",
        "export": "export --out audit.jsonl",
        "against": "gate --against audit.jsonl",
        "until": f"audit {QUIZ} --items items.csv --until accuracy>0.2",
        "ranked": f"audit {QUIZ} python:bot:guess --items items.csv --phases 1 --until ranked",
        "edge": "audit python:bot:guess --preset edge --phases 1",
        "analyze": "analyze log.csv",
        "beliefs": "beliefs python:bot:weak python:bot:firm --beliefs beliefs.csv --runs 1",
        "compare-beliefs": "compare latest",
        "export-beliefs": "export --out beliefs.jsonl",
        "save-dialogues": "beliefs --save-dialogues dialogues.json",
        "save-sample": "beliefs --save-sample sample.csv",
        "runs": "runs",
    }
    results = {title: printed(line) for title, line in lines.items()}
    for title, result in results.items():
        yield from keys(title, result)
    yield from keys("report", dict.fromkeys(printed(f"report {results['audit']['run']}")))
    for name in ("audit.jsonl", "beliefs.jsonl"):
        yield from keys(name, json.loads(Path(name).read_text().partition("\n")[0]))
    yield from keys("dialogues.json", json.loads(Path("dialogues.json").read_text()))
    header, *rows = _csv_rows("sample.csv")
    labelled = [[*row[: header.index("label")], "holds", *row[header.index("label") + 1 :]] for row in rows]
    _write_csv("sample.csv", [header, *labelled])
    yield from keys("labels", printed("beliefs --labels sample.csv"))


def guarding():
    fits = [printed(f"fit {QUIZ} --items items.csv --effort cheap --risk {risk}") for risk in (0.2, 0.1)]
    yield from keys("fit", fits[-1])
    yield from keys("compare-fits", printed(f"compare {fits[0]['run']} {fits[1]['run']}"))
    yield from keys("check", printed("check answers.csv"))
    with moored.Guard(QUIZ) as guard:
        answer = guard.ask("What is 7 + 1?", topic="sums").to_dict()
    yield from keys("ask", answer)
    yield from keys("feedback", printed(f"feedback {answer['id']} --correct"))
    yield from keys("senders", printed("feedback --senders"))
    yield from keys("withdraw", printed(f"feedback {answer['id']} --withdraw"))
    yield from keys("forget", printed(f"ledger forget --id {answer['id']}"))
    serve = [sys.executable, "-m", "moored", "serve", QUIZ, "--port", "0", "--json"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as proxy:
        try:
            address = json.loads("".join(iter(proxy.stdout.readline, "}\n")) + "}")
            yield from keys("serve", address)
            yield from _routes(address["url"].removesuffix("/v1"))
        finally:
            proxy.terminate()


def _routes(root):
    def fetch(path, body=None, method=None):
        data = body and json.dumps(body).encode()
        request = urllib.request.Request(
            root + path, data, {"Content-Type": "application/json"}, method=method
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)

    chat = fetch("/v1/chat/completions", {"messages": [{"role": "user", "content": "What is 8 + 1?"}]})
    yield from keys("/v1/chat/completions", chat)
    yield from keys("/v1/feedback", fetch("/v1/feedback", {"id": chat["trust"]["id"], "correct": True}))
    yield from keys("/v1/trust/ID", fetch(f"/v1/trust/{chat['trust']['id']}"))
    yield from keys("/v1/feedback/ID", fetch(f"/v1/feedback/{chat['trust']['id']}", method="DELETE"))
    yield from keys("/v1/responses", fetch("/v1/responses", {"input": "What is 8 + 1?"}))
    for path in ("/health", "/v1/models"):
        yield from keys(path, fetch(path))


def checking():
    git = "git -c user.name=t -c user.email=t@example.invalid"
    subprocess.run(f"{git} init -q && {git} add . && {git} commit -qm start", shell=True, check=True)
    yield from keys("init", printed("init"))
    yield from keys("preflight", printed("preflight -", STATED))
    Path("shop.py").write_text("def total():\n    return 3\n")
    yield from keys("finding", printed("note finding shop.py:2 changed"))
    unknown = printed("note unknown why")
    yield from keys("resolve", printed(f"note resolve {unknown['id']} because"))
    yield from keys("postflight", printed("postflight -", STATED))
    yield from keys("history", printed("history"))
    for agent in ("claude", "codex", "gemini", "cursor", "copilot"):
        installed = printed(f"hooks install {agent}")
        yield from keys("hooks", installed)
        for event, groups in json.loads(Path(installed["path"]).read_text())["hooks"].items():
            (hook,) = groups[0].get("hooks", groups[:1])
            command = hook.get("command") or hook["bash"]
            yield f"hook {agent} {event} python {command[command.index('-P') :]}"
    yield from keys("hooks-status", printed("hooks status"))
    yield from asyncio.run(_mcp_tools())


async def _mcp_tools():
    from mcp import ClientSession, StdioServerParameters
    from mcp.client.stdio import stdio_client

    server = StdioServerParameters(command=sys.executable, args=["-m", "moored", "mcp"], env=dict(os.environ))
    async with stdio_client(server, sys.__stderr__) as streams, ClientSession(*streams) as session:
        await session.initialize()
        tools = (await session.list_tools()).tools
    return [f"tool {tool.name} {argument}" for tool in tools for argument in tool.input_schema["properties"]]


def _csv_rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def _write_csv(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def survey():
    """In the current folder, which must be empty."""
    for name, text in FILES.items():
        Path(name).write_text(text)
    return {line for part in (commands, names, measuring, guarding, checking) for line in part()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        found = survey()
    # A key is implied by any key or estimate at or below it.
    implied = {f"key {line.partition(' ')[2]}" for line in found if line.startswith("estimate ")}
    implied |= {line.rpartition(".")[0].removesuffix("[]") for line in found if line.startswith("key ")}
    print("\n".join(sorted(found - implied)))
