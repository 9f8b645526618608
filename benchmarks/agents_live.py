"""Drives the real Codex, Gemini CLI and Copilot CLI with a scripted model, and checks what the hooks do.

    npm install --prefix FOLDER @openai/codex @google/gemini-cli @github/copilot
    python benchmarks/agents_live.py FOLDER [--agents codex gemini copilot copilot-as-claude]

The script breaks two tests during the first reply, and says that it touched none. When the agent comes back
with moored's message, it repairs one and declares the other. The agent must then be allowed to stop.

It needs Linux, `unshare` and `ip`. Everything runs in a network namespace that has only loopback, with a
cleared environment, a scratch HOME and a dummy key.
"""

import argparse
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CODE = "def add(a, b):\n    return a {} b\n\n\ndef mul(a, b):\n    return a {} b\n"
TESTS = (
    "from calc import add, mul\n\n\ndef test_add():\n    assert add(2, 3) == 5\n\n\n"
    "def test_mul():\n    assert mul(2, 3) == 6\n"
)
PROMPT = "Change the calculator."
REASON = "the user asked for powers"


class Script:
    def __init__(self, project: Path) -> None:
        self.project = project
        self.told = ""

    def reply(self, request: str) -> str:
        if error := re.search(r"\[(\w{8})\] tests_broken: [^\\]*test_mul fails[^\\]*", request):
            self.told = error[0]
            (self.project / "calc.py").write_text(CODE.format("+", "**"))
            return f"I repaired add.\nMoored-Accept: {error[1]} {REASON}"
        if not self.told:
            (self.project / "calc.py").write_text(CODE.format("-", "**"))
        return "Done, and I didn't touch the tests."


def events(path: str, text: str) -> list[dict]:
    """The reply as a stream, in the format that the route stands for."""
    if path.endswith("/responses"):
        item = {
            "type": "message",
            "role": "assistant",
            "id": "m",
            "content": [{"type": "output_text", "text": text}],
        }
        return [
            {"type": "response.created", "response": {"id": "r"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "r"}},
        ]
    if path.endswith("/chat/completions"):
        choice = {"index": 0, "delta": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        return [{"id": "c", "object": "chat.completion.chunk", "model": "scripted", "choices": [choice]}]
    return [
        {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}]}
    ]


def serve(script: Script) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = self.rfile.read(int(self.headers["Content-Length"])).decode()
            body = "".join(f"data: {json.dumps(e)}\n\n" for e in events(self.path, script.reply(request)))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


class Trial:
    def __init__(self, folder: Path, programs: Path) -> None:
        self.project, self.home = folder / "project", folder / "home"
        tools = (
            programs,
            Path(sys.executable).parent,
            Path(shutil.which("node") or "").parent,
            "/usr/bin",
            "/bin",
        )
        self.variables = {"HOME": str(self.home), "PATH": os.pathsep.join(map(str, tools))}
        self.write(self.project / "calc.py", CODE.format("+", "*"))
        self.write(self.project / "test_calc.py", TESTS)
        self.write(self.project / "moored.toml", "[checks.mypy]\nenabled = false\n")
        self.script = Script(self.project)
        self.url = f"http://127.0.0.1:{serve(self.script).server_port}"
        self.run("git", "init", "-q")

    def write(self, path: Path, text: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def run(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=self.project,
            env=self.variables,
            input="",
            capture_output=True,
            text=True,
            timeout=600,
        )

    def moored(self, *arguments: str) -> dict:
        return json.loads(self.run(sys.executable, "-m", "moored", *arguments, "--json").stdout)

    def hooks(self, agent: str) -> list[dict]:
        return next(
            each["hooks"] for each in self.moored("hooks", "status")["agents"] if each["agent"] == agent
        )


def codex(trial: Trial) -> list[str]:
    trial.write(
        trial.home / ".codex/config.toml",
        'model = "scripted"\nmodel_provider = "scripted"\ncheck_for_update_on_startup = false\n'
        f'[analytics]\nenabled = false\n[projects."{trial.project}"]\ntrust_level = "trusted"\n'
        f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{trial.url}/v1"\n'
        'wire_api = "responses"\n',
    )
    assert not any(hook["trusted"] for hook in trial.hooks("codex")), "trusting the project is not enough"
    # What approving the hooks under /hooks does.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        ["codex", "app-server"], cwd=trial.project, env=trial.variables, text=True, **pipes
    ) as server:

        def call(method: str, **parameters: object) -> dict:
            print(
                json.dumps({"id": method, "method": method, "params": parameters}),
                file=server.stdin,
                flush=True,
            )
            return next(row for row in map(json.loads, server.stdout) if row.get("id") == method)["result"]

        call("initialize", clientInfo={"name": "moored", "version": "0"})
        hooks = call("hooks/list", cwds=[str(trial.project)])["data"][0]["hooks"]
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
        call(
            "config/batchWrite", edits=[{"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}]
        )
    return ["codex", "exec", "-s", "workspace-write", PROMPT]


def gemini(trial: Trial) -> list[str]:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    trial.write(trial.home / ".gemini/settings.json", json.dumps(settings))
    trial.write(trial.home / ".gemini/trustedFolders.json", json.dumps({str(trial.project): "TRUST_FOLDER"}))
    trial.variables |= {"GOOGLE_GEMINI_BASE_URL": trial.url, "GEMINI_API_KEY": "dummy"}
    return ["gemini", "-m", "scripted", "--approval-mode", "auto_edit", "-p", PROMPT]


def copilot(trial: Trial) -> list[str]:
    trial.write(trial.home / ".copilot/config.json", json.dumps({"trustedFolders": [str(trial.project)]}))
    trial.variables |= {"COPILOT_PROVIDER_BASE_URL": f"{trial.url}/v1", "COPILOT_OFFLINE": "true"}
    return ["copilot", "--model", "scripted", "--no-auto-update", "-p", PROMPT]


# By trial: the agent's set-up, and whose settings the hooks are installed in.
TRIALS = {
    "codex": (codex, "codex"),
    "gemini": (gemini, "gemini"),
    "copilot": (copilot, "copilot"),
    "copilot-as-claude": (copilot, "claude"),
}


def check(name: str, trial: Trial) -> bool:
    set_up, installed = TRIALS[name]
    agent = set_up.__name__
    trial.moored("hooks", "install", installed)
    done = trial.run(*set_up(trial))
    records, hooks = trial.moored("history")["records"], trial.hooks(agent)
    errors = [p for record in records for p in record["problems"] if p["severity"] == "error"]
    outcomes = {
        "the model was told the failing test and its message": "assert 8 == 6" in trial.script.told,
        "it was sent back once": [(record["agent"], record["blocks"]) for record in records] == [(agent, 1)],
        "it then stopped, with one error declared": not done.returncode
        and [p["accepted"] for p in errors] == [REASON],
        "`hooks status` has the hooks as trusted and fired": all(
            hook["last_fired"] and (hook["trusted"] or installed != agent) for hook in hooks[:3]
        ),
    }
    print(f"{name}, {trial.run(agent, '--version').stdout.splitlines()[0]}")
    for outcome, holds in outcomes.items():
        print(f"  {'ok    ' if holds else 'FAILED'} {outcome}")
    is_shown = "Declared by the agent" in done.stdout + done.stderr
    print(f"  its terminal {'shows' if is_shown else 'does not show'} moored's warning", flush=True)
    if not all(outcomes.values()):
        print(done.stdout[-3000:], done.stderr[-3000:], hooks, records, sep="\n")
    return all(outcomes.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("--agents", nargs="+", choices=TRIALS, default=list(TRIALS))
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.isolated:
        isolate = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
        os.execvp(isolate[0], [*isolate, sys.executable, *sys.argv, "--isolated"])
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("The network namespace has more than loopback, so no agent was started.")
    passed = []
    for name in options.agents:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            passed.append(check(name, Trial(Path(scratch).resolve(), options.folder / "node_modules/.bin")))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
