"""Records real programs, and gives the share of their time that has no call path.

That is `[other]`, `[unsampled]` and `[truncated]` together, over the time that is not parked. Each
program is recorded with the watcher and, for comparison, without it.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from coverage_programs import PROGRAMS, Program

MARKERS = ("[other]", "[unsampled]", "[truncated]")
TARGET = 0.03


def run(*words: str | Path, **settings: str) -> str:
    return subprocess.run(["timeout", "-s", "KILL", "300", *words], check=True, text=True,
                          capture_output=True, env=os.environ | settings).stdout


def measure(program: Program, collector: Path, directory: str, **settings: str) -> list[float]:
    """Each marker's share."""
    run("sh", "-ec", program.prepare)
    run(collector, "record", "-o", directory, "--", "sh", "-ec", program.command, **settings)
    sites = json.loads(run(collector, "report", "--json", directory))["sites"]
    shares = [(site["stack"], site["seconds"] - site["parked_s"]) for site in sites]
    return [sum(seconds for stack, seconds in shares if marker in stack)
            / sum(seconds for _, seconds in shares) for marker in MARKERS]


def try_program(program: Program, collector: Path, rounds: int) -> bool:
    run("sh", "-ec", program.setup)
    unwatched = sum(measure(program, collector, "unwatched", SHIFTPROF_WATCH_HZ="0"))
    shares = [measure(program, collector, f"watched-{i}") for i in range(rounds)]
    totals = [sum(one) for one in shares]
    figures = [*map(statistics.mean, zip(*shares)), statistics.mean(totals), max(totals), unwatched]
    holds = statistics.mean(totals) < TARGET
    print(f"{program.name:<28}" + "".join(f"{figure:>12.1%}" for figure in figures)
          + ("" if holds else "  MISS"), flush=True)
    return holds


def main() -> int:
    """Fails only if a program could not be run: a miss is a result."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=lambda path: Path(path).resolve(), metavar="DIRECTORY",
                        help="move a recording of each here, on the file system of /var/tmp")
    parser.add_argument("words", nargs="*", help="run the programs whose names have one of these")
    arguments = parser.parse_args()
    collector, status, results = (arguments.build / "shiftprof").resolve(), 0, []
    os.environ["PATH"] = f"/usr/bin:/usr/sbin:{os.environ['PATH']}"
    columns = (*MARKERS, "together", "at worst", "unwatched")
    print(" " * 28 + "".join(f"{name:>12}" for name in columns))
    for program in PROGRAMS:
        if arguments.words and not any(word in program.name for word in arguments.words):
            continue
        # /tmp is often in memory, where nothing is ever cold.
        with tempfile.TemporaryDirectory(prefix="shiftprof-coverage-", dir="/var/tmp") as directory:
            os.chdir(directory)
            try:
                results.append(try_program(program, collector, arguments.rounds))
                if arguments.keep:
                    os.rename("watched-0", arguments.keep / program.name.replace(" ", "-"))
            except subprocess.CalledProcessError as failure:
                print(f"{program.name}: not run: {failure.stderr.strip()[-300:]}")
                status = 1
    print(f"{sum(results)} of {len(results)} are under {TARGET:.0%}")
    return status


if __name__ == "__main__":
    sys.exit(main())
