"""Exact values of the growth function for small samples."""

import itertools
import math
from collections.abc import Iterator

from shatterkit.check.problems.order import OrderProblem, axes_of
from shatterkit.check.problems.smt import SmtProblem
from shatterkit.core.evidence import Evidence
from shatterkit.core.samples import Sample
from shatterkit.engines import tasks
from shatterkit.engines.engine import Board, Findings, at_least, at_most
from shatterkit.engines.search.lazy import satisfiable
from shatterkit.engines.search.oracle import Candidate
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import NumericForm, numeric_form, rational_twin
from shatterkit.logic import syntax as s

_MOST_POINTS = 9
_MOST_ORDER_TYPES = 4_000_000


def _order_types(form: NumericForm, m: int) -> Iterator[Sample] | None:
    """Every sample up to order, if each coordinate has its own axis on which ties gain nothing."""
    axes = axes_of(form)
    if axes is None or m > 12 or math.factorial(m) ** (len(form.x) - 1) > _MOST_ORDER_TYPES:
        return None
    if form.point_guard != s.TRUE or any(
        a.coordinates and (a.ties or a.coordinates[1:]) for a in axes
    ):
        return None
    orders = itertools.product(itertools.permutations(range(m)), repeat=len(form.x) - 1)
    return (Sample(zip(range(m), *others, strict=True)) for others in orders)


def by_order_types(family: Definable, task: tasks.Growth, board: Board) -> Findings:
    form = numeric_form(family)
    if (samples := _order_types(form, task.m)) is None:
        return
    most = 0
    for sample in samples:
        candidate = Candidate(form, sample)
        if len(candidate.traces()) > most:
            most = len(candidate.traces())
            yield at_least(most, candidate.best_sample())
    yield at_most(most, Evidence("order-types", f"every order type of {task.m} points was tried"))


def by_solver(family: Definable, task: tasks.Growth, board: Board) -> Findings:
    """Ask for points that lack fewer labelings than the best so far, adding labelings lazily."""
    form, total = numeric_form(family), 1 << min(task.m, _MOST_POINTS)
    if task.m > _MOST_POINTS or rational_twin(family) or _order_types(form, task.m) is not None:
        return
    problem = (SmtProblem if axes_of(form) is None else OrderProblem)(form, task.m, tolerant=True)
    while True:
        to_beat = int(board.lower)
        problem.tolerate(total - to_beat - 1)
        outcome = satisfiable(problem, lambda to_beat=to_beat: board.lower == to_beat)  # type: ignore[misc]
        if outcome is False:
            if not problem.labelings:  # no point passes the guard, so only the empty sample counts
                to_beat = 1
            summary = f"{problem.method} shows that no {task.m} points have more traces"
            yield at_most(to_beat, Evidence("refuted-growth", summary))
            return
        if outcome:
            candidate = Candidate(form, problem.candidate())
            traces = candidate.traces()
            for mask in range(total):
                if mask not in traces:
                    problem.require(mask)
            if len(traces) > board.lower:
                yield at_least(len(traces), candidate.best_sample())
