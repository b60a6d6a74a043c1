"""Interleaves measurements, and states each result with an interval."""

import math
import random
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from lab import BARE, SHIFTPROF, Failure, Lab

# A peer that is this much slower than the bare program is not worth the time of more rounds.
HOPELESS_RATIO = 1.5
ROUNDS_IF_HOPELESS = 2
FEWEST_FOR_INTERVAL = 6


@dataclass(frozen=True)
class Plan:
    lab: Lab
    rounds: int
    peers: Sequence[str]

    @property
    def tools(self) -> list[str]:
        return [BARE, SHIFTPROF, *self.peers]


@dataclass
class Figures:
    """What each side gave, round by round."""

    values: dict[str, list[float]]
    failures: dict[str, str] = field(default_factory=dict)


def is_hopeless(ratios: Sequence[float]) -> bool:
    return len(ratios) >= ROUNDS_IF_HOPELESS and min(ratios) > HOPELESS_RATIO


def interleave(
    plan: Plan, sides: Sequence[str], measure: Callable[[str], float], rounds: int | None = None
) -> Figures:
    """Measures every side in each round, in a new order. The first side warms the caches."""
    figures = Figures({side: [] for side in sides})
    order = random.Random(1)
    measure(sides[0])
    active = list(sides)
    for _ in range(rounds or plan.rounds):
        for side in order.sample(active, len(active)):
            try:
                figures.values[side].append(measure(side))
            except Failure as failure:
                if side not in plan.peers:
                    raise Failure(f"{side}: {failure}") from failure
                figures.failures[side] = str(failure)
                active.remove(side)
        for peer in set(active) & set(plan.peers):
            ratios = [a / b for a, b in zip(figures.values[peer], figures.values[sides[0]]) if b]
            if is_hopeless(ratios):
                active.remove(peer)
    return figures


def median_interval(values: Sequence[float]) -> tuple[float, float]:
    """The sign test's 95% interval, which assumes no distribution. Under six values, the range."""
    ordered, count = sorted(values), len(values)
    cut = 0
    while sum(math.comb(count, below) for below in range(cut + 2)) / 2**count <= 0.025:
        cut += 1
    return ordered[cut], ordered[-1 - cut]


def print_result(side: str, values: Sequence[float], form: str, most: float | None = None) -> None:
    low, high = median_interval(values)
    line = f"  {side:<24}{form.format(statistics.median(values)):>14}"
    line += f"   [{form.format(low)}, {form.format(high)}]  n={len(values)}"
    if most is not None:
        line += f"   target {form.format(most)}"
        if len(values) >= FEWEST_FOR_INTERVAL:
            line += ": met" if high <= most else ": MISSED" if low > most else ": undecided"
    print(line, flush=True)


def print_comparison(
    figures: Figures, form: str, most: float, compare: Callable[[float, float], float]
) -> None:
    """Compares each side with the bare program in the same round."""
    for side, values in figures.values.items():
        if side in figures.failures:
            print(f"  {side:<24}no figure: {figures.failures[side]}", flush=True)
        elif side != BARE:
            results = [compare(value, bare) for value, bare in zip(values, figures.values[BARE])]
            print_result(side, results, form, most if side == SHIFTPROF else None)


def compare_times(plan: Plan, measure: Callable[[str], float], most: float) -> None:
    figures = interleave(plan, plan.tools, measure)
    print_comparison(figures, "x{:.3f}", most, lambda value, bare: value / bare)
