"""How fast the collector reads."""

import time

import programs
from lab import SHIFTPROF, Failure, Lab, disk_bytes
from trial import Plan, print_result

MIB = 1 << 20
MOST_ROUNDS_IF_SLOW = 3
SECONDS_TO_FILL = 120


def time_diff(lab: Lab, *arguments: str) -> tuple[float, float]:
    """Seconds, and peak MiB."""
    usage = lab.run(["/usr/bin/time", "-f", "peak %M", lab.collector, "diff", *arguments], limit=60)
    return usage.seconds, usage.number(r"peak (\d+)\s*$") / 1024


def diff(plan: Plan) -> None:
    """diff of two real runs that were not sealed, so names included"""
    lab = plan.lab
    for prepare in (programs.sqlite3, programs.redis, programs.db_bench, programs.python3):
        run_under = prepare(lab)
        for side in "ab":
            run_under(SHIFTPROF)
            (lab.directory / "out").replace(lab.empty_directory(side))
        seconds = [time_diff(lab, "a", "b")[0] for _ in range(plan.rounds)]
        print_result(prepare.__name__, seconds, "{:.3f} s", 0.2)


def has_wrapped(lab: Lab, run: str) -> bool:
    return '"wrapped"' in lab.run([lab.collector, "report", "--json", run], limit=60).output


def fill_dump(lab: Lab, out: str, size: int) -> None:
    """Records short sleeps on 4,096 call paths until the ring of a dump of that size wraps."""
    command, settings = lab.under(SHIFTPROF, [lab.workload, "fill", "64"], out)
    settings["SHIFTPROF_SIZE"] = str(size)
    with lab.started(command, settings, SECONDS_TO_FILL) as process:
        while disk_bytes(lab.directory / out) < size / 2 or not has_wrapped(lab, out):
            time.sleep(1)
            if process.poll() is not None:
                raise Failure(f"the dump was not full after {SECONDS_TO_FILL} s")
        process.communicate()


def full(plan: Plan) -> None:
    """diff of two full 64 MiB dumps (one, read twice): from their totals, then from every event"""
    fill_dump(plan.lab, "full", 64 * MIB)
    print_result("size", [disk_bytes(plan.lab.directory / "full") / MIB], "{:.0f} MiB")
    for label in ("diff", "diff --range -1h.."):
        options = label.split()[1:]
        rounds = range(min(plan.rounds, MOST_ROUNDS_IF_SLOW))
        seconds, peaks = zip(*[time_diff(plan.lab, *options, "full", "full") for _ in rounds])
        print_result(label, seconds, "{:.2f} s", 3)
        print_result(label, peaks, "{:.0f} MiB", 512)


def print_scaling(plan: Plan, what: str, small: str, large: str, *options: str) -> None:
    pairs = [
        [time_diff(plan.lab, *options, run, run) for run in (small, large)]
        for _ in range(min(plan.rounds, MOST_ROUNDS_IF_SLOW))
    ]
    for index, resource in enumerate(("time", "memory")):
        ratios = [many[index] / few[index] for few, many in pairs]
        print_result(f"{what}, {resource}", ratios, "x{:.1f}", 11)


def scaling(plan: Plan) -> None:
    """diff with ten times the threads or processes (200, 2,000) or events (6.4, 64 MiB)"""
    for what in ("threads", "processes"):
        plan.lab.run_workload(SHIFTPROF, what, "200", out="few")
        plan.lab.run_workload(SHIFTPROF, what, "2000", out="many")
        print_scaling(plan, what, "few", "many")
    fill_dump(plan.lab, "few", 64 * MIB // 10)
    fill_dump(plan.lab, "many", 64 * MIB)
    few, many = (disk_bytes(plan.lab.directory / run) for run in ("few", "many"))
    print_result("events, size of dump", [many / few], "x{:.1f}")
    print_scaling(plan, "events", "few", "many", "--range", "-1h..")


ROWS = (diff, full, scaling)
