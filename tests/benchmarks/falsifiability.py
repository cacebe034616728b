"""Times `shatterkit test` on large tables, the classification of streams, and Popper dimensions.

Run it with: python tests/benchmarks/falsifiability.py
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import networkx as nx

import shatterkit as sk

OBSERVATIONS = 100_000
STREAMS = {
    "49 switches": "0*1*" * 25 + "0^w",
    "at most 49 ones": "(0*1){0,49}0^w",
    "48 free letters": ".{48}0^w",
    "cycles of lengths 2 to 9 in a row": "".join(f"(0{{{k}}}1)*" for k in range(1, 8))
    + "(0{8}1)^w",
    "a pattern that moves": "0*1101001110100011011100101011110000100110101110011" + "0^w",
    "cycles of prime lengths": "|".join(f"(0{{{p - 1}}}1)^w" for p in (2, 3, 5, 7, 11, 13)),
    "one free letter in 50": "(0{49}.)^w",
    "no run of 50 ones": "(1{0,49}0)^w",
}
FAMILIES = [
    ("intervals", {"k": 10}),
    ("boxes", {"d": 3}),
    ("half_spaces", {"d": 5}),
    ("triangles", {}),
]


def row(case, answer, seconds):
    print(f"| {case} | {answer} | {seconds:.2f} |", flush=True)


def write_table(path, noisy):
    """Distinct decimals, labeled by a union of three intervals."""
    generator = random.Random(1)
    lines = ["x,label"]
    for number in generator.sample(range(10**8), OBSERVATIONS):
        label = (number // 10**7 in (1, 4, 7)) != (noisy and generator.random() < 0.001)
        lines.append(f"{number / 10**6:.6f},{int(label)}")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def time_the_command():
    with tempfile.TemporaryDirectory() as folder:
        for noisy in (False, True):
            write_table(path := Path(folder, "observations.csv"), noisy)
            command = [sys.executable, "-m", "shatterkit", "test", "intervals(k=3)", str(path)]
            started = time.perf_counter()
            printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
            verdict = printed.splitlines()[3].split(":")[0].split(" at ")[0]
            case = f"`test`, {OBSERVATIONS:,} observations, three intervals"
            row(case, verdict.lower(), time.perf_counter() - started)


def classify(expression):
    stream = sk.stream(expression)
    questions = (sk.vc_dimension, sk.is_always_falsifiable, sk.is_dense, sk.is_co_dense)
    dimension, falsifiable, *_ = (ask(stream, timeout=20).headline for ask in questions)
    popper = sk.popper_dimension(stream, timeout=20).headline
    states = len(stream.closure.rows)
    return f"{states} states, VC {dimension}, Popper {popper}, always falsifiable: {falsifiable}"


def timed(case, work):
    sk.clear_cache()
    started = time.perf_counter()
    row(case, work(), time.perf_counter() - started)


def order(size):
    return nx.transitive_closure_dag(nx.path_graph(size, nx.DiGraph))


def main():
    print("| Case | Answer | Seconds |\n|---|---|---|")
    time_the_command()
    classify("0^w")
    for name, expression in STREAMS.items():
        timed(f"stream: {name}", lambda text=expression: classify(text))
    for name, sizes in FAMILIES:
        family = sk.family(name, **sizes)
        case = f"Popper dimension: {name}" + "".join(f", {k} = {v}" for k, v in sizes.items())
        timed(case, lambda h=family: sk.popper_dimension(h, timeout=20).headline)
    for first, second in ((30, 40), (31, 40)):
        case = f"game: orders of {first} and {second}, five rounds"
        graphs = order(first), order(second)
        timed(case, lambda pair=graphs: sk.back_and_forth(*pair, 5, timeout=20).headline)


if __name__ == "__main__":
    main()
