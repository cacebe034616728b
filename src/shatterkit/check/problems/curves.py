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
from shatterkit.logic.normal import all_of, any_of, divisible, negate, sign
from shatterkit.logic.polynomial import ZERO, Polynomial

SCALE, INDEX = "t", "i"
Curves = Mapping[str, Polynomial]

_U, _W = Polynomial.variable("u"), Polynomial.variable("w")  # they stand for any whole numbers >= 0


def ladder_condition(form: NumericForm, curves: Curves) -> s.Formula:
    """A condition on the curves' other variables that makes them a ladder of any length."""
    return all_of(_surely(*demand, form.domain.dense) for demand in _demands(form, curves))


def _demands(
    form: NumericForm, curves: Curves
) -> list[tuple[s.Formula, Callable[[Polynomial], Polynomial]]]:
    """What must hold for all u and w, each with what a polynomial is there."""

    def along(i: Polynomial, j: Polynomial) -> Callable[[Polynomial], Polynomial]:
        at = {v: curves[v].substitute({INDEX: i if v in form.x else j}) for v in form.x + form.y}
        return functools.cache(lambda polynomial: polynomial.substitute(at))

    return [
        (all_of([form.point_guard, form.parameter_guard]), along(_U, _U)),
        (form.formula, along(_U, _U + _W)),
        (negate(form.formula), along(_U + _W + 1, _U)),
    ]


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
    power = 0
    for formula, along in _demands(form, curves):
        for atom in s.atoms(formula):
            if isinstance(atom, s.Sign):
                levels = along(atom.polynomial).coefficients(SCALE)[
                    :: 1 if form.domain.dense else -1
                ]
                leading, *later = [level for level in levels if level] or [ZERO]
                # The leading level is at least its constant term, and must outweigh the others.
                terms = (term for level in later for term in level.terms.items())
                rest = sum(max(c, -c) * length ** len(monomial) for monomial, c in terms)
                while leading.constant_term and rest >= abs(leading.constant_term * 10**power):
                    power += 1
    scale = Fraction(10) ** (-power if form.domain.dense else power)
    return [
        {name: tidy(curve.evaluate({SCALE: scale, INDEX: i})) for name, curve in curves.items()}
        for i in range(length)
    ]
