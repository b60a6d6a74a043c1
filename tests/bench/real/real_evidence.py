"""Checks what a case says is true, without shiftprof."""

import os
import re
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from real_case import Case

TIMED = ("cpu", "parallelism", "work")


def shell(script: str, check: bool = True) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=check,
                          timeout=120)


def launch(case: Case, command: str, tracer: Sequence[str]) -> dict[str, float]:
    shell(case.prepare)
    began, work = time.perf_counter(), 0.0
    script = f"exec {command}" if case.load else command
    process = subprocess.Popen([*tracer, "sh", "-c", script], start_new_session=True,
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        while case.load and shell(case.ready, check=False).returncode:
            if time.perf_counter() > began + 30:
                raise TimeoutError(f"{command} never became ready")
            time.sleep(0.02)
        count = re.search(r"(\d+) requests in", shell(case.load).stdout)
        work = float(count[1]) if count else 0
    finally:
        if case.load:
            os.killpg(process.pid, signal.SIGINT)
        _, process.returncode, usage = os.wait4(process.pid, 0)
    cpu = usage.ru_utime + usage.ru_stime
    return {"cpu": cpu, "parallelism": cpu / (time.perf_counter() - began), "work": work}


def figure(case: Case, command: str) -> float:
    what = case.evidence.what
    if what in TIMED:
        return launch(case, command, [])[what]
    launch(case, command, ["strace", "-I", "never", "-fc", "--seccomp-bpf", "-o", "calls", "-U",
                           "calls,name", "-e", f"trace={what}"])
    total = re.search(r"(\d+) total", Path("calls").read_text())
    return float(total[1]) if total else 0


def confirm(case: Case) -> tuple[bool, str]:
    rounds = 7 if case.evidence.what in TIMED else 1
    pairs = [(figure(case, case.a), figure(case, case.b)) for _ in range(rounds)]
    a, b = sorted(pairs, key=lambda pair: pair[1] / max(pair[0], 1e-9))[rounds // 2]
    holds = a * case.evidence.least <= b <= max(a, 1e-9) * case.evidence.most
    return holds, f"{case.evidence.what} {a:.4g} -> {b:.4g}"
