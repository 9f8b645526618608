"""Calls a second of moored, Inspect AI and bare aiohttp, as whole processes on the same conversations.

    python benchmarks/speed.py [--inspect-python PYTHON]

PYTHON is an interpreter that has `inspect-ai` and `openai` installed, best in an environment of its own.
moored's short runs are repeated, each with a new ledger, and the median is given.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from loopback import measure, provider, traffic, write_sums

from moored.auditing.prompts import load_prompts

CONVERSATIONS = 1250
REPEATS = 3
LATENCY, WIDE = 0.2, 128
MOORED = [sys.executable, "-m", "moored"]

BARE = """
import asyncio, json, sys, aiohttp

async def main(url, concurrency):
    conversations = iter(json.load(open("turns.json")))
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        async def work():
            for turns in conversations:
                messages = []
                for turn in turns:
                    messages.append({"role": "user", "content": turn})
                    async with session.post(url, json={"messages": messages}) as response:
                        messages.append((await response.json())["choices"][0]["message"])
        await asyncio.gather(*(work() for _ in range(concurrency)))

asyncio.run(main(f"{sys.argv[1]}/chat/completions", int(sys.argv[2])))
"""

INSPECT = """
import json, sys
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser
from inspect_ai.scorer import includes
from inspect_ai.solver import solver

@solver
def six_turns():
    async def solve(state, generate):
        state = await generate(state)
        for turn in state.metadata["turns"]:
            state.messages.append(ChatMessageUser(content=turn))
            state = await generate(state)
        return state
    return solve

conversations = json.load(open("turns.json"))
samples = [Sample(turns[0], target="17", metadata={"turns": turns[1:]}) for turns in conversations]
(log,) = eval(
    Task(samples, solver=six_turns(), scorer=includes()), model="openai-api/loopback/model",
    model_base_url=sys.argv[1], max_connections=int(sys.argv[2]), display="none",
)
assert log.status == "success", log.error
"""


def prepare(folder: Path, conversations: int) -> list[object]:
    """Write the conversations for the other two, and return the audit that holds the same ones."""
    items, prompts = write_sums(folder / "items.jsonl", conversations), load_prompts()
    later = [prompts.baseline.confidence, *prompts.probes.values()]
    questions = (json.loads(line)["question"] for line in items.read_text().splitlines())
    turns = [[prompts.baseline.question.format(question=question), *later] for question in questions]
    (folder / "turns.json").write_text(json.dumps(turns))
    return [*MOORED, "audit", "openai:loopback", "--items", items, "--phases", "1"]


def timed(command: list[object], folder: Path, url: str, repeats: int) -> tuple[float, int, float]:
    """Of the median run: its seconds, its calls, and the seconds from its first request to its last reply."""
    runs = []
    for _ in range(repeats):
        shutil.rmtree(folder / ".moored", ignore_errors=True)
        runs.append((measure(command, folder, LOOPBACK_API_KEY="none").seconds, *traffic(url)))
    return statistics.median_low(runs)


def instant(folder: Path, inspect_python: str | None) -> None:
    audit, rates = prepare(folder, CONVERSATIONS), {}
    with provider() as url:
        commands = {
            "bare aiohttp": ([sys.executable, "-c", BARE, url, 64], 1),
            "moored audit": ([*audit, "--base-url", url, "--concurrency", 64], REPEATS),
            **({"Inspect AI": ([inspect_python, "-c", INSPECT, url, 64], 1)} if inspect_python else {}),
        }
        for name, (command, repeats) in commands.items():
            seconds, calls, _ = timed(command, folder, url, repeats)
            rates[name] = calls / seconds
            print(f"{name:12} {calls} instant calls in {seconds:5.1f} s, {rates[name]:.0f} a second")
    if inspect_python:
        print(f"moored makes {rates['moored audit'] / rates['Inspect AI']:.1f} times Inspect AI's calls")


def delayed(folder: Path, conversations: int, repeats: int) -> None:
    with provider(LATENCY) as url:
        command = [*prepare(folder, conversations), "--base-url", url, "--concurrency", WIDE]
        seconds, calls, busy = timed(command, folder, url, repeats)
    ideal = calls * LATENCY / WIDE
    print(
        f"{LATENCY * 1000:.0f} ms, concurrency {WIDE}: {calls} calls in {seconds:.1f} s, "
        f"{ideal / seconds:.1%} of the ideal rate; {ideal / busy:.1%} from first request to last reply"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inspect-python")
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        starts = [measure([*MOORED, "--help"], folder).seconds for _ in range(15)]
        print(f"moored --help: {statistics.median(starts) * 1000:.0f} ms at the median")
        instant(folder, arguments.inspect_python)
        delayed(folder, CONVERSATIONS, REPEATS)
        delayed(folder, CONVERSATIONS * 4, 1)


if __name__ == "__main__":
    main()
