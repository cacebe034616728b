"""Exact evaluation of quantifier-free formulas at rational values."""

import functools
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from shatterkit.core.errors import InternalError
from shatterkit.logic import syntax as s


def term_value(term: s.Term, values: Mapping[str, Any]) -> Any:
    """The value of a term."""
    match term:
        case s.Variable(name):
            return values[name]
        case s.Number(value):
            return value
        case s.Minus(operand):
            return -term_value(operand, values)
        case s.Absolute(operand):
            return abs(term_value(operand, values))
        case s.Power(base, exponent):
            return term_value(base, values) ** exponent
        case s.Quotient(dividend, divisor):
            return term_value(dividend, values) / Fraction(divisor)
        case s.Remainder(dividend, modulus):
            return term_value(dividend, values) % modulus
        case s.Operation(operands):
            return _OPERATIONS[type(term)]([term_value(operand, values) for operand in operands])
    raise InternalError(f"cannot evaluate {term!r}")


_OPERATIONS: dict[type, Callable[[list[Any]], Any]] = {
    s.Sum: sum,
    s.Product: math.prod,
    s.Minimum: min,
    s.Maximum: max,
}


def atom_holds(atom: s.Formula, values: Mapping[str, Any]) -> bool:
    """Whether a numeric atom is true."""
    match atom:
        case s.Sign(polynomial, signs):
            return bool(s.sign_bit(polynomial.evaluate(values)) & signs)
        case s.Divisible(polynomial, modulus):
            return bool(polynomial.evaluate(values) % modulus == 0)
        case s.Comparison(left, signs, right):
            return bool(s.sign_bit(term_value(left, values) - term_value(right, values)) & signs)
        case s.Relation("divides", (left, right)):
            divisor, multiple = term_value(left, values), term_value(right, values)
            return bool(multiple % divisor == 0 if divisor else multiple == 0)
    raise InternalError(f"cannot evaluate {atom!r}")


def truth_table(formula: s.Formula, leaf: Callable[[s.Formula], Any], true: Any) -> Any:
    """Evaluate the connectives in many cases at once, with bit masks or Boolean arrays.

    ``leaf`` gives the cases in which an atom or a quantified formula holds; ``true`` is all cases.
    """
    match formula:
        case s.Connective(operands):
            values = [truth_table(operand, leaf, true) for operand in operands]
            match formula:
                case s.And():
                    return functools.reduce(operator.and_, values)
                case s.Or():
                    return functools.reduce(operator.or_, values)
                case s.Implies():
                    return true ^ functools.reduce(operator.and_, values[:-1]) | values[-1]
            parity = functools.reduce(operator.xor, values)
            return parity ^ true if isinstance(formula, s.Iff) and len(values) % 2 == 0 else parity
        case s.Not(operand):
            return true ^ truth_table(operand, leaf, true)
        case s.Truth(value):
            return true if value else true ^ true
    return leaf(formula)


def holds(formula: s.Formula, values: Mapping[str, Any]) -> bool:
    """Whether a quantifier-free numeric formula is true.

    >>> from shatterkit.logic.parser import parse
    >>> holds(parse("0.1 + 0.2 = x").formula, {"x": Fraction(3, 10)})
    True
    """
    return bool(truth_table(formula, lambda atom: atom_holds(atom, values), True))
