"""The Popper dimension by its definition."""

import itertools
import math

import shatterkit as sk


def by_definition(members, given, points):
    """``members`` map each point to its label."""
    fitting = [m for m in members if all(m[p] == label for p, label in given.items())]
    free = [point for point in points if point not in given]
    for size in range(len(free) + 1):
        for chosen in itertools.combinations(free, size):
            if len({tuple(m[p] for p in chosen) for m in fitting}) < 2**size:
                return size
    return math.inf


def check_experiment(hypothesis, given, found):
    """The experiment is new, as large as claimed, and refutes by just the outcomes listed."""
    if found.upper == math.inf:
        assert found.experiment is None
        return
    points = list(found.experiment)
    assert len(points) == found.upper
    seen = tuple(given.values())
    traces = set(sk.traces(hypothesis, [*given, *points]))
    outcomes = itertools.product([False, True], repeat=len(points))
    assert found.refuting_outcomes() == [o for o in outcomes if seen + o not in traces] != []
