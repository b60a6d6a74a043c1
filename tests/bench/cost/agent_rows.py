"""What the agent costs the program."""

import operator
import os
import tempfile
from collections.abc import Callable

import programs
from duet import Cost, compare_costs
from lab import BARE, CPUS, SHIFTPROF, Lab, disk_bytes, pinned
from trial import (FEWEST_FOR_INTERVAL, Plan, compare_times, interleave, print_comparison,
                   print_result)

KIB, MIB = 1 << 10, 1 << 20
ROUNDS_FOR_SIZES = 2  # they hardly vary


def compare_workload(plan: Plan, most: float, *arguments: str) -> None:
    compare_times(plan, lambda tool: plan.lab.run_workload(tool, *arguments).number(), most)


def compare_loop(plan: Plan, most: float, name: str) -> None:
    compare_costs(plan, lambda lab: lambda tool: lab.run_workload(tool, name).number(), most)


def sampling(plan: Plan) -> None:
    """Sampling at 250 Hz, 32 frames deep"""
    compare_workload(plan, 1.005, "sampling")


def malloc(plan: Plan) -> None:
    """A bare malloc+free loop"""
    compare_loop(plan, 1.35, "malloc")


def lock(plan: Plan) -> None:
    """A bare uncontended lock+unlock loop"""
    compare_loop(plan, 1.5, "lock")


def mutex(plan: Plan) -> None:
    """A contended mutex, time per operation"""
    compare_workload(plan, 1 / 0.9, "lock", "2")


def arena(plan: Plan) -> None:
    """A contended malloc arena, time per operation"""

    def measure(tool: str) -> float:
        command, settings = plan.lab.under(tool, [plan.lab.workload, "malloc", "2"])
        return plan.lab.run(command, {**settings, "MALLOC_ARENA_MAX": "1"}).number()

    compare_times(plan, measure, 1 / 0.9)


def openmp(plan: Plan) -> None:
    """A contended OpenMP critical section with next to no work, time per operation"""
    compare_workload(plan, 1 / 0.9, "critical")


def program_row(prepare: Callable[[Lab], Cost], most: float) -> Callable[[Plan], None]:
    def row(plan: Plan) -> None:
        compare_costs(plan, prepare, most)

    row.__name__ = prepare.__name__
    row.__doc__ = "A real program, CPU time for the same work"
    return row


def startup(plan: Plan) -> None:
    """Start and exit of /bin/true: more time, then disk"""

    def run_true(tool: str) -> float:
        return plan.lab.run(*plan.lab.under(tool, ["/bin/true"])).seconds

    times = interleave(plan, plan.tools, run_true, 5 * plan.rounds)
    print_comparison(times, "{:.2f} ms", 2, lambda value, bare: (value - bare) * 1000)

    def disk_kib(tool: str) -> float:
        run_true(tool)
        return disk_bytes(plan.lab.directory / "out") / KIB

    sizes = interleave(plan, plan.tools, disk_kib, ROUNDS_FOR_SIZES)
    print_comparison(sizes, "{:.0f} KiB", 64, operator.sub)


def memory(plan: Plan) -> None:
    """More resident memory, the dump's pages included: with one thread, then for each other"""
    more_threads = 200

    def resident(tool: str, threads: int = 1) -> float:
        return plan.lab.run_workload(tool, "threads", str(threads)).number()

    def per_thread(tool: str) -> float:
        return (resident(tool, 1 + more_threads) - resident(tool)) / more_threads

    base = interleave(plan, plan.tools, resident, ROUNDS_FOR_SIZES)
    print_comparison(base, "{:.2f} MiB", 4, lambda value, bare: (value - bare) / MIB)
    each = interleave(plan, plan.tools, per_thread, ROUNDS_FOR_SIZES)
    print_comparison(each, "{:.1f} KiB", 64, lambda value, bare: (value - bare) / KIB)


def growth(plan: Plan) -> None:
    """Growth of the profile per thread-second, from 1 s to 6 s of computing on 256 call paths"""

    def size_after(tool: str, seconds: int) -> int:
        plan.lab.run_workload(tool, "cpu", str(seconds))
        return disk_bytes(plan.lab.directory / "out")

    for tool in plan.tools:
        if tool not in (BARE, "heaptrack"):  # heaptrack takes no samples
            rate = (size_after(tool, 6) - size_after(tool, 1)) / 5 / 1000
            print_result(tool, [rate], "{:.1f} KB", 8 if tool == SHIFTPROF else None)


def fsync(plan: Plan) -> None:
    """An append and fsync while the dump grows: the dump on the same disk, or in memory"""
    in_memory = "dump in /dev/shm"
    with tempfile.TemporaryDirectory(dir="/dev/shm") as elsewhere:
        os.chmod(elsewhere, 0o711)

        def latency(side: str) -> float:
            tool, out = (SHIFTPROF, f"{elsewhere}/out") if side == in_memory else (side, "out")
            return plan.lab.run_workload(tool, "fsync", "1000", out=out).number()

        figures = interleave(plan, [BARE, SHIFTPROF, in_memory], latency).values
    for label, side, base in (
        ("same disk / bare", SHIFTPROF, BARE),
        ("same disk / in memory", SHIFTPROF, in_memory),
    ):
        print_result(label, [a / b for a, b in zip(figures[side], figures[base])], "x{:.3f}")


def watcher(plan: Plan) -> None:
    """record's watcher, on the one CPU of a busy program that has 200 idle threads"""
    lab = plan.lab

    def slowdown(side: str) -> float:
        workload, hz = side.split()
        command = [lab.collector, "record", "-o", str(lab.empty_directory("out")), "--"]
        with pinned(CPUS[-1]):
            usage = lab.run([*command, lab.workload, workload, "200"], {"SHIFTPROF_WATCH_HZ": hz})
        return usage.number()

    for label, workload in (("in wrapped calls", "idle-wrapped"), ("in others", "idle-unwrapped")):
        sides = [f"{workload} 250", f"{workload} 0"]
        on, off = interleave(plan, sides, slowdown, FEWEST_FOR_INTERVAL).values.values()
        print_result(label, [a / b for a, b in zip(on, off)], "x{:.4f}", 1.01)


ROWS = (
    sampling,
    malloc,
    lock,
    *(program_row(prepare, most) for prepare, most in programs.TARGETS.items()),
    mutex,
    arena,
    openmp,
    watcher,
    startup,
    memory,
    growth,
    fsync,
)
