"""Times NIP and stability verdicts, with a warm worker and no remembered answers.

The target is well under a second for each verdict on a formula of up to six variables.
Run: python tests/benchmarks/dividing_lines.py [formulas per structure]
"""

import random
import statistics
import sys
import time

import shatterkit as sk
from shatterkit.structures.loading import built_in_structures

NUMERIC_ATOMS = {
    "(Q,<)": ["{} < {}", "{} = {}"],
    "(Q,+,<)": ["{} + {} < {}", "{} = {} + 1"],
    "(Z,+,<)": ["{} + {} < {}", "({} + {}) mod 3 = 1", "{} = 2*{}"],
    "(R,+,*,<)": ["{}*{} < {}", "{}^2 + {} > 1", "{} = {}*{}"],
    "(N,divides)": ["divides({}, {})", "{} = {}"],
}


def patterns(structure):
    if not hasattr(structure, "axioms"):
        return NUMERIC_ATOMS.get(structure.name)
    relations = [
        "{} < {}" if name == "<" else f"{name}({', '.join(['{}'] * arity)})"
        for name, arity in structure.theory.relations
    ]
    return [*relations * 3, "{} = {}"]


def random_formula(chance, atoms):
    """Six variables, split at random, in six atoms."""
    width = chance.randint(1, 5)
    x, y = [f"x{i}" for i in range(width)], [f"y{i}" for i in range(6 - width)]
    parts = [
        chance.choice(["", "", "~"]) + f"({chance.choice(atoms).format(*chance.sample(x + y, 3))})"
        for _ in range(6)
    ]
    while len(parts) > 1:
        parts = [f"({parts.pop()} {chance.choice('&&|')} {parts.pop()})", *parts]
    return f"phi({', '.join(x)}; {', '.join(y)}) := {parts[0]}"


def timed(ask, family):
    sk.clear_cache()
    started = time.perf_counter()
    verdict = ask(family, timeout=10)
    return time.perf_counter() - started, verdict.outcome


def main(count):
    sk.is_stable(sk.family("edges"))
    print("| structure | IP | unstable | undecided | median (s) | slowest (s) |")
    print("|---|---|---|---|---|---|")
    for structure in built_in_structures():
        if atoms := patterns(structure):
            chance = random.Random(structure.name)
            families = [
                sk.hypothesis(random_formula(chance, atoms), structure) for _ in range(count)
            ]
            nip, stable = ([timed(ask, f) for f in families] for ask in (sk.is_nip, sk.is_stable))
            seconds, outcomes = zip(*nip, *stable, strict=True)
            print(
                f"| {structure.name} | {outcomes[:count].count(False)}/{count}"
                f" | {outcomes[count:].count(False)}/{count} | {outcomes.count(None)}"
                f" | {statistics.median(seconds):.3f} | {max(seconds):.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 12)
