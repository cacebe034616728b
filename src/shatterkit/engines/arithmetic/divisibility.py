"""Formulas over (N,divides) without quantifiers, through partial orders and exponents."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from shatterkit.core.errors import GiveUp
from shatterkit.core.evidence import Evidence
from shatterkit.core.samples import Sample, mask_of
from shatterkit.engines import findings, tasks
from shatterkit.engines.driver import follow
from shatterkit.engines.engine import Board, Finding, Findings, constructed
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import NumericForm
from shatterkit.logic import syntax as s
from shatterkit.logic.domains import Domain
from shatterkit.logic.elimination import within
from shatterkit.logic.evaluation import term_value
from shatterkit.logic.normal import all_of, any_of, negate, rewrite, sign
from shatterkit.logic.polynomial import Polynomial
from shatterkit.structures.loading import load_structure


def by_poset(family: Definable, task: tasks.Task, board: Board) -> Findings:
    """The finite parts of (N,divides) are just the finite partial orders."""

    def ordered(node: Any) -> Any:
        if isinstance(node, s.Quantifier | s.Number):
            raise GiveUp("a quantifier or a number sees more than a finite part")
        node = node.mapped(ordered)
        is_divides = isinstance(node, s.Relation)
        return s.Comparison(node.arguments[0], s.LE, node.arguments[1]) if is_divides else node

    parts = map(ordered, (family.formula, family.point_guard, family.parameter_guard))
    twin = Definable(load_structure("poset"), family.x, family.y, *parts)

    def translated(evidence: Evidence) -> Evidence:
        summary = f"in the generic poset, which has the same finite parts, {evidence.template}"
        return Evidence("poset", summary.replace("{points}", "a configuration"))

    for known in follow(twin, task):
        if known.lower > task.limits[0]:
            yield Finding(known.lower, None, translated(known.lower_evidence))
        if known.upper < task.limits[1]:
            yield Finding(None, known.upper, translated(known.upper_evidence))


class _Exponents:
    """A number as its exponents, and a first entry that is positive just for zero.

    Beside the primes of the points and constants, one further prime for each parameter is enough.
    """

    def __init__(self, family: Definable, sample: Sample) -> None:
        from sympy import factorint, nextprime

        from shatterkit.check.problems.labelings import Labeler

        parts = s.And((family.formula, family.parameter_guard))
        if s.has_quantifier(parts):
            raise GiveUp("a quantifier can see other primes")
        terms = (term for atom in s.atoms(parts) for term in atom.children if not term.variables)
        numbers = {*itertools.chain(*sample), *(term_value(term, {}) for term in terms)}  # type: ignore[arg-type]
        if min(numbers, default=0) < 0:
            raise GiveUp("a constant is negative")
        self._factors = {number: factorint(number) if number else {} for number in numbers}
        self._primes = sorted({int(prime) for found in self._factors.values() for prime in found})
        for _ in family.y:
            self._primes.append(int(nextprime(max(self._primes, default=1))))
        x, y = (
            tuple(n for name in side for n in self._names(name)) for side in (family.x, family.y)
        )
        guard = all_of([rewrite(family.parameter_guard, self._atom), within(Domain.NATURALS, y)])
        form = NumericForm(
            Domain.NATURALS, x, y, rewrite(family.formula, self._atom), s.TRUE, guard
        )
        points = (tuple(e for number in point for e in self._of(number)) for point in sample)
        self.labeler = Labeler(form, Sample(points))

    def _names(self, name: str) -> list[str]:
        return [f"{name} {prime}" for prime in (0, *self._primes)]

    def _of(self, number: int) -> list[int]:
        return [int(number == 0), *(int(self._factors[number].get(p, 0)) for p in self._primes)]

    def _atom(self, atom: Any) -> s.Formula:
        left, right = (
            [*map(Polynomial.variable, self._names(term.name))]
            if term.variables
            else [*map(Polynomial.constant, self._of(term_value(term, {})))]
            for term in atom.children
        )
        if isinstance(atom, s.Relation):
            return _divides(left, right)
        equal = all_of([_divides(left, right), _divides(right, left)])
        return equal if atom.signs == s.EQ else negate(equal)

    @property
    def member(self) -> tuple[int, ...]:
        values: Any = self.labeler.member
        width = len(self._primes) + 1
        rows = (values[start : start + width] for start in range(0, len(values), width))
        return tuple(0 if zero else math.prod(map(pow, self._primes, rest)) for zero, *rest in rows)


def _divides(left: Sequence[Polynomial], right: Sequence[Polynomial]) -> s.Formula:
    below = (sign(a - b, s.LE) for a, b in zip(left[1:], right[1:], strict=True))
    return any_of([sign(right[0], s.GT), all_of([sign(left[0], s.EQ), *below])])


def realize(family: Definable, task: tasks.Realize, board: Board) -> Findings:
    problem = _Exponents(family, task.sample)
    if problem.labeler.realizes(mask_of(task.labels)):
        yield findings.realized(problem.member)
    else:
        yield findings.refuted(task.sample, task.labels)


def shatters(family: Definable, task: tasks.Shatters, board: Board) -> Findings:
    problem, members = _Exponents(family, task.sample), {}
    for mask in findings.hardest_first(len(task.sample)):
        if not problem.labeler.realizes(mask):
            found = findings.missing(task.sample, mask)
            # A kind of its own, since z3 may fail to refute it from the formula as typed.
            yield replace(found, evidence=replace(found.evidence, kind="missing-exponents"))
            return
        members[mask] = problem.member
    yield findings.shattering(task.sample, members)


def traces(family: Definable, task: tasks.Traces, board: Board) -> Findings:
    problem = _Exponents(family, task.sample)
    found = dict.fromkeys(
        iter(problem.labeler.another, None), problem.member if task.members else None
    )
    yield constructed(found, findings.LISTED)
