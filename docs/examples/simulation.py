"""Do the bounds hold, and how loose are they? ERM with intervals and with rectangles.

Points are uniform in the unit interval or square. Their label is membership in a fixed box,
flipped with chance 0.1, so the risk of any box is known exactly and the least risk is 0.1.

Run: python docs/examples/simulation.py [--runs 10] [--seed 0]
"""

import argparse
import math
import random
from typing import NamedTuple

import shatterkit as sk

NOISE, DELTA = 0.1, 0.05
TARGET = (0.2, 0.8)
SIZES = {1: (100, 1000, 10_000), 2: (50, 200)}
MOST_SIMULATED = {1: 1000, 2: 50}  # B2 needs a simulation of its own for each sample


class Outcome(NamedTuple):
    name: str
    bounds: str
    bound: float  # the mean over the runs
    worst: float  # the largest gap or excess risk that occurred
    failures: int


def volume(box):
    return math.prod(max(0.0, min(high, 1) - max(low, 0)) for low, high in box)


def risk(box):
    shared = [(max(low, TARGET[0]), min(high, TARGET[1])) for low, high in box]
    disagreement = volume(box) + volume([TARGET] * len(box)) - 2 * volume(shared)
    return NOISE + (1 - 2 * NOISE) * disagreement


def simulate(dimensions, n, runs, seed):
    """For each bound, how it compares with what happened to the member that ERM chose."""
    family, rng = sk.family("boxes", d=dimensions), random.Random(f"{seed} {dimensions} {n}")
    table = sk.bounds.table(family, n=n, delta=DELTA)
    seen = {name: [] for name in ("B2", "B3", "B5", "B6")}
    for _ in range(runs):
        points = [tuple(rng.random() for _ in range(dimensions)) for _ in range(n)]
        inside = (all(TARGET[0] <= value <= TARGET[1] for value in point) for point in points)
        fit = sk.erm(family, points, [label != (rng.random() < NOISE) for label in inside])
        ends = [float(value) for value in fit.member.values()]
        true_risk = risk(list(zip(ends[::2], ends[1::2], strict=True)))
        gap, excess = true_risk - fit.value / n, true_risk - NOISE
        if n <= MOST_SIMULATED[dimensions]:
            complexity = sk.rademacher(family, points, draws=10, seed=rng.randrange(2**32))
            seen["B2"].append((gap, sk.bounds.b2(rademacher=complexity, delta=DELTA).value))
        for name, actual in (("B3", gap), ("B5", excess), ("B6", excess)):
            seen[name].append((actual, table[name].value))
    return [
        Outcome(
            name,
            table[name].bounds,
            sum(bound for _, bound in pairs) / runs,
            max(actual for actual, _ in pairs),
            sum(actual > bound for actual, bound in pairs),
        )
        for name, pairs in seen.items()
        if pairs
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=10, help="samples of each size")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(f"Each bound may fail in a share {DELTA} of the runs. With Massart's bound, B1 is B3.\n")
    print("class            n  bound  on the               value   worst  value/worst  failures")
    for dimensions, title in ((1, "intervals"), (2, "rectangles")):
        for n in SIZES[dimensions]:
            for row in simulate(dimensions, n, options.runs, options.seed):
                ratio = f"{row.bound / row.worst:.1f}" if row.worst > 0 else "-"
                print(
                    f"{title:<11}{n:>7}  {row.name:<5}  {row.bounds:<18}{row.bound:>8.4f}"
                    f"{row.worst:>8.4f}{ratio:>13}  {row.failures} of {options.runs}"
                    + "  (vacuous)"
                    * (row.bound >= 1)
                )


if __name__ == "__main__":
    main()
