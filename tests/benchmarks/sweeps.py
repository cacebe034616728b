"""Times a local sweep on one core and on two.

python tests/benchmarks/sweeps.py
"""

import itertools
import time

import shatterkit as sk

ATOMS = ["a < x1 < a + r", "b < x2 < b + r", "x1 + x2 < a", "x1 - x2 > b", "x2 < r", "x1 = b + r"]
FORMULAS = [
    f"phi(x1, x2; a, b, r) := {' & '.join(atoms)} & x1 < {bound}"
    for count in (2, 3, 4)
    for atoms in itertools.combinations(ATOMS, count)
    for bound in ("0", "r", "2*b")
]

if __name__ == "__main__":
    print("| Workers | Jobs | Seconds | Speed-up |\n|--:|---|--:|--:|")
    times = []
    for workers in (1, 2):
        started = time.perf_counter()
        result = sk.sweep(FORMULAS, ["vc", "stable"], over="(Q,+,<)", workers=workers)
        times.append(time.perf_counter() - started)
        print(f"| {workers} | {result} | {times[-1]:.1f} | {times[0] / times[-1]:.2f} |")
