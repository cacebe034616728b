"""Labelings of given points, by z3. It takes any formula, and is the others' oracle."""

from typing import Any

from shatterkit.check.problems.labelings import Labeler
from shatterkit.check.theorems import decisive_labelings
from shatterkit.core import limits
from shatterkit.core.evidence import Evidence
from shatterkit.engines import findings, tasks
from shatterkit.engines.engine import Board, Findings, at_least, constructed, decided, exactly
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import numeric_form


def shatters(family: Definable, task: tasks.Shatters, board: Board) -> Findings:
    form, size = numeric_form(family), len(task.sample)
    labeler, members = Labeler(form, task.sample), {}
    decisive = decisive_labelings(form, size) if size > limits.WITNESSED_POINTS else None
    for mask in decisive or findings.hardest_first(size):
        if not labeler.realizes(mask):
            yield findings.missing(task.sample, mask)
            return
        members[mask] = labeler.member
    yield decided(True, findings.shattered(task.sample, members))


def traces(family: Definable, task: tasks.Traces, board: Board) -> Findings:
    labeler = Labeler(numeric_form(family), task.sample)
    found: dict[int, Any] = {}
    while (mask := labeler.another()) is not None:
        found[mask] = labeler.member if task.members else None
    yield constructed(found, findings.LISTED)


def count_traces(family: Definable, task: tasks.CountTraces, board: Board) -> Findings:
    labeler, count = Labeler(numeric_form(family), task.sample), 0
    while labeler.another() is not None:
        count += 1
        if count % 64 == 1:
            yield at_least(count, Evidence("enumeration", "that many traces were listed"))
    yield exactly(count, findings.LISTED)
