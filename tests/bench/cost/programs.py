"""Real programs. Each function prepares one, and returns how to time it under a tool."""

import os
import random
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from lab import BARE, SECONDS_ALLOWED, Failure, Lab, Usage

Timer = Callable[[str], float]


def elapsed(lab: Lab, *command: str) -> Timer:
    return lambda tool: lab.run(*lab.under(tool, command)).seconds


def xz(lab: Lab) -> Timer:
    chance = random.Random(1)
    words = [chance.randbytes(chance.randint(1, 5)).hex() for _ in range(5000)]
    lab.write("words", " ".join(chance.choices(words, k=120_000)))
    return elapsed(lab, "xz", "-6", "--threads=1", "--keep", "--force", "words")


def sqlite3(lab: Lab) -> Timer:
    script = """
        DROP TABLE IF EXISTS t; CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 250000)
            INSERT INTO t SELECT i, printf('%x', i * 2654435761 % 1000003) FROM n;
        CREATE INDEX by_v ON t(v);
        SELECT count(*) FROM t a JOIN t b USING (v);"""
    return elapsed(lab, "sqlite3", "bench.db", script)


def python3(lab: Lab) -> Timer:
    script = """import json
rows = [{"id": i, "name": str(i) * 9, "tags": list(range(i % 9))} for i in range(1000)]
for _ in range(150):
    rows = sorted(json.loads(json.dumps(rows)), key=lambda row: row["name"])"""
    lab.write("sort.py", script)
    return elapsed(lab, "/usr/bin/python3", "sort.py")


def db_bench(lab: Lab) -> Timer:
    common = ["db_bench", "--db=rocks", "--num=100000"]
    lab.run([*common, "--benchmarks=fillseq"])
    reads = "--benchmarks=readrandom --use_existing_db --readonly --reads=100000 --threads=2"
    return elapsed(lab, *common, *reads.split(), "--cache_size=268435456")


@contextmanager
def serving(
    lab: Lab, tool: str, server: Sequence[str], probe: Sequence[str], pid_file: str
) -> Iterator[None]:
    """Only the server is profiled, and only its load is timed."""
    (lab.directory / pid_file).unlink(missing_ok=True)
    with lab.started(*lab.under(tool, server), limit=3 * SECONDS_ALLOWED) as process:
        while not succeeds(lab, probe):
            if process.poll() is not None:
                raise Failure("the server did not start")
            time.sleep(0.02)
        pid = int((lab.directory / pid_file).read_text().split()[0])
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGINT)
            process.communicate()


def succeeds(lab: Lab, command: Sequence[str]) -> bool:
    try:
        lab.run(command)
    except Failure:
        return False
    return True


def redis(lab: Lab) -> Timer:
    server = ["redis-server", "--port", "0", "--unixsocket", "redis.sock", "--pidfile", "redis.pid"]
    load = "redis-benchmark -s redis.sock -t set,get -n 25000 -c 8 -r 10000 -q".split()

    def time_load(tool: str) -> float:
        ping = ["redis-cli", "-s", "redis.sock", "ping"]
        with serving(lab, tool, [*server, "--save", ""], ping, "redis.pid"):
            return lab.run(load).seconds

    return time_load


def pgbench(lab: Lab) -> Timer:
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    if not installed:
        raise Failure("PostgreSQL is not installed")
    tools, place = installed[-1], str(lab.directory)
    lab.run([f"{tools}/initdb", "--no-sync", "--auth=trust", "postgres"], limit=60)
    server = [f"{tools}/postgres", "-D", "postgres", "-k", place, "--listen_addresses="]
    client = [f"{tools}/pgbench", "-h", place, "postgres"]

    def run(tool: str, *options: str) -> Usage:
        ready = [f"{tools}/pg_isready", "-h", place]
        with serving(lab, tool, server, ready, "postgres/postmaster.pid"):
            return lab.run([*client, *options])

    run(BARE, "--initialize")
    return lambda tool: 1 / run(tool, "-c4", "-t200").number(r"tps = (\S+)")


PROGRAMS = (xz, sqlite3, redis, db_bench, python3, pgbench)
