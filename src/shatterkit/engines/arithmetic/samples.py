"""Labelings of given integers, by z3 on a formula that is easier than the one typed."""

from dataclasses import replace
from typing import Any

from shatterkit.check.problems.labelings import Labeler
from shatterkit.core.errors import GiveUp
from shatterkit.core.samples import Sample, mask_of
from shatterkit.engines import findings, tasks
from shatterkit.engines.arithmetic.bounded import shattered
from shatterkit.engines.arithmetic.exponents import Exponents
from shatterkit.engines.arithmetic.instances import Instances
from shatterkit.engines.engine import Board, Findings, constructed, decided
from shatterkit.hypotheses.definable import Definable


class _Problem:
    def __init__(self, family: Definable, sample: Sample) -> None:
        self._translation: Exponents | Instances
        try:
            self._translation = Exponents(family, sample)
        except GiveUp:
            self._translation = Instances(family, sample)
        self.labeler = Labeler(*self._translation.problem())

    @property
    def member(self) -> tuple[Any, ...]:
        return self._translation.member(self.labeler.member)


def realize(family: Definable, task: tasks.Realize, board: Board) -> Findings:
    problem = _Problem(family, task.sample)
    if problem.labeler.realizes(mask_of(task.labels)):
        yield findings.realized(problem.member)
    else:
        yield findings.refuted(task.sample, task.labels)


def shatters(family: Definable, task: tasks.Shatters, board: Board) -> Findings:
    problem, members = _Problem(family, task.sample), {}
    for mask in findings.hardest_first(len(task.sample)):
        if not problem.labeler.realizes(mask):
            found = findings.missing(task.sample, mask)
            # A kind of its own: z3 may fail to refute it from the formula as typed.
            yield replace(found, evidence=replace(found.evidence, kind="missing-divisors"))
            return
        members[mask] = problem.member
    yield decided(True, shattered(task.sample, members))


def traces(family: Definable, task: tasks.Traces, board: Board) -> Findings:
    problem = _Problem(family, task.sample)
    found: dict[int, Any] = {}
    while (mask := problem.labeler.another()) is not None:
        found[mask] = problem.member if task.members else None
    yield constructed(found, findings.LISTED)
