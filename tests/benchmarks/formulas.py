"""Times shatterkit beside the z3 script, and prints the tables of docs/performance.md.

    python tests/benchmarks/formulas.py [--limit 20] [--only NAME ...]

The script gets the better of its two methods, each in a process of its own and in CPU seconds
after imports. shatterkit is timed by the clock, parsing included, with a warm worker and no
remembered answers. The two take turns, so neither has a busy core beside it.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from z3_script import FAMILIES, sample

import shatterkit as sk

SCRIPT = Path(__file__).with_name("z3_script.py")
CATALOG = {
    **{name: (name, {}) for name in FAMILIES},
    **{f"intervals{k}": ("intervals", {"k": k}) for k in (2, 3, 4, 5, 6, 20)},
    **{
        f"{name}{d}": (name, {"d": d})
        for name in ("boxes", "cubes", "halfspaces", "balls", "polynomials")
        for d in range(2, 7)
    },
    "two_rectangles": ("rectangles", {"k": 2}),
    "three_rectangles": ("rectangles", {"k": 3}),
    "wedges": ("polygons", {"k": 2}),
}
BEYOND_THE_SCRIPT = ["intervals20", "boxes5", "boxes6", "three_rectangles"]
SAMPLES = {
    "intervals": [50, 200, 1000],
    "intervals3": [20, 30],
    "boxes2": [20, 40],
    "halfspaces2": [30],
    "balls2": [12, 25],
}
LARGE_SAMPLES = {"halfspaces2": 1000, "boxes2": 100}


def script(limit, *arguments):
    """The script's answer and seconds, or None and the limit."""
    command = [sys.executable, SCRIPT, *map(str, arguments)]
    try:
        answer, seconds = subprocess.run(
            command, capture_output=True, timeout=limit + 0.3
        ).stdout.split()
    except (subprocess.TimeoutExpired, ValueError):
        return None, limit
    return int(answer), min(float(seconds), limit)


def ours(name, question, *arguments, timeout):
    sk.clear_cache()
    entry, sizes = CATALOG[name]
    started = time.perf_counter()
    answer = question(sk.family(entry, **sizes), *arguments, timeout=timeout)
    return answer, time.perf_counter() - started


def warm_up():
    for name in ("crosses", "cubes", "lines"):
        sk.vc_dimension(sk.unions(sk.family(name), 1))
    sk.vc_dimension(sk.hypothesis("x*y1 > 0 & x*y2 > 1", "rcf"))


def row(name, answer, seconds, theirs, their_seconds):
    assert theirs is None or answer.lower <= theirs <= answer.upper, name
    shown = f"{their_seconds:.3f}" if theirs is not None else "none"
    ratio = (
        f"{'' if theirs is not None else '> '}{their_seconds / seconds:,.1f}"
        if answer.exact
        else ""
    )
    print(f"| {name} | {answer.headline} | {seconds:.3f} | {shown} | {ratio} |", flush=True)


def dimensions(names, limit):
    print("| Family | VC dimension | shatterkit, s | z3 script, s | Ratio |\n|---|---|--:|--:|--:|")
    ratios, lags, exact, settled = [], [], 0, 0
    for name in names:
        warm_up()
        answer, seconds = ours(name, sk.vc_dimension, timeout=limit)
        if name not in FAMILIES:
            print(f"| {name} | {answer.headline} | {seconds:.3f} | | |", flush=True)
            continue
        theirs, their_seconds = script(limit, "lazy", name)
        other = script(min(limit, their_seconds + 0.5), "direct", name)
        if other[0] is not None and other[1] < their_seconds:
            theirs, their_seconds = other
        row(name, answer, seconds, theirs, their_seconds)
        exact, settled = exact + answer.exact, settled + (theirs is not None)
        if their_seconds > 0.2:
            ratios.append(their_seconds / (seconds if answer.exact else limit))
        else:
            lags.append(seconds - their_seconds)
    print(f"\nExact: {exact} of the script's families; the script settles {settled}.")
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"Where it needs over 0.2 s ({len(ratios)} families): {mean:.0f} times its speed.")
    if lags:
        print(f"On the other {len(lags)}: at most {max(lags) * 1000:+.0f} ms against it.")


def trace_counts(names, limit):
    print("\n| Sample | Traces | shatterkit, s | z3 script, s | Ratio |\n|---|---|--:|--:|--:|")
    ratios = []
    for name in names:
        for size in SAMPLES.get(name, []):
            points = sample(FAMILIES[name].dim, size)
            answer, seconds = ours(name, sk.count_traces, points, timeout=60)
            theirs, their_seconds = script(limit, "traces", name, size)
            row(f"{name}, {size} points", answer, seconds, theirs, their_seconds)
            ratios.append(their_seconds / seconds)
    for name, size in LARGE_SAMPLES.items():
        answer, seconds = ours(name, sk.count_traces, sample(2, size), timeout=60)
        print(f"| {name}, {size} points | {answer.headline} | {seconds:.3f} | | |", flush=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    mean = statistics.geometric_mean(ratios or [1])
    print(f"\nGeometric mean: {mean:,.0f} times its speed. Peak memory: {peak:.0f} MB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=20, help="seconds for each run")
    parser.add_argument("--only", nargs="+", default=[*FAMILIES, *BEYOND_THE_SCRIPT])
    options = parser.parse_args()
    dimensions(options.only, options.limit)
    trace_counts(options.only, options.limit)
