"""Which formulas phi(x; a, b) are NIP, and which are stable, in each homogeneous theory?

    python docs/examples/nip_census.py [THEORY ...]

The census covers every conjunction of two literals, on different atoms, that mentions the point and
both parameters. Negation changes neither property, so it covers the disjunctions too.
"""

import itertools
import sys
from collections import Counter

import shatterkit as sk

RELATIONS = {
    "set": [],
    "equivalence": ["E({}, {})"],
    "random-graph": ["E({}, {})"],
    "triangle-free": ["E({}, {})"],
    "tournament": ["E({}, {})"],
    "poset": ["{} < {}"],
    "ordered-graph": ["E({}, {})", "{} < {}"],
    "permutation": ["L1({}, {})", "L2({}, {})"],
    "cyclic-order": ["C({}, {}, {})"],
    "betweenness": ["B({}, {}, {})"],
    "hypergraph3": ["R({}, {}, {})"],
}


def formulas(relations):
    atoms = {f"{u} = {v}": {u, v} for u, v in itertools.combinations("xab", 2)}
    for relation in relations:
        for names in itertools.permutations("xab", relation.count("{}")):
            atoms[relation.format(*names)] = set(names)
    for first, second in itertools.combinations(atoms, 2):
        if atoms[first] | atoms[second] == set("xab"):
            for signs in itertools.product(["", "~"], repeat=2):
                yield f"phi(x; a, b) := {signs[0]}({first}) & {signs[1]}({second})"


def main(*theories):
    print(f"{'theory':<15}{'stable':>8}{'NIP, unstable':>15}{'IP':>6}")
    for theory in theories or RELATIONS:
        families = [sk.hypothesis(text, over=theory) for text in formulas(RELATIONS[theory])]
        kinds = Counter(
            "stable" if sk.is_stable(H) else "NIP" if sk.is_nip(H) else "IP" for H in families
        )
        print(f"{theory:<15}{kinds['stable']:>8}{kinds['NIP']:>15}{kinds['IP']:>6}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
