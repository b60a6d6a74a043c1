"""Measures the bare program and a tool at once, on one CPU, so that the machine's noise cancels."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from lab import BARE, CPUS, SHIFTPROF, Failure, Lab, pinned
from trial import Plan, is_hopeless, print_result

# Runs the program under a tool, and returns its CPU time for a fixed amount of work.
Cost = Callable[[str], float]


class Duet:
    def __init__(self, lab: Lab, prepare: Callable[[Lab], Cost]) -> None:
        self.labs = [Lab(lab.build, lab.empty_directory(name)) for name in ("left", "right")]
        self.costs = [prepare(side) for side in self.labs]

    def play(self, side: int, tool: str) -> float:
        try:
            with pinned(CPUS[0]):
                return self.costs[side](tool)
        except threading.BrokenBarrierError:
            return 0  # the other side raises the cause
        finally:
            self.labs[side].start_line.abort()

    def ratio(self, tool: str, side: int) -> float:
        """`side`, 0 or 1, is the one that has the tool."""
        self.labs[0].start_line = self.labs[1].start_line = threading.Barrier(2)
        with ThreadPoolExecutor() as pool:
            costs = list(pool.map(self.play, (0, 1), (BARE, tool) if side else (tool, BARE)))
        return costs[side] / costs[1 - side]


def compare_costs(plan: Plan, prepare: Callable[[Lab], Cost], most: float) -> None:
    duet = Duet(plan.lab, prepare)
    duet.ratio(BARE, 0)  # warms the caches
    for tool in (SHIFTPROF, *plan.peers):
        ratios: list[float] = []
        try:
            while len(ratios) < plan.rounds and (tool == SHIFTPROF or not is_hopeless(ratios)):
                ratios.append(duet.ratio(tool, len(ratios) % 2))
        except Failure as failure:
            if tool == SHIFTPROF:
                raise
            print(f"  {tool:<24}no figure: {failure}", flush=True)
        else:
            print_result(tool, ratios, "x{:.3f}", most if tool == SHIFTPROF else None)
