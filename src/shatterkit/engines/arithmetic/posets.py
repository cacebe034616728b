"""The finite parts of (N,divides) are just the finite partial orders.

So a formula without quantifiers or numbers has the same dimensions as in the generic poset.
"""

from typing import Any

from shatterkit.core.errors import GiveUp
from shatterkit.core.evidence import Evidence
from shatterkit.engines import tasks
from shatterkit.engines.driver import follow
from shatterkit.engines.engine import Board, Finding, Findings
from shatterkit.hypotheses.definable import Definable
from shatterkit.logic import syntax as s
from shatterkit.structures.loading import load_structure


def by_poset(family: Definable, task: tasks.Task, board: Board) -> Findings:
    parts = map(_ordered, (family.formula, family.point_guard, family.parameter_guard))
    for known in follow(Definable(load_structure("poset"), family.x, family.y, *parts), task):
        if known.lower > task.limits[0]:
            yield Finding(known.lower, None, _translated(known.lower_evidence))
        if known.upper < task.limits[1]:
            yield Finding(None, known.upper, _translated(known.upper_evidence))


def _ordered(node: Any) -> Any:
    if isinstance(node, s.Quantifier | s.Number):
        raise GiveUp("a quantifier or a number sees more than a finite part")
    if isinstance(node := node.mapped(_ordered), s.Relation):
        return s.Comparison(node.arguments[0], s.LE, node.arguments[1])
    return node


def _translated(evidence: Evidence) -> Evidence:
    summary = f"in the generic poset, which has the same finite parts, {evidence.template}"
    return Evidence("poset", summary.replace("{points}", "a configuration"))
