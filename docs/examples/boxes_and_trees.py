"""VC dimensions of boxes on the torus and of decision trees with two splits, as far as they go.

python docs/examples/boxes_and_trees.py [SECONDS FOR EACH] [LARGEST DIMENSION]
"""

import sys

import shatterkit as sk


def two_split_trees(d):
    """Trees with three leaves on d coordinates.

    The root splits coordinate s at t, and u picks the side that is a leaf. The other side splits
    coordinate r at w. The signs of a, b and c label the leaves.
    """
    points = ", ".join(f"x{i}" for i in range(1, d + 1))

    def above(coordinate, threshold):
        cases = (f"({coordinate} = {i} & x{i} > {threshold})" for i in range(1, d + 1))
        return f"({' | '.join(cases)})"

    root, inner = f"({above('s', 't')} xor u > 0)", above("r", "w")
    tree = f"({root} & a > 0) | (~{root} & (({inner} & b > 0) | (~{inner} & c > 0)))"
    return sk.hypothesis(f"phi({points}; s, t, u, r, w, a, b, c) := {tree}")


def main(seconds=5.0, largest=2):
    print(f"{'d':>2}  {'boxes on the torus':<22}trees with two splits")
    for d in range(1, int(largest) + 1):
        families = sk.family("torus_boxes", d=d), two_split_trees(d)
        boxes, trees = (sk.vc_dimension(family, timeout=seconds).headline for family in families)
        print(f"{d:>2}  {boxes:<22}{trees}", flush=True)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
