"""Runs commands, bare or under a profiler, in a scratch directory and as an ordinary user."""

import os
import pwd
import re
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

BARE = "bare"
SHIFTPROF = "shiftprof"
PEERS = ("gperftools", "gprofng", "heaptrack")
SECONDS_ALLOWED = 15
PATH = "/usr/bin:/bin:/usr/sbin"
CPUS = sorted(os.sched_getaffinity(0))

Launch = tuple[list[str], dict[str, str]]


class Failure(Exception):
    """A command failed or took too long, so there is no figure."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float  # with those of the descendants that were waited for
    output: str

    def number(self, pattern: str = r"figure (\S+)") -> float:
        match = re.search(pattern, self.output)
        if not match:
            raise Failure("printed no result")
        return float(match[1])


def disk_bytes(directory: Path) -> int:
    """The blocks in use, since dumps are sparse."""
    return sum(path.lstat().st_blocks * 512 for path in directory.rglob("*") if path.is_file())


def kill_group(leader: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


@contextmanager
def pinned(cpu: int) -> Iterator[None]:
    """What the calling thread starts in the block stays on that CPU."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [cpu])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def finish(process: "subprocess.Popen[str]", began: float) -> Usage:
    assert process.stdin and process.stdout
    process.stdin.close()
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Usage(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, output)


class Lab:
    def __init__(self, build: Path, directory: Path) -> None:
        self.build = build
        self.directory = directory
        self.start_line = threading.Barrier(1)  # the two sides of a duet share one
        self.user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        self.hand_over(directory)
        # Copies, because the checkout may be closed to that user.
        self.agent = shutil.copy(build / "libshiftprof.so", directory)
        self.collector = shutil.copy(build / "shiftprof", directory)
        self.workload = shutil.copy(build / "tests/bench/cost/workload", directory)

    def hand_over(self, path: Path) -> None:
        if self.user:
            os.chown(path, self.user.pw_uid, self.user.pw_gid)

    def write(self, name: str, text: str) -> None:
        (self.directory / name).write_text(text)
        self.hand_over(self.directory / name)

    def empty_directory(self, name: str) -> Path:
        path = self.directory / name
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir(mode=0o700)
        self.hand_over(path)
        return path

    def under(self, tool: str, command: Sequence[str], out: str = "out") -> Launch:
        """The command line and settings that profile `command` into the emptied `out`."""
        path = self.empty_directory(out)
        ways: dict[str, Launch] = {
            BARE: ([], {}),
            SHIFTPROF: ([], {"LD_PRELOAD": self.agent, "SHIFTPROF_OUT": str(path)}),
            "gperftools": (
                [],
                {
                    "LD_PRELOAD": "libprofiler.so.0",
                    "CPUPROFILE": f"{path}/profile",
                    "CPUPROFILE_FREQUENCY": "250",
                },
            ),
            "gprofng": (f"gprofng collect app -p 4 -s on -H on -a off -o {path}/1.er".split(), {}),
            "heaptrack": (["heaptrack", "-o", f"{path}/profile"], {}),
        }
        launcher, settings = ways[tool]
        program = shutil.which(command[0], path=PATH) or command[0]  # gprofng does not search
        return [*launcher, program, *command[1:]], settings

    @contextmanager
    def started(
        self,
        command: Sequence[str],
        settings: Mapping[str, str] | None = None,
        limit: float = SECONDS_ALLOWED,
    ) -> Iterator["subprocess.Popen[str]"]:
        """The process and all that it starts end with the block, or at the limit."""
        process = subprocess.Popen(
            command,
            cwd=self.directory,
            env={"PATH": PATH, "HOME": str(self.directory), **(settings or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,
            user=self.user.pw_uid if self.user else None,
            group=self.user.pw_gid if self.user else None,
            extra_groups=[] if self.user else None,
        )
        watchdog = threading.Timer(limit, kill_group, [process.pid])
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            kill_group(process.pid)
            process.wait()

    def run(
        self,
        command: Sequence[str],
        settings: Mapping[str, str] | None = None,
        limit: float = SECONDS_ALLOWED,
    ) -> Usage:
        began = time.perf_counter()
        with self.started(command, settings, limit) as process:
            usage = finish(process, began)
        if usage.seconds >= limit:
            raise Failure(f"over {limit:g} s")
        if process.returncode != 0:
            last_line = usage.output.strip().rsplit("\n", 1)[-1]
            raise Failure(f"exit {process.returncode}: {last_line[:100]}")
        return usage

    def run_workload(self, tool: str, *arguments: str, out: str = "out") -> Usage:
        return self.run(*self.under(tool, [self.workload, *arguments], out), limit=30)
