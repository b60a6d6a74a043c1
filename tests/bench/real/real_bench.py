"""Runs `ab` on pairs of real programs, and judges each first screen by what is known to be true.

It is right if the verdict, the kind of explanation, the place and the limit all are. It is false if
it asserts another. Where it only says too little, it is no help.
"""

import argparse
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import real_first
import real_second
from real_case import Case
from real_evidence import confirm, shell

HALVES = {"first": real_first.CASES, "second": real_second.CASES}


def judge(case: Case, diff: Any) -> tuple[str, str]:
    kind, headline = diff["explanation"]["kind"], diff["explanation"]["text"]
    verdict = diff["verdict"] if diff["verdict"] in ("faster", "slower") else "same"
    limit = (diff["limit"]["b"] or {"kind": "unknown"})["kind"]
    answers = [  # what was said; whether it is true; whether it is only an admission
        (diff["verdict"], verdict in case.verdict.split(), diff["verdict"] == "inconclusive"),
        (kind, kind == case.kind,
         kind in ("none", "unknown") or "of the saving reached" in headline),
        ("place", kind != case.kind or bool(re.search(case.place, headline)), True),
        (f"limit {limit}", limit in case.limits.split(), limit == "unknown"),
    ]
    faults = [(said, admits) for said, is_true, admits in answers if not is_true]
    grade = "right" if not faults else "no help" if all(a for _, a in faults) else "FALSE"
    return grade, ", ".join(said for said, _ in faults)


def run(collector: Path, *words: str) -> str:
    return subprocess.run(["timeout", "-s", "KILL", "300", collector, *words], check=True,
                          capture_output=True, text=True).stdout


def try_case(case: Case, collector: Path, arguments: argparse.Namespace) -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        os.environ["PORT"] = str(listener.getsockname()[1])
    shell(case.setup)
    if arguments.evidence:
        holds, figures = confirm(case)
        print(f"{'holds' if holds else 'FAILS':<8} {case.name}: {figures}", flush=True)
        return "holds" if holds else "FAILS"
    hooks = {"--prepare": case.prepare, "--ready": case.ready, "--load": case.load}
    options = [word for pair in hooks.items() if pair[1] for word in pair]
    report = run(collector, "ab", "-o", "experiment", "--runs", str(case.runs), *options,
                 *case.options, case.a, case.b)
    grade, faults = judge(case, json.loads(run(collector, "diff", "--json", "experiment")))
    print(f"{grade:<8} {case.name}{': ' if faults else ''}{faults}", flush=True)
    if arguments.screens:
        print(report.split("\nLedger:")[0], flush=True)
    if arguments.keep:
        os.rename("experiment", arguments.keep / re.sub(r"\W+", "-", case.name))
    return grade


def main() -> int:
    """Fails only if a case could not be run: a wrong screen is a result."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--screens", action="store_true", help="print each first screen")
    parser.add_argument("--evidence", action="store_true", help="check the truths instead")
    parser.add_argument("--keep", type=lambda path: Path(path).resolve(), metavar="DIRECTORY",
                        help="move the experiments here, on the file system of /var/tmp")
    parser.add_argument("pattern", nargs="?", default="", help="of the halves or cases to run")
    arguments = parser.parse_args()
    collector, status = (arguments.build / "shiftprof").resolve(), 0
    os.environ["PATH"] = f"/usr/bin:/usr/sbin:{os.environ['PATH']}"
    os.environ.pop("PYTHONUNBUFFERED", None)
    for half, cases in HALVES.items():
        grades: Counter[str] = Counter()
        for case in cases:
            if not re.search(arguments.pattern, f"{half} {case.name}"):
                continue
            # /tmp is often in memory, where fsync costs nothing.
            with tempfile.TemporaryDirectory(prefix="shiftprof-real-", dir="/var/tmp") as directory:
                os.chdir(directory)
                try:
                    grades[try_case(case, collector, arguments)] += 1
                except subprocess.CalledProcessError as failure:
                    print(f"not run  {case.name}: {failure.stderr.strip()[-300:]}")
                    grades["not run"] += 1
                    status = 1
        counts = ", ".join(f"{count} {grade}" for grade, count in grades.most_common())
        print(f"The {half} half, of {grades.total()}: {counts}\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
