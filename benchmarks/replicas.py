"""Replicas of the proxy on PostgreSQL: what survives faults, and what a request costs at any size.

    python benchmarks/replicas.py faults [--requests 20000]
    python benchmarks/replicas.py scale [--rows 1000000]
    python benchmarks/replicas.py capacity [--requests 2000] [--no-text]

It starts a PostgreSQL server of its own, with the default durability, so `initdb` must be installed.
The model is the fake of proxy.py, and everything runs on loopback.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from itertools import takewhile
from pathlib import Path
from statistics import median

import aiohttp
import psutil
import psycopg
from proxy import MODEL, answer, chat, question, run_fake

from moored.guard.guard import Guard
from moored.ledger.database import Ledger
from moored.ledger.feedback import count_again, tally

CLIENTS = 32
FEEDBACK_SHARE = 0.3
OUTAGE_SECONDS = 15
TIMED = 300


class Postgres:
    def __init__(self):
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        self.programs = Path(initdb or sys.exit("Install PostgreSQL first.")).parent
        self.folder = Path(tempfile.mkdtemp(prefix="moored-postgres-"))
        self.user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.run("initdb", "-D", "data", "-U", "moored", "-E", "UTF8", "--no-locale", "-A", "trust")
        self.start()

    def run(self, program, *arguments):
        command = [self.programs / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self.run(
            "pg_ctl",
            "start",
            "-D",
            "data",
            "-l",
            "log",
            "-o",
            f"-h 127.0.0.1 -p {self.port} -k {self.folder}",
        )

    def crash(self):
        self.run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def database(self, name):
        server = f"postgresql://moored@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def process(self):
        return psutil.Process(int((self.folder / "data" / "postmaster.pid").read_text().split()[0]))

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)


class Replica:
    def __init__(self, upstream, home, address):
        self.command = [sys.executable, "-m", "moored", "serve", MODEL, "--base-url", upstream, "--port", "0"]
        self.environment = {**os.environ, "MOORED_HOME": str(home), "MOORED_LEDGER": address}
        self.log = Path(f"{home}.log")
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "--json"], env=self.environment, stdout=subprocess.PIPE, stderr=log, text=True
            )
        printed = "".join(takewhile(lambda line: line != "}\n", self.process.stdout))
        self.url = json.loads(printed + "}")["url"]

    def close(self):
        self.process.terminate()
        self.process.communicate()


def fit(upstream, home, address):
    os.environ.update(MOORED_HOME=str(home), MOORED_LEDGER=address)
    items = [{"question": question(n), "answer": str(n * 7 + 1_000_000)} for n in range(120)]
    with Guard(MODEL, base_url=upstream) as guard:
        guard.fit(items)


async def send_feedback(session, url, answer_id, correct):
    async with session.post(f"{url}/feedback", json={"id": answer_id, "correct": correct}) as response:
        await response.read()
        return response.status


class Traffic:
    """Clients behind a load balancer. Feedback goes to the replica that did not give the answer."""

    def __init__(self, replicas, requests):
        self.in_service = list(replicas)
        self.numbers = iter(range(1000, 1000 + requests))
        self.sent, self.seen = 0, Counter()
        self.delivered, self.acknowledged = {}, {}

    async def run(self, *others):
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as self.session:
            await asyncio.gather(*(self.client() for _ in range(CLIENTS)), *others)

    async def client(self):
        for number in self.numbers:
            self.sent += 1
            first, *rest = random.sample(self.in_service, len(self.in_service))
            try:
                text, trust = await chat(self.session, first.url, number, stream=number % 4 > 1)
            except aiohttp.ClientError:
                self.seen["cut off"] += 1
                continue
            self.note(number, text, trust)
            if random.random() < FEEDBACK_SHARE:
                await self.feedback((rest or [first])[0], trust["id"], number % 2 == 0)

    def note(self, number, text, trust):
        self.delivered[trust["id"]] = (number, trust["scoring_calls"])
        self.seen["answered while degraded"] += any("ledger" in each for each in trust["warnings"])
        if trust["p_correct"] is None:
            self.seen["unscored"] += 1
        else:
            is_own = text == trust["answer"] == answer(number) and (trust["p_correct"] > 0.5) == (
                number % 2 == 0
            )
            self.seen["crossed"] += not is_own

    async def feedback(self, replica, answer_id, correct):
        try:
            status = await send_feedback(self.session, replica.url, answer_id, correct)
        except aiohttp.ClientError:
            status = "cut off"
        self.seen[f"feedback {status}"] += 1
        if status == 200:
            self.acknowledged[answer_id] = correct

    async def reach(self, count):
        while self.sent < count:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def cause_faults(traffic, requests, victim, postgres):
    await traffic.reach(requests // 4)
    traffic.in_service.remove(victim)
    victim.process.kill()
    await asyncio.to_thread(victim.start)
    traffic.in_service.append(victim)
    await traffic.reach(requests // 2)
    await asyncio.to_thread(postgres.crash)
    await asyncio.sleep(OUTAGE_SECONDS)
    async with traffic.session.get(victim.url.replace("/v1", "/health")) as response:
        print(f"Health while PostgreSQL is down: {response.status} {await response.text()}")
    await asyncio.to_thread(postgres.start)


def faults(stack, upstream, folder, postgres, arguments):
    fit(upstream, folder / "fit", address := postgres.database("faults"))
    replicas = [stack.enter_context(closing(Replica(upstream, folder / name, address))) for name in "ab"]
    traffic, started = Traffic(replicas, arguments.requests), time.perf_counter()
    asyncio.run(traffic.run(cause_faults(traffic, arguments.requests, replicas[0], postgres)))
    print(f"{traffic.sent:,} requests in {time.perf_counter() - started:.0f} s: {dict(traffic.seen)}")
    for replica in replicas:
        replica.process.terminate()
        replica.process.wait()
    with Ledger(address) as ledger:
        stored = {
            row[0]: row for row in ledger.rows("SELECT id, question, answer, correct FROM guard_answers")
        }
        calls = dict(map(tuple, ledger.rows("SELECT thread, count(*) FROM calls GROUP BY thread")))
        tallied = tally(ledger, MODEL, None)
    verdicts = [row["correct"] for row in stored.values() if row["correct"] is not None]
    delivered = {name: each for name, each in traffic.delivered.items() if name in stored}
    wrong = {
        "acknowledged feedback lost": sum(
            name not in stored or stored[name]["correct"] != said
            for name, said in traffic.acknowledged.items()
        ),
        "replies crossed": traffic.seen["crossed"],
        "stored answers crossed": sum(
            stored[name][1:3] != (question(number), answer(number)) for name, (number, _) in delivered.items()
        ),
        "stored answers doubled": len(stored) - len({row["question"] for row in stored.values()}),
        "delivered answers not stored": len(traffic.delivered) - len(delivered),
        "answers with calls missing or doubled": sum(
            calls.get(name, 0) != n for name, (_, n) in delivered.items()
        ),
        "tallies off": int(tallied != (sum(verdicts), len(verdicts))),
    }
    print(f"{len(stored):,} answers stored, {len(traffic.acknowledged):,} verdicts acknowledged; {wrong}")
    lines = [line for replica in replicas for line in replica.log.read_text().splitlines()]
    print("Logged:", dict(Counter(json.loads(line)["event"] for line in lines if line.startswith("{"))))
    return not any(wrong.values())


def add_feedback(rows):
    """As many answers like the one that is stored, each with feedback, over 50 topics."""
    with Ledger.open() as ledger:
        with ledger.transaction(lock=None):
            ledger.execute(
                "INSERT INTO guard_answers (id, run, asked, model, setup, guard, question, answer, topic, "
                "inputs, p_correct, decision) "
                "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
                "SELECT 'old' || i, run, asked, model, setup, guard, question, answer, 'topic ' || (i % 50), "
                "inputs, 0.5, decision FROM n, (SELECT * FROM guard_answers LIMIT 1) AS one",
                [rows],
            )
        with ledger.transaction(lock=None):
            ledger.execute(
                "INSERT INTO guard_feedback (answer, sender, given, correct) "
                "SELECT id, 'old', 0, rowid % 2 FROM guard_answers WHERE id LIKE 'old%'"
            )
        count_again(ledger)
        if ledger.is_shared:
            ledger.execute("VACUUM ANALYZE")
        assert tally(ledger, MODEL, None)[1] == rows


async def time_in_turn(replicas):
    times = {name: ([], []) for name in replicas}
    async with aiohttp.ClientSession() as session:
        for number in range(TIMED):
            for name, replica in replicas.items():
                started = time.perf_counter()
                _, trust = await chat(session, replica.url, number)
                between = time.perf_counter()
                assert await send_feedback(session, replica.url, trust["id"], number % 2 == 0) == 200
                times[name][0].append(between - started)
                times[name][1].append(time.perf_counter() - between)
    for name, (requests, feedback) in times.items():
        print(
            f"{name:32} request {1000 * median(requests):5.1f} ms, feedback {1000 * median(feedback):5.1f} ms"
        )


def scale(stack, upstream, folder, postgres, arguments):
    replicas = {}
    for kind in ("SQLite", "PostgreSQL"):
        for rows in (300, arguments.rows):
            home = folder / f"{kind}{rows}"
            fit(upstream, home, address := postgres.database(f"rows{rows}") if kind == "PostgreSQL" else "")
            with Guard(MODEL, base_url=upstream) as guard:
                guard.ask(question(0))
            add_feedback(rows)
            replicas[f"{kind}, {rows:,} verdicts"] = stack.enter_context(
                closing(Replica(upstream, home, address))
            )
    asyncio.run(time_in_turn(replicas))
    return True


def cpu_seconds(process):
    return sum(sum(each.cpu_times()[:4]) for each in [process, *process.children()])


def capacity(stack, upstream, folder, postgres, arguments):
    fit(upstream, folder / "fit", address := postgres.database("capacity"))
    os.environ["MOORED_STORE_TEXT"] = str(not arguments.no_text)
    replica = stack.enter_context(closing(Replica(upstream, folder / "a", address)))
    asyncio.run(Traffic([replica], 50).run())
    processes = {"replica": psutil.Process(replica.process.pid), "PostgreSQL": postgres.process()}
    sizes = "SELECT pg_database_size(current_database()), pg_current_wal_lsn() - '0/0'"
    with Ledger(address) as ledger:
        before = [*map(cpu_seconds, processes.values()), *ledger.row(sizes)]
        asyncio.run((traffic := Traffic([replica], arguments.requests)).run())
        after = [*map(cpu_seconds, processes.values()), *ledger.row(sizes)]
    proxy, server, stored, logged = ((b - a) / traffic.sent for a, b in zip(before, after, strict=True))
    calls = sum(count for _, count in traffic.delivered.values()) / traffic.sent
    print(
        f"An answer, with {calls:.1f} scoring calls and feedback on {FEEDBACK_SHARE:.0%}: "
        f"{1000 * proxy:.1f} ms of the replica's CPU, {1000 * server:.1f} ms of PostgreSQL's, "
        f"{stored / 1000:.1f} kB stored, "
        f"{logged / 1000:.1f} kB of write-ahead log. The replica holds "
        f"{processes['replica'].memory_info().rss / 1e6:.0f} MB."
    )
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parts = {part.__name__: part for part in (faults, scale, capacity)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("--requests", type=int)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--no-text", action="store_true")
    arguments = parser.parse_args()
    arguments.requests = arguments.requests or (20_000 if arguments.part == "faults" else 2000)
    os.environ.update(MOORED_PROXY_TOKEN="", MOORED_PROXY_TOKENS="", MOORED_STORE_TEXT="", OPENAI_API_KEY="")
    ports = multiprocessing.Queue()
    multiprocessing.Process(target=run_fake, args=[ports], daemon=True).start()
    upstream = f"http://127.0.0.1:{ports.get(timeout=60)}/v1"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(closing(Postgres()))
        passed = parts[arguments.part](stack, upstream, folder, postgres, arguments)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
