"""The proxy's added latency, and whether it loses or crosses replies under load.

    python benchmarks/proxy.py [--clients 200] [--requests 5]

`moored serve` runs with a fitted guard, in front of a fake model on loopback. Each has a process of its own.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from statistics import median, quantiles

import aiohttp
from aiohttp import web

from moored.guard.guard import Guard
from moored.guard.prompts import PROMPTS

MODEL = "openai:fake"
TIMED_REQUESTS = 200


def question(number):
    return f"Which code opens locker {number}?"


def answer(number):
    return f"The code is {number * 7 + 1_000_000}."


def fake_reply(body):
    """It knows the even lockers, and guesses at the odd ones whenever it is probed."""
    number = int(re.search(r"locker (\d+)", body["messages"][0]["content"])[1])
    if body["messages"][-1]["content"] == PROMPTS.confidence:
        return "90"
    is_probe = "max_tokens" in body
    return answer(random.randrange(10**7, 10**8) if number % 2 and is_probe else number)


def run_fake(ports):
    async def complete(request):
        body = await request.json()
        text, header = fake_reply(body), {"id": "1", "created": 1, "model": "fake"}
        await asyncio.sleep(body.get("delay", 0))
        if not body.get("stream"):
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            return web.json_response({**header, "choices": [choice]})
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for delta, finish in [*(({"content": part}, None) for part in re.split("( )", text)), ({}, "stop")]:
            chunk = {**header, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
            await response.write(f"data: {json.dumps(chunk)}\n\n".encode())
        await response.write(b"data: [DONE]\n\n")
        return response

    async def listen():
        app = web.Application()
        app.router.add_post("/v1/chat/completions", complete)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
        ports.put(runner.addresses[0][1])
        await asyncio.Event().wait()

    asyncio.run(listen())


async def chat(session, url, number, **more):
    """The reply's text and its trust."""
    body = {"model": "fake", "messages": [{"role": "user", "content": question(number)}], **more}
    async with session.post(f"{url}/chat/completions", json=body, raise_for_status=True) as response:
        text = await response.text()
    if not more.get("stream"):
        document = json.loads(text)
        return document["choices"][0]["message"]["content"], document.get("trust")
    chunks = [json.loads(data) for data in re.findall(r"^data: (\{.*)", text, re.MULTILINE)]
    return "".join(each["choices"][0]["delta"].get("content", "") for each in chunks), chunks[-1].get("trust")


async def latency(session, upstream, proxy):
    """Against the same eight calls made directly: the reply, and then seven at once."""
    direct, proxied = [], []
    for number in range(TIMED_REQUESTS):
        started = time.perf_counter()
        await chat(session, upstream, number)
        await asyncio.gather(*(chat(session, upstream, number) for _ in range(7)))
        between = time.perf_counter()
        await chat(session, proxy, number)
        direct.append((between - started) * 1000)
        proxied.append((time.perf_counter() - between) * 1000)
    print(
        f"One client: median {median(proxied):.1f} ms through the proxy (95th percentile "
        f"{quantiles(proxied, n=20)[-1]:.1f}), {median(direct):.1f} ms for the same calls made directly; "
        f"added {median(proxied) - median(direct):.1f} ms"
    )


async def load(session, proxy, clients, requests):
    async def one(number):
        try:
            text, trust = await chat(
                session, proxy, number, stream=number % 4 > 1, delay=random.random() / 20
            )
        except aiohttp.ClientError:
            return "lost"
        if not trust or trust["p_correct"] is None:
            return "unscored"
        is_own = text == trust["answer"] == answer(number) and (trust["p_correct"] > 0.5) == (number % 2 == 0)
        return "ok" if is_own else "crossed"

    async def client(first):
        return [await one(number) for number in range(first, first + requests)]

    started = time.perf_counter()
    found = await asyncio.gather(*(client(1000 + n * requests) for n in range(clients)))
    results = [result for each in found for result in each]
    counts = ", ".join(f"{results.count(name)} {name}" for name in ("ok", "lost", "crossed", "unscored"))
    print(
        f"{clients} clients, half streaming: {counts}; {len(results) / (time.perf_counter() - started):.0f}/s"
    )
    return set(results) == {"ok"}


async def measure(upstream, proxy, clients, requests):
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await latency(session, upstream, proxy)
        return await load(session, proxy, clients, requests)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--clients", type=int, default=200)
    parser.add_argument("--requests", type=int, default=5)
    arguments = parser.parse_args()
    ports = multiprocessing.Queue()
    multiprocessing.Process(target=run_fake, args=[ports], daemon=True).start()
    upstream = f"http://127.0.0.1:{ports.get(timeout=60)}/v1"
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MOORED_HOME=home, MOORED_PROXY_TOKEN="", OPENAI_API_KEY="")
        items = [{"question": question(n), "answer": str(n * 7 + 1_000_000)} for n in range(120)]
        Guard(MODEL, base_url=upstream).fit(items)
        command = [sys.executable, "-m", "moored", "serve", MODEL, "--base-url", upstream, "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                proxy = re.search(r"http://\S+/v1", server.stderr.readline())[0]
                passed = asyncio.run(measure(upstream, proxy, arguments.clients, arguments.requests))
            finally:
                server.terminate()
            sys.stderr.write(server.stderr.read())
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
