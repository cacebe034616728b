"""Labelings of given points, by z3. It takes any formula, and is the others' oracle."""

import math
from typing import Any

from shatterkit.check.problems.labelings import Labeler
from shatterkit.check.theorems import decisive_labelings
from shatterkit.core import limits
from shatterkit.core.evidence import Evidence
from shatterkit.core.samples import Sample
from shatterkit.engines import findings, tasks
from shatterkit.engines.engine import Board, Findings, at_least, constructed, decided, exactly
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import NumericForm, numeric_form


def first_missing(
    form: NumericForm, sample: Sample, seconds: float = math.inf
) -> tuple[int | None, dict[int, Any]]:
    """A labeling that the points lack, or ``None``; and the members that evidence lists."""
    size, labeler = len(sample), Labeler(form, sample)
    members: dict[int, Any] = {}
    witnessed = size <= limits.WITNESSED_POINTS
    decisive = None if witnessed else decisive_labelings(form, size)
    for mask in decisive or findings.hardest_first(size):
        if not labeler.realizes(mask, seconds):
            return mask, members
        if witnessed:
            members[mask] = labeler.member
    return None, members


def shatters(family: Definable, task: tasks.Shatters, board: Board) -> Findings:
    mask, members = first_missing(numeric_form(family), task.sample)
    if mask is None:
        yield decided(True, findings.shattered(task.sample, members))
    else:
        yield findings.missing(task.sample, mask)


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
