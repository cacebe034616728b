"""Points on a line: the cheapest path through an automaton of the traces."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from shatterkit.core.jobs import checkpoint
from shatterkit.engines.automaton.construction import trace_automaton
from shatterkit.engines.automaton.samples import Line
from shatterkit.engines.engine import Board, Findings
from shatterkit.engines.learning import FewestErrors
from shatterkit.engines.learning.costs import attained_by_trace, unbeaten
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import numeric_form
from shatterkit.hypotheses.stream import Stream
from shatterkit.logic.omega import runs

# A state's targets by label, and the index of the point that is read. None is for no point.
Step = tuple[Callable[[int], Mapping[Any, int]], int | None]


def over_order(family: Definable, task: FewestErrors, board: Board) -> Findings:
    automaton = trace_automaton(numeric_form(family))
    line = Line(automaton, task.sample)
    steps = ((moves.__getitem__, index) for moves, index in line.positions(line.order))
    return _cheapest_path(family, task, 0 if automaton.gap else None, steps)


def in_stream(stream: Stream, task: FewestErrors, board: Board) -> Findings:
    closure = stream.closure

    def moves(gap: int, states: int) -> dict[bool, int]:
        images = closure.images(closure.skip(states, gap))
        return {label: images[label] for label in (False, True) if images[label]}

    steps = ((partial(moves, gap), index) for index, gap in runs.steps(stream.ranks(task.sample)))
    return _cheapest_path(stream, task, closure.start or None, steps)


def _cheapest_path(
    hypothesis: Hypothesis, task: FewestErrors, start: int | None, steps: Iterable[Step]
) -> Findings:
    # For each state, the least cost of reaching it, and that path's errors as a linked list.
    best: dict[int, tuple[int, Any]] = {} if start is None else {start: (0, None)}
    for moves, index in steps:
        checkpoint()
        after: dict[int, tuple[int, Any]] = {}
        right, price = (None, 0) if index is None else (task.labels[index], task.costs[index])
        for state, (cost, path) in best.items():
            for label, target in moves(state).items():
                if label is right:
                    step = cost, path
                elif label is None or right is None:
                    continue
                else:
                    step = cost + price, (index, path)
                if target not in after or step[0] < after[target][0]:
                    after[target] = step
        best = after
    errors, path = min(best.values(), key=lambda step: step[0], default=(math.inf, None))
    yield unbeaten(errors, "the automaton of all traces")
    if best:
        labels = list(task.labels)
        while path is not None:
            wrong, path = path
            labels[wrong] = not labels[wrong]
        yield attained_by_trace(hypothesis, task, int(errors), labels)
