"""The growth function of a stream: exact values, and closed forms proved by induction.

A sample gives a vector: the number of its traces from each set of states. Putting a position or a
skipped letter in front of the sample acts on that vector by a linear map that keeps the order. So
only the frontier matters: the vectors that no other sample of the same size beats everywhere.
"""

import itertools
import math
import operator
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from shatterkit.core.errors import GiveUp
from shatterkit.core.evidence import Evidence
from shatterkit.core.growth import AllLabelings, ClosedForm, PolynomialForm
from shatterkit.core.jobs import checkpoint
from shatterkit.engines import tasks
from shatterkit.engines.engine import Board, Findings, at_least, at_most, constructed
from shatterkit.engines.streams.classification import cycles_in_a_row, infinite_dimension
from shatterkit.engines.streams.dimension import positions_after
from shatterkit.engines.streams.quasi import quasi_polynomial
from shatterkit.engines.streams.samples import described
from shatterkit.engines.streams.subsets import subsets_of
from shatterkit.hypotheses.stream import Stream
from shatterkit.logic.omega import runs
from shatterkit.logic.omega.closure import Closure

_MOST_SETS = 50_000
_WORK_FOR_A_FORMULA = 6_000_000
_LONGEST_PERIOD = 12
_LONGEST_PROGRESSION = 2_000

_Vector: TypeAlias = tuple[int, ...]
# Each vector with its sample, as a linked list of the gaps before the positions.
_Frontier: TypeAlias = dict[_Vector, Any]


class _Maps:
    """Index 0 of a vector is the empty set, and 1 the start. Vectors may be laid end to end."""

    def __init__(self, closure: Closure, work: float = math.inf) -> None:
        self.work, subsets = work, subsets_of(closure)
        sets, index, self.rows = [0, closure.start], {0: 0, closure.start: 1}, []
        for states in sets:
            self._spend(100)
            for image in subsets.images(states):
                if index.setdefault(image, len(sets)) == len(sets):
                    sets.append(image)
            self.rows.append([index[image] for image in subsets.images(states)])
            if len(sets) > _MOST_SETS:
                raise GiveUp("there are too many sets of states")
        self.size = len(sets)
        self.no_points: _Frontier = {(0, *[1] * (self.size - 1)): None}

    def _spend(self, work: int) -> None:
        checkpoint()
        self.work -= work
        if self.work < 0:
            raise GiveUp("no closed form came quickly")

    def extended(self, frontier: _Frontier) -> _Frontier:
        """The frontier for one more point."""
        offsets = range(0, len(next(iter(frontier))), self.size)
        zero, one, skip = (
            operator.itemgetter(*[offset + row[letter] for offset in offsets for row in self.rows])
            for letter in range(3)
        )
        found: _Frontier = {}
        for vector, gaps in frontier.items():
            vector, gap = tuple(map(operator.add, zero(vector), one(vector))), 0
            while not any(_at_most(vector, other) for other in found):
                self._spend(2 * len(vector) + 16 * len(found))
                found = {other: way for other, way in found.items() if not _at_most(other, vector)}
                found[vector] = gap, gaps
                vector, gap = skip(vector), gap + 1
        return found


def _at_most(first: Iterable[int], second: Iterable[int]) -> bool:
    return all(map(operator.le, first, second))


def growth(stream: Stream, task: tasks.Growth, board: Board) -> Findings:
    closure = stream.closure
    if closure.fork is not None or not closure.rows:
        return
    for gap in range(min(len(closure.rows), 8) if task.m <= _LONGEST_PROGRESSION else 0):
        count = runs.count_traces(closure, range(gap, task.m * (gap + 1), gap + 1))
        yield at_least(count, _attained(stream, [gap] * task.m))
    maps = _Maps(closure)
    frontier = maps.no_points
    for _ in range(task.m):
        frontier = maps.extended(frontier)
    best = max(frontier, key=operator.itemgetter(1))
    gaps, link = [], frontier[best]
    while link is not None:
        gaps.append(link[0])
        link = link[1]
    yield at_least(best[1], _attained(stream, gaps))
    yield at_most(best[1], Evidence("automaton", f"by a search of {described(stream)}"))


def _attained(stream: Stream, gaps: list[int]) -> Evidence:
    return Evidence(
        "best-sample", "attained on {points}", {"points": positions_after(stream, gaps)}
    )


def closed_form(stream: Stream, task: tasks.GrowthFormula, board: Board) -> Findings:
    closure = stream.closure
    if not closure.rows:
        yield constructed(PolynomialForm(()), Evidence("empty", "the class is empty"))
    elif closure.fork is not None:
        yield constructed(AllLabelings(), infinite_dimension(stream))
    else:
        summary = f"by induction on the best samples of {described(stream)}"
        yield constructed(_proved_form(closure), Evidence("automaton", summary))


def _proved_form(closure: Closure) -> ClosedForm:
    maps, degree = _Maps(closure, _WORK_FOR_A_FORMULA), cycles_in_a_row(closure) - 1
    frontiers = [maps.no_points]
    for start, period in _guesses():
        while len(frontiers) <= start + period * (degree + 1):
            frontiers.append(dict.fromkeys(maps.extended(frontiers[-1])))
        if _repeats(maps, frontiers[start::period][: degree + 2], period):
            values = [max(vector[1] for vector in frontier) for frontier in frontiers]
            return quasi_polynomial(values[: start + period * (degree + 1)], period, degree)
    raise GiveUp("no guess is left")


def _guesses() -> Iterator[tuple[int, int]]:
    for step in itertools.count():
        yield from (
            (2 << step, period) for period in range(1, min(2 * step + 2, _LONGEST_PERIOD) + 1)
        )


def _repeats(maps: _Maps, frontiers: list[_Frontier], period: int) -> bool:
    """Whether the vectors of these frontiers, a period apart, go on as polynomials for ever.

    A polynomial vector is held as its differences, laid end to end. The maps act on those alike,
    and one polynomial is at most another from here on if its differences are. So one period of
    steps on the differences is the step of an induction.
    """
    if len(set(map(len, frontiers))) > 1:
        return False
    tracks = list(zip(*map(sorted, frontiers), strict=True))
    current: _Frontier = dict.fromkeys(_differences(track[:-1]) for track in tracks)
    wanted = {_shifted(vector, maps.size) for vector in current}
    if wanted != {_differences(track[1:]) for track in tracks}:
        return False
    for _ in range(period):
        counts = [vector[1 :: maps.size] for vector in current]
        if not all(_at_most(count, max(counts)) for count in counts):
            return False  # the best sample may yet change
        current = maps.extended(current)
    return wanted == set(current)


def _differences(vectors: tuple[_Vector, ...]) -> _Vector:
    found: list[int] = []
    while vectors:
        checkpoint()
        found += vectors[0]
        vectors = tuple(tuple(map(operator.sub, b, a)) for a, b in itertools.pairwise(vectors))
    return tuple(found)


def _shifted(differences: _Vector, size: int) -> _Vector:
    """The differences one period later."""
    return tuple(map(operator.add, differences, differences[size:] + (0,) * size))
