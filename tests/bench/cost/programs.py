"""Real programs. Each function prepares one, and returns how to find its cost under a tool."""

import os
import random
import signal
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from duet import Cost
from lab import BARE, CPUS, SECONDS_ALLOWED, Failure, Lab, Usage, finish, pinned


def cpu_time(lab: Lab, *command: str) -> Cost:
    return lambda tool: lab.run(*lab.under(tool, command)).cpu_seconds


def xz(lab: Lab) -> Cost:
    chance = random.Random(1)
    words = [chance.randbytes(chance.randint(1, 5)).hex() for _ in range(5000)]
    lab.write("words", " ".join(chance.choices(words, k=120_000)))
    return cpu_time(lab, "xz", "-6", "--threads=1", "--keep", "--force", "words")


def sqlite3(lab: Lab) -> Cost:
    script = """
        DROP TABLE IF EXISTS t; CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 250000)
            INSERT INTO t SELECT i, printf('%x', i * 2654435761 % 1000003) FROM n;
        CREATE INDEX by_v ON t(v);
        SELECT count(*) FROM t a JOIN t b USING (v);"""
    return cpu_time(lab, "sqlite3", "bench.db", script)


def python3(lab: Lab) -> Cost:
    script = """import json
rows = [{"id": i, "name": str(i) * 9, "tags": list(range(i % 9))} for i in range(1000)]
for _ in range(150):
    rows = sorted(json.loads(json.dumps(rows)), key=lambda row: row["name"])"""
    lab.write("sort.py", script)
    return cpu_time(lab, "env", "PYTHONHASHSEED=1", "/usr/bin/python3", "sort.py")


def db_bench(lab: Lab) -> Cost:
    common = ["db_bench", "--db=rocks", "--num=100000"]
    lab.run([*common, "--benchmarks=fillseq"])
    reads = "--benchmarks=readrandom --use_existing_db --readonly --reads=100000 --threads=2"
    return cpu_time(lab, *common, *reads.split(), "--cache_size=268435456")


def build(lab: Lab) -> Cost:
    """Files so small that starting the compiler's processes is much of the work."""
    names = [f"part{number}" for number in range(24)]
    for name in names:
        lab.write(f"{name}.c",
                  f'#include <stdio.h>\nint {name}(void) {{ return puts("{name}"); }}\n')
    return cpu_time(lab, "make", "--always-make", "CFLAGS=-O2", *(f"{name}.o" for name in names))


def succeeds(lab: Lab, command: Sequence[str]) -> bool:
    try:
        lab.run(command)
    except Failure:
        return False
    return True


@dataclass(frozen=True)
class Server:
    lab: Lab
    command: Sequence[str]
    probe: Sequence[str]  # succeeds once it serves
    pid_file: str

    def serve(self, tool: str, load: Sequence[str]) -> tuple[float, Usage]:
        """The server's CPU time, and what the load printed. The load is on another CPU."""
        lab, began = self.lab, time.perf_counter()
        (lab.directory / self.pid_file).unlink(missing_ok=True)
        with lab.started(*lab.under(tool, self.command), limit=3 * SECONDS_ALLOWED) as process:
            while not succeeds(lab, self.probe):
                if process.poll() is not None:
                    raise Failure("the server did not start")
                time.sleep(0.02)
            lab.start_line.wait()
            with pinned(CPUS[-1]):
                result = lab.run(load)
            pid = int((lab.directory / self.pid_file).read_text().split()[0])
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGINT)
            return finish(process, began).cpu_seconds, result

    def cost_per_request(self, load: Sequence[str], count_pattern: str) -> Cost:
        def cost(tool: str) -> float:
            cpu_seconds, result = self.serve(tool, load)
            return cpu_seconds / result.number(count_pattern)

        return cost


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def nginx(lab: Lab) -> Cost:
    address = f"127.0.0.1:{free_port()}"
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    lab.write("page", "x" * 600)
    lab.write(
        "nginx.conf",
        f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            {" ".join(f"{kind}_temp_path .;" for kind in kinds)}
            access_log access.log; keepalive_requests 1000000;
            server {{ listen {address}; root .; }}
        }}""",
    )
    command = ["nginx", "-e", "stderr", "-p", str(lab.directory), "-c", "nginx.conf"]
    server = Server(lab, command, ["test", "-s", "nginx.pid"], "nginx.pid")
    load = ["wrk", "-t1", "-c32", "-d2s", f"http://{address}/page"]
    return server.cost_per_request(load, r"(\d+) requests in")


def memcached(lab: Lab) -> Cost:
    port = free_port()
    command = f"memcached -l 127.0.0.1 -p {port} -t 2 -P {lab.directory}/memcached.pid".split()
    server = Server(lab, command, ["memcping", f"--servers=127.0.0.1:{port}"], "memcached.pid")
    lab.write("mix", "key\n32 32 1\nvalue\n256 256 1\ncmd\n0 0.1\n1 0.9\n")  # one set to nine gets
    load = f"memcaslap -s 127.0.0.1:{port} -F mix -T 1 -c 32 -t 2s".split()
    return server.cost_per_request(load, r"Ops: (\d+)")


def redis(lab: Lab) -> Cost:
    command = "redis-server --port 0 --unixsocket redis.sock --pidfile redis.pid --save".split()
    server = Server(lab, [*command, ""], ["redis-cli", "-s", "redis.sock", "ping"], "redis.pid")
    load = "redis-benchmark -s redis.sock -t set,get -n 50000 -c 32 -r 10000 -q".split()
    return lambda tool: server.serve(tool, load)[0]


def pgbench(lab: Lab) -> Cost:
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    if not installed:
        raise Failure("PostgreSQL is not installed")
    tools, place = installed[-1], str(lab.directory)
    lab.run([f"{tools}/initdb", "--no-sync", "--auth=trust", "postgres"], limit=60)
    command = [f"{tools}/postgres", "-D", "postgres", "-k", place, "--listen_addresses="]
    server = Server(lab, command, [f"{tools}/pg_isready", "-h", place], "postgres/postmaster.pid")
    client = [f"{tools}/pgbench", "-h", place, "postgres"]
    server.serve(BARE, [*client, "--initialize"])
    return server.cost_per_request([*client, "-c4", "-T2"], r"actually processed: (\d+)")


# Each with the most that it should cost. The aim is 2%, but a call or a process has a floor.
TARGETS = {
    xz: 1.02,
    python3: 1.02,
    db_bench: 1.02,
    redis: 1.02,
    memcached: 1.02,
    pgbench: 1.02,
    sqlite3: 1.04,
    nginx: 1.04,
    build: 1.08,
}
