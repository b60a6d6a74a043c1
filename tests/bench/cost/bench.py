"""Measures what shiftprof costs, beside the bare program and other profilers.

A figure is the median over rounds, with its 95% interval (under six rounds, its range).
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import agent_rows
import collector_rows
from lab import PEERS, Failure, Lab
from trial import Plan

ROWS = {row.__name__: row for row in (*agent_rows.ROWS, *collector_rows.ROWS)}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--peers", default=PEERS[0], help=f"some of {','.join(PEERS)}; or none")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=" ".join(ROWS))
    arguments = parser.parse_args()
    arguments.peers = [peer for peer in arguments.peers.split(",") if peer != "none"]
    for given, known in ((arguments.rows, list(ROWS)), (arguments.peers, list(PEERS))):
        for name in set(given) - set(known):
            parser.error(f"there is no '{name}'. Choose from: {' '.join(known)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def main() -> int:
    """Fails only if a row could not be measured: a missed target is a result."""
    arguments = parse_arguments()
    os.umask(0o022)
    print(f"Linux {os.uname().release}, {len(os.sched_getaffinity(0))} CPUs", flush=True)
    status = 0
    for name in arguments.rows or ROWS:
        print(f"\n{name}: {ROWS[name].__doc__}", flush=True)
        began = time.monotonic()
        # /tmp is often in memory, where fsync costs nothing.
        with tempfile.TemporaryDirectory(prefix="shiftprof-bench-", dir="/var/tmp") as directory:
            lab = Lab(arguments.build, Path(directory))
            try:
                ROWS[name](Plan(lab, arguments.rounds, arguments.peers))
            except (Failure, OSError) as failure:
                print(f"  not measured: {failure}")
                status = 1
        print(f"  ({time.monotonic() - began:.0f} s)", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
