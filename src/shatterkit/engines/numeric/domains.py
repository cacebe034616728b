"""How many points pass the guard of a restricted family."""

import math

from shatterkit.core.evidence import Evidence
from shatterkit.core.numbers import Value
from shatterkit.core.samples import Sample
from shatterkit.engines import tasks
from shatterkit.engines.engine import Board, Findings, at_least, exactly
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import NumericForm, numeric_form
from shatterkit.logic import smtlib
from shatterkit.logic import syntax as s
from shatterkit.logic.decision import is_true
from shatterkit.logic.elimination import normal_form
from shatterkit.logic.solvers import SmtSolver


def domain_size(family: Definable, task: tasks.DomainSize, board: Board) -> Findings:
    if family.domain_size is not None:
        return
    form = numeric_form(family)
    points = form.listed_points
    if points is None:
        if any(
            is_true(normal_form(_takes_infinitely_many(form, n), form.domain), {}, form.domain)
            for n in form.x
        ):
            yield exactly(math.inf, Evidence("domain", "infinitely many points pass the guard"))
            return
        solver = SmtSolver(form.domain, linear=form.is_linear(), quantified=form.quantified)
        names = [f"x{i}" for i in range(len(form.x))]
        solver.declare(names)
        solver.require(form.smt_point_guard(names))
        found: list[tuple[Value, ...]] = []
        while solver.check():
            found.append(solver.values(names))
            pairs = zip(names, form.smt_values(found[-1]), strict=True)
            solver.require(
                smtlib.apply("or", [f"(distinct {name} {value})" for name, value in pairs])
            )
            if len(found).bit_count() == 1:
                yield at_least(len(found), Evidence("domain", "that many points were listed"))
        points = Sample(found)
    yield exactly(len(points), Evidence("domain", "the domain is {points}", {"points": points}))


def _takes_infinitely_many(form: NumericForm, name: str) -> s.Formula:
    """The coordinate fills an interval or, over the integers, is unbounded."""
    value, low, high = s.Variable(name), s.Variable(" low"), s.Variable(" high")
    others = tuple(other for other in form.x if other != name)
    possible = s.Exists(others, form.point_guard) if others else form.point_guard
    inside = s.And((s.Comparison(low, s.LT, value), s.Comparison(value, s.LT, high)))
    if form.domain.dense:
        filled = s.Forall((name,), s.Implies((inside, possible)))
        return s.Exists((" low", " high"), s.And((s.Comparison(low, s.LT, high), filled)))
    far = s.Comparison(s.Absolute(value), s.GT, high)
    return s.Forall((" high",), s.Exists((name,), s.And((possible, far))))
