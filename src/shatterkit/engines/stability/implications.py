"""What the VC dimension, ladders and trees say about one another, for any class."""

import math

from shatterkit.check.equations import stability_bounds
from shatterkit.core.evidence import Evidence
from shatterkit.core.samples import Sample
from shatterkit.engines import tasks
from shatterkit.engines.driver import follow, solve
from shatterkit.engines.engine import (
    Board,
    Finding,
    Findings,
    at_least,
    at_most,
    constructed,
    decided,
)
from shatterkit.engines.stability.witnesses import Ladder, ShatteredSet
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import numeric_form

_LONGEST_USEFUL_LADDER = 20


def unstable(task: tasks.Task, evidence: Evidence) -> Finding:
    """There are ladders of every length, and so trees of every depth."""
    stable = isinstance(task, tasks.Stable)
    return decided(False, evidence) if stable else at_least(math.inf, evidence)


def by_equations(family: Definable, task: tasks.Task, board: Board) -> Findings:
    if bounds := stability_bounds(numeric_form(family)):
        summary = "only equations and congruences tie the point to the parameters"
        if isinstance(task, tasks.Stable):
            yield decided(True, Evidence("equations", summary))
        else:
            bound = bounds[isinstance(task, tasks.LadderIndex)]
            yield at_most(bound, Evidence("equations", f"by linear algebra, as {summary}"))


def by_independence(hypothesis: Hypothesis, task: tasks.Task, board: Board) -> Findings:
    known = solve(hypothesis, tasks.Nip())
    if known.outcome is False:
        yield unstable(task, known.evidence)


def at_least_dimension(hypothesis: Hypothesis, task: tasks.Task, board: Board) -> Findings:
    """A shattered set carries both a ladder and a tree."""
    for known in follow(hypothesis, tasks.VcDimension()):
        if board.lower < known.lower < math.inf:
            summary = f"the VC dimension is at least {known.lower}"
            yield at_least(known.lower, Evidence("dimension", summary))


def stable_by_ladders(hypothesis: Hypothesis, task: tasks.Stable, board: Board) -> Findings:
    known = solve(hypothesis, tasks.LadderIndex(), until=lambda known: known.upper < math.inf)
    if known.upper < math.inf:
        yield decided(True, Evidence("finite-ladders", f"no ladder has length {known.upper + 1}"))
    elif known.lower == math.inf:
        yield decided(False, known.lower_evidence)


def trees_by_ladders(hypothesis: Hypothesis, task: tasks.Task, board: Board) -> Findings:
    """A tree of depth 2^(n+1) - 1 holds a ladder of length n (Hodges)."""
    for known in follow(hypothesis, tasks.LadderIndex()):
        if known.lower == math.inf:
            yield at_least(math.inf, known.lower_evidence)
        elif known.upper <= _LONGEST_USEFUL_LADDER:
            summary = f"a deeper tree would hold a ladder of length {known.upper + 1}"
            yield at_most(2 ** (int(known.upper) + 2) - 2, Evidence("ladders", summary))


def set_by_dimension(hypothesis: Hypothesis, task: ShatteredSet, board: Board) -> Findings:
    """Part of the witness for the VC dimension."""
    for known in follow(hypothesis, tasks.VcDimension()):
        points = known.lower_evidence.data.get("points", ())
        if known.upper < task.size:
            yield decided(False, known.upper_evidence)
        elif known.lower >= task.size and len(points) >= task.size:
            yield constructed(Sample(points[: task.size]), known.lower_evidence)


def ladder_by_shattering(hypothesis: Hypothesis, task: Ladder, board: Board) -> Findings:
    known = solve(hypothesis, ShatteredSet(task.length))
    if known.outcome:
        yield from ladder_on(hypothesis, known.value, known.evidence)


def ladder_by_index(hypothesis: Hypothesis, task: Ladder, board: Board) -> Findings:
    """The start of the witness for the ladder index."""
    for known in follow(hypothesis, tasks.LadderIndex()):
        points = known.lower_evidence.data.get("points", ())
        if known.upper < task.length:
            yield decided(False, known.upper_evidence)
        elif task.length <= known.lower == len(points):
            yield from ladder_on(hypothesis, Sample(points[: task.length]), known.lower_evidence)


def ladder_on(hypothesis: Hypothesis, points: Sample, evidence: Evidence) -> Findings:
    """Find the members of a ladder whose points are known."""
    members = []
    for j in range(len(points)):
        known = solve(hypothesis, tasks.Realize(points, tuple(i <= j for i in range(len(points)))))
        if not known.outcome:
            return
        members.append(known.evidence.data.get("member"))
    yield constructed((points, members), evidence)
