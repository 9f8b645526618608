"""The command's own process, when it is interrupted or cannot print."""

import asyncio
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

MOORED = [sys.executable, "-m", "moored"]


@pytest.mark.parametrize("gap", [0.001, 0.01])
def test_two_ctrl_cs_exit_3(provider, gap):
    async def respond(_):
        await asyncio.sleep(0.005)
        return "Answer: 1\nConfidence: 80"

    fake = provider(respond)
    process = subprocess.Popen(
        [*MOORED, "audit", "openai:m", "--base-url", fake.url, "--preset", "full", "--concurrency", "64"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(fake.requests) < 100 and process.poll() is None:
        time.sleep(0.01)
    for _ in range(2):
        process.send_signal(signal.SIGINT)
        time.sleep(gap)
    _, said = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in said) == (3, False), said


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has a device that is always full")
def test_output_that_cannot_be_written_gets_a_message():
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([*MOORED, "runs", "--json"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert "No space left" in ran.stderr
