"""How small a change ab, ab --duet and hyperfine find in a minute, and their false alarms.

Each tool compares a real program with itself, for a minute and then in short experiments. The
smallest change is the one that the minute's standard error would let it find four times in five. A
false alarm is a 95% interval that excludes zero, however small the change.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

INPUTS = """awk 'BEGIN { srand(1); for (i = 0; i < 60000; i++)
    printf "%x ", int(rand() ^ 3 * 50000) * 7919 }' >words
for f in $(seq 40); do
    echo "int f$f(int *a, int n) { int s = 0; while (n--) s += a[n] * $f % (n + 3); return s; }"
done >part.c"""
PROGRAMS = {
    "xz": "xz -6 -T1 -c words",
    "sqlite3": "sqlite3 :memory: 'SELECT count(DISTINCT value * 7919 % 50021)"
    " FROM generate_series(1, 250000)'",
    "python3": "env PYTHONHASHSEED=1 python3 -c"
    " 'import json; [json.dumps(list(range(500))) for _ in range(2500)]'",
    "gcc": "gcc -O2 -S -o - part.c",
}
ERRORS_TO_BE_FOUND = 1.96 + 0.84  # a 5% test, passed four times in five


@dataclass(frozen=True)
class Result:
    change: float
    margin: float  # of the 95% interval
    gave_verdict: bool = False
    gave_finding: bool = False


def output_of(*words: str) -> str:
    return subprocess.run(["timeout", "-s", "KILL", "300", *words], check=True, text=True,
                          capture_output=True).stdout


def with_ab(collector: str, options: list[str], command: str, seconds: float) -> Result:
    with tempfile.TemporaryDirectory(dir=".") as out:
        diff = json.loads(output_of(collector, "ab", "-o", out, "--json", "--time-limit",
                                    f"{seconds}s", *options, command, command))
    low, high = diff["outcome"]["interval"]
    return Result((low + high) / 2, (high - low) / 2, diff["verdict"] in ("faster", "slower"),
                  bool(diff["shrank"] or diff["grew"]))


def with_hyperfine(command: str, seconds: float) -> Result:
    """It gives no verdict, so this is Welch's interval on the times that it exports."""
    began = time.perf_counter()
    output_of("hyperfine", "-N", "--runs", "3", command)
    spent = time.perf_counter() - began
    runs = max(int((seconds - spent) / (spent / 3) / 2), 3)
    output_of("hyperfine", "-N", "--runs", str(runs), "--export-json", "times", command, command)
    a, b = (result["times"] for result in json.loads(Path("times").read_text())["results"])
    mean = statistics.mean(a)
    error = math.sqrt((statistics.variance(a) + statistics.variance(b)) / runs) / mean
    return Result(statistics.mean(b) / mean - 1, 1.96 * error)


def measure(tool: str, collector: str, command: str, seconds: float) -> Result:
    if tool == "hyperfine":
        return with_hyperfine(command, seconds)
    # So that plain ab uses all of its time too.
    options = ["--duet"] if tool == "ab --duet" else ["--min-effect", "0.5%"]
    return with_ab(collector, options, command, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--repeats", type=int, default=5, help="of the short experiments")
    parser.add_argument("--short", type=float, default=4, help="their length in seconds")
    arguments = parser.parse_args()
    collector = str((arguments.build / "shiftprof").resolve())
    os.environ["PATH"] = "/usr/bin:/bin"
    print("program, tool, smallest change in a minute, the minute's own change, experiments, "
          "false alarms, false verdicts, false findings")
    with tempfile.TemporaryDirectory(prefix="shiftprof-proof-") as directory:
        os.chdir(directory)
        output_of("sh", "-ec", INPUTS)
        for program, command in PROGRAMS.items():
            for tool in ("ab", "ab --duet", "hyperfine"):
                lengths = [60] + [arguments.short] * arguments.repeats
                results = [measure(tool, collector, command, seconds) for seconds in lengths]
                print(program, tool, f"{results[0].margin / 1.96 * ERRORS_TO_BE_FOUND:.2%}",
                      f"{results[0].change:+.2%}", len(results),
                      sum(abs(result.change) > result.margin for result in results),
                      sum(result.gave_verdict for result in results),
                      sum(result.gave_finding for result in results), sep=", ", flush=True)


if __name__ == "__main__":
    main()
