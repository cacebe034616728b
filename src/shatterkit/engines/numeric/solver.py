"""Labelings of given points, by z3. It takes any formula, and is the others' oracle."""

import random
from typing import Any

from shatterkit.check.problems.labelings import Labeler
from shatterkit.core.evidence import Evidence
from shatterkit.core.jobs import checkpoint
from shatterkit.core.samples import Sample, mask_of
from shatterkit.engines import findings, tasks
from shatterkit.engines.cells.traces import rational
from shatterkit.engines.engine import Board, Findings, at_least, constructed, decided, exactly
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import numeric_form
from shatterkit.logic.evaluation import holds

_FIRST_POINTS = 24
_POINTS_PER_ROUND = 4


def realize(family: Definable, task: tasks.Realize, board: Board) -> Findings:
    """Solve for a few of the points, and add those that the solution gets wrong."""
    form, sample, labels = numeric_form(family), task.sample, task.labels
    order = random.Random(0).sample(range(len(sample)), len(sample))
    testable = not form.quantified and rational(sample)
    chosen, position = order[:_FIRST_POINTS] if testable else order, 0
    while True:
        chosen.sort()
        part, wanted = Sample(sample[i] for i in chosen), [labels[i] for i in chosen]
        labeler = Labeler(form, part)
        if not labeler.realizes(mask_of(wanted)):
            yield findings.refuted(part, wanted)
            return
        member, wrong = labeler.member, list[int]()
        if len(chosen) < len(sample) and not rational(Sample([member])):
            chosen = order
            continue
        values = dict(zip(form.y, member, strict=True))
        for _ in range(len(sample) if len(chosen) < len(sample) else 0):
            checkpoint()
            position = (position + 1) % len(sample)
            values.update(zip(form.x, sample[order[position]], strict=True))
            if holds(form.formula, values) != labels[order[position]]:
                wrong.append(order[position])
                if len(wrong) == _POINTS_PER_ROUND:
                    break
        if not wrong:
            yield findings.realized(member)
            return
        chosen += wrong


def shatters(family: Definable, task: tasks.Shatters, board: Board) -> Findings:
    labeler, members = Labeler(numeric_form(family), task.sample), {}
    for mask in findings.hardest_first(len(task.sample)):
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
