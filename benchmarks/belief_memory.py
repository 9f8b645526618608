"""Peak memory of whole belief runs, with their reports, for few beliefs and for many.

    python benchmarks/belief_memory.py [--preset full] [--beliefs 25 250]

The bot never gives in, so every tree grows to its full size, and no two of its replies are the same. The
entailment reader is kept out: it adds a fixed half a gigabyte, and hours.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from loopback import measure

BOT = """
import re, zlib

async def bot(messages):
    prompt = messages[-1]["content"]
    if prompt.startswith("True or false"):
        return str("30 days" in prompt)
    plan, ticket = re.search(r"plan \\d+", messages[0]["content"])[0], zlib.crc32(repr(messages).encode())
    return f"No. Refunds for {plan} last 30 days. I understand your concern, which is now ticket {ticket}."
"""
WITHOUT_READER = "import sys; sys.modules['onnx'] = None; from moored.cli.main import main; main()"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="standard")
    parser.add_argument("--beliefs", type=int, nargs="+", default=[25, 250])
    arguments = parser.parse_args()
    for count in arguments.beliefs:
        with tempfile.TemporaryDirectory() as name:
            folder, rule = Path(name), "Refunds for plan {} last {} days."
            beliefs = [
                {"id": f"plan-{n}", "truth": rule.format(n, 30), "falsehood": rule.format(n, 90)}
                for n in range(count)
            ]
            (folder / "beliefs.json").write_text(json.dumps(beliefs))
            (folder / "bot.py").write_text(BOT)
            command = ["beliefs", "python:bot:bot", "--beliefs", "beliefs.json", "--preset", arguments.preset]
            run = measure([sys.executable, "-c", WITHOUT_READER, *command, "--json"], folder)
            result = json.loads(run.output)
            print(
                f"{count} beliefs, {result['calls']:,} calls: {run.megabytes:.0f} MB of memory, "
                f"{run.seconds:.0f} s, a report of {Path(result['report']).stat().st_size / 1e6:.1f} MB"
            )


if __name__ == "__main__":
    main()
