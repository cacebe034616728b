"""Ladders of every length over the numbers, with entries that are polynomials.

Each coordinate of the i-th point and of the i-th member is a polynomial in i and a scale t, which
is to be very small over a dense domain and very large over the integers. The sign of an atom is
then that of its leading coefficient in t, a polynomial in the two indices.
"""

import functools
from collections.abc import Callable, Mapping
from fractions import Fraction

from shatterkit.core.jobs import checkpoint
from shatterkit.core.numbers import Rational, tidy
from shatterkit.hypotheses.numeric import NumericForm
from shatterkit.logic import syntax as s
from shatterkit.logic.evaluation import holds
from shatterkit.logic.normal import all_of, any_of, divisible, negate, sign
from shatterkit.logic.polynomial import ZERO, Polynomial

SCALE, INDEX = "t", "i"
Curves = Mapping[str, Polynomial]

_U, _W = Polynomial.variable("u"), Polynomial.variable("w")  # they stand for any whole numbers >= 0


def ladder_condition(form: NumericForm, curves: Curves) -> s.Formula:
    """A condition on the curves' other variables that makes them a ladder of any length."""

    def surely(formula: s.Formula, i: Polynomial, j: Polynomial) -> s.Formula:
        at = {v: curves[v].substitute({INDEX: i if v in form.x else j}) for v in form.x + form.y}
        return _surely(formula, functools.cache(lambda p: p.substitute(at)), form.domain.dense)

    return all_of(
        [
            surely(all_of([form.point_guard, form.parameter_guard]), _U, _U),
            surely(form.formula, _U, _U + _W),
            surely(negate(form.formula), _U + _W + 1, _U),
        ]
    )


def _surely(
    formula: s.Formula, along: Callable[[Polynomial], Polynomial], dense: bool
) -> s.Formula:
    """A condition under which the formula holds for all u and w, once t is extreme enough."""
    checkpoint()
    match formula:
        case s.Truth():
            return formula
        case s.And(operands) | s.Or(operands):
            gather = all_of if isinstance(formula, s.And) else any_of
            return gather(_surely(operand, along, dense) for operand in operands)
        case s.Xor(operands):
            half = len(operands) // 2
            left, right = (s.Xor(p) if p[1:] else p[0] for p in (operands[:half], operands[half:]))
            cases = s.Or((s.And((left, negate(right))), s.And((negate(left), right))))
            return _surely(cases, along, dense)
        case s.Sign(polynomial, signs):
            return _has_sign(along(polynomial), signs, dense)
        case s.Divisible(polynomial, modulus) | s.Not(s.Divisible(polynomial, modulus)):
            parts = along(polynomial).split((SCALE, "u", "w"))
            start = divisible(parts.pop((), ZERO), modulus)
            steady = (divisible(part, modulus) for part in parts.values())
            return all_of([negate(start) if isinstance(formula, s.Not) else start, *steady])
    return s.FALSE


def _has_sign(polynomial: Polynomial, signs: int, dense: bool) -> s.Formula:
    levels = polynomial.coefficients(SCALE)
    result: s.Formula = s.Truth(bool(signs & s.EQ))
    for level in reversed(levels) if dense else levels:  # the leading one comes last
        parts = level.split(("u", "w"))
        strict = (
            all_of(
                [sign(parts.get((), ZERO), side), *(sign(p, side | s.EQ) for p in parts.values())]
            )
            for side in (s.LT, s.GT)
            if side & signs
        )
        result = any_of([*strict, all_of([*(sign(p, s.EQ) for p in parts.values()), result])])
    return result


def rungs(form: NumericForm, curves: Curves, length: int) -> list[dict[str, Rational]]:
    """The values of all variables at each index of a ladder of this length."""
    scale = Fraction(1)
    while True:
        rows = [
            {name: tidy(curve.evaluate({SCALE: scale, INDEX: i})) for name, curve in curves.items()}
            for i in range(length)
        ]
        if all(_is_rung(form, rows, i) for i in reversed(range(length))):
            return rows
        scale *= Fraction(1, 10) if form.domain.dense else 10


def _is_rung(form: NumericForm, rows: list[dict[str, Rational]], i: int) -> bool:
    checkpoint()
    point = {name: rows[i][name] for name in form.x}
    return holds(s.And((form.point_guard, form.parameter_guard)), rows[i]) and all(
        holds(form.formula, member | point) == (i <= j) for j, member in enumerate(rows)
    )
