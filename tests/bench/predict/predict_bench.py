"""Sets the model, the experiment and Amdahl's law beside changes made for real.

Each program is timed before and after its change, in interleaved rounds that all count, and then
given once to `predict --verify`. A patch's percentage is what recordings of both builds show.
"""

import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from predict_cases import HERE, PATCHED, Patched, Synthetic, synthetic_cases

Command = list[str]
RECORDINGS = 20
LEAST_ROUNDS, MOST_ROUNDS = 8, 30
WANTED_MARGIN = 0.02


def run(*words: str | Path, directory: Path | None = None, **settings: str) -> str:
    return subprocess.run(["timeout", "-s", "KILL", "900", *words], check=True, text=True,
                          cwd=directory, capture_output=True, env=os.environ | settings).stdout


@dataclass(frozen=True)
class Result:
    name: str
    change: str
    truth: float
    truth_margin: float
    said: Any  # predict's JSON

    def figures(self) -> dict[str, float | None]:
        return {"Experiment": self.said["measured"]["change"], "Model": self.said["change"],
                "Amdahl": self.said["amdahl_change"]}

    def row(self) -> str:
        measured = self.said["measured"]
        if measured["void"]:
            experiment = f"void: `{measured['void'][0]['code']}`"
        else:
            margin = (measured["interval"][1] - measured["interval"][0]) / 2
            experiment = f"{signed(measured['change'])} ±{margin * 100:.0f}"
        bound = "at best " if self.said["bounds"] else ""
        return (f"| {self.name} | `{self.change}` "
                f"| {signed(self.truth)} ±{self.truth_margin * 100:.0f} "
                f"| {experiment} | {bound}{signed(self.said['change'])} "
                f"| {signed(self.said['amdahl_change'])} |")


def signed(change: float) -> str:
    points = round(change * 100)
    return f"{points:+}" if points else "0"


def margin_of(changes: list[float]) -> float:
    return 2 * statistics.stdev(changes) / math.sqrt(len(changes))


@dataclass(frozen=True)
class Bench:
    build: Path
    pairs: str | None

    def seconds(self, command: Command, prepare: str) -> float:
        run("sh", "-c", prepare)
        began = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began

    def compare(self, name: str, change: str, sides: list[Command], prepare: str = "") -> Result:
        changes: list[float] = []
        while len(changes) < LEAST_ROUNDS or (len(changes) < MOST_ROUNDS
                                              and margin_of(changes) > WANTED_MARGIN):
            for order in ((0, 1), (1, 0)):
                times = {side: self.seconds(sides[side], prepare) for side in order}
                changes.append(times[1] / times[0] - 1)
        shutil.rmtree("verified", ignore_errors=True)
        said = run(self.build / "shiftprof", "predict", "--json", "--verify", "-o", "verified",
                   *(("--runs", self.pairs) if self.pairs else ()),
                   "--prepare", prepare or "true", "--faster", change, "--", *sides[0])
        return Result(name, change, statistics.mean(changes), margin_of(changes), json.loads(said))

    def synthetic(self, case: Synthetic) -> Result:
        program = str(self.build / "tests/bench/predict" / case.group / case.name)
        return self.compare(case.name, case.change, [[program], [program, case.change]])

    def fetch(self, package: str, target: Path) -> None:
        """From the archive that the system's own packages come from. It needs no root."""
        place = self.build / "bench-predict"
        apt = ["apt-get", "-qq", *(f"-oDir::{option}" for option in (
            f"Etc::SourceList={place}/sources.list", "Etc::SourceParts=-",
            f"State::Lists={place}/lists", f"Cache={place}"))]
        if not (place / "lists").exists():
            (place / "lists/partial").mkdir(parents=True)
            archives = run("apt-get", "indextargets", "--format",
                           "deb-src $(REPO_URI) $(RELEASE) main", "Origin: Debian")
            (place / "sources.list").write_text("".join(sorted(set(archives.splitlines(True)))))
            run(*apt, "update")
        run(*apt, "source", "--download-only", package, directory=place)
        run("dpkg-source", "--skip-patches", "-x", max(place.glob(f"{package}_*.dsc")), target)

    def built(self, case: Patched, is_patched: bool) -> Path:
        name = re.sub(r"\W", "-", f"{case.packages} {case.patch if is_patched else ''}")
        sources = self.build / "bench-predict" / name
        if not (sources / "built").exists():
            shutil.rmtree(sources, ignore_errors=True)
            sources.mkdir(parents=True)
            for package in case.packages.split():
                self.fetch(package, sources / package)
            if is_patched:
                run("patch", "-p1", "-i", HERE / f"patches/{case.patch}.patch",
                    directory=sources / case.packages.split()[0])
            run("sh", "-ec", case.build, directory=sources)
            (sources / "built").touch()
        return sources

    def percent_saved(self, case: Patched, sides: list[Command]) -> int:
        collector = self.build / "shiftprof"
        for _ in range(RECORDINGS):
            for side, command in enumerate(sides):
                run("sh", "-c", case.prepare)
                run(collector, "record", "-o", str(side), "--", *command)
        reports = [json.loads(run(collector, "report", "--json", side)) for side in "01"]
        before, after = (sum(site["seconds"] for site in report["sites"]
                             if case.function in site["stack"]) for report in reports)
        return int(round(100 * (1 - after / before)))

    def patched(self, case: Patched) -> Result:
        builds = [self.built(case, is_patched) for is_patched in (False, True)]
        run("sh", "-ec", case.setup, SOURCES=str(builds[0]))
        sides = [["env", f"SOURCES={sources}", "sh", "-c", case.command] for sources in builds]
        change = f"{case.function}={self.percent_saved(case, sides)}"
        return self.compare(case.name, change, sides, case.prepare)


def print_errors(title: str, results: list[Result]) -> None:
    cells = []
    for method in ("Experiment", "Model", "Amdahl"):
        errors = [100 * abs(figure - result.truth) for result in results
                  if (figure := result.figures()[method]) is not None]
        voids = f", and {len(results) - len(errors)} void" if len(errors) < len(results) else ""
        cells.append(f"{statistics.median(errors):.1f}, {max(errors):.1f}{voids}" if errors
                     else "void")
    print(f"| {title} | {len(results)} | {' | '.join(cells)} |")


def main() -> int:
    """Fails only if a case could not be run: a miss is a result."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--runs", help="pairs for each experiment, in place of its usual minute")
    parser.add_argument("words", nargs="*", help="run the programs whose names have one of these")
    arguments = parser.parse_args()
    bench = Bench(arguments.build.resolve(), arguments.runs)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    groups: dict[str, list[Result]] = {}
    status = 0
    print("| Program | Change | Real | Experiment | Model | Amdahl |\n|---|---|--:|--:|--:|--:|")
    cases: list[Synthetic | Patched] = [*synthetic_cases(), *PATCHED]
    for case in cases:
        if arguments.words and not any(word in case.name for word in arguments.words):
            continue
        # /tmp is often in memory, where fsync costs nothing.
        with tempfile.TemporaryDirectory(prefix="shiftprof-predict-", dir="/var/tmp") as directory:
            os.chdir(directory)
            try:
                result = (bench.synthetic(case) if isinstance(case, Synthetic)
                          else bench.patched(case))
            except subprocess.CalledProcessError as failure:
                print(f"{case.name}: not run: {str(failure.stderr).strip()[-400:]}", flush=True)
                status = 1
                continue
        group = case.group if isinstance(case, Synthetic) else "patched"
        groups.setdefault(group, []).append(result)
        print(result.row(), flush=True)
    print("\n| Error: median, worst | Changes | Experiment | Model | Amdahl |")
    print("|---|--:|--:|--:|--:|")
    every = [result for results in groups.values() for result in results]
    judged = [result for result in every if not result.said["measured"]["void"]]
    for title, results in (*groups.items(), ("all", every), ("all but the void", judged)):
        print_errors(title, results)
    return status


if __name__ == "__main__":
    sys.exit(main())
