"""One point variable over a dense order: the cheapest path through the automaton of traces."""

import math
from typing import Any

from shatterkit.core.jobs import checkpoint
from shatterkit.engines.automaton.construction import trace_automaton
from shatterkit.engines.automaton.samples import _Line
from shatterkit.engines.engine import Board, Findings
from shatterkit.engines.learning import FewestErrors
from shatterkit.engines.learning.costs import attained_by_trace, unbeaten
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import numeric_form


def fewest_errors(family: Definable, task: FewestErrors, board: Board) -> Findings:
    automaton = trace_automaton(numeric_form(family))
    line = _Line(automaton, task.sample)
    # For each state, the least cost of reaching it, and that path's errors as a linked list.
    best: dict[int, tuple[int, Any]] = {0: (0, None)} if automaton.gap else {}
    for moves, index in line.positions(line.order):
        checkpoint()
        after: dict[int, tuple[int, Any]] = {}
        right, price = (None, 0) if index is None else (task.labels[index], task.costs[index])
        for state, (cost, path) in best.items():
            for label, target in moves[state].items():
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
        yield attained_by_trace(family, task, int(errors), labels)
