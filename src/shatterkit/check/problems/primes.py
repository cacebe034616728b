"""Shattered sets of any size, built from primes.

Take n + 2 primes with product P. Point i is built from its own prime p and from P/p. The member for
a labeling is built from Q and P/Q, where Q is the product of a spare prime and of some of the
points' primes. Seen from one point, P = p*q*r and Q is p*q or q. So the formula need only be
evaluated twice, with p, q and r as symbols for large numbers that are coprime and square-free.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from shatterkit.core.jobs import checkpoint
from shatterkit.hypotheses.numeric import NumericForm
from shatterkit.logic import syntax as s
from shatterkit.logic.evaluation import term_value
from shatterkit.logic.normal import negate
from shatterkit.logic.polynomial import ONE, ZERO, Polynomial

# For each variable (c, e, f): a point has c * p^e * (P/p)^f, and a member c * Q^e * (P/Q)^f.
Plan: TypeAlias = Mapping[str, tuple[int, int, int]]
Values: TypeAlias = Mapping[str, Polynomial]

_P, _Q, _R = map(Polynomial.variable, "pqr")
_RING_TERMS = (s.Variable, s.Number, s.Minus, s.Sum, s.Product, s.Power)
_LARGEST_FACTORED = 10**10


class Evaluation:
    """Truth at polynomials in p, q and r, or ``None`` where it is not known.

    What it says holds if all primes are at least ``least``, and are 1 modulo ``modulus``.
    """

    def __init__(self) -> None:
        self.least, self.modulus = 2, 1

    def labels(self, form: NumericForm, plan: Plan) -> list[bool | None]:
        """A point's label with its prime in Q, and without. Unknown where a guard may fail."""
        labels, guards = [], s.And((form.point_guard, form.parameter_guard))
        for inside, outside in ((_P * _Q, _R), (_Q, _P * _R)):
            values = {
                name: (_P**e * (_Q * _R) ** f if name in form.x else inside**e * outside**f) * c
                for name, (c, e, f) in plan.items()
            }
            labels.append(self.truth(form.formula, values) if self.truth(guards, values) else None)
        return labels

    def truth(self, formula: s.Formula, values: Values) -> bool | None:
        match formula:
            case s.Truth(value):
                return value
            case s.Not(operand):
                return _opposite(self.truth(operand, values))
            case s.Or(operands):
                return _some(self.truth(operand, values) for operand in operands)
            case s.And(operands):
                return _opposite(_some(_opposite(self.truth(part, values)) for part in operands))
            case s.Xor(operands):
                truths = [self.truth(operand, values) for operand in operands]
                return None if None in truths else truths.count(True) % 2 == 1
            case s.Sign(polynomial, signs):
                possible = self._signs(polynomial.substitute(values))
                return True if possible & signs == possible else None if possible & signs else False
            case s.Divisible(polynomial, modulus):
                return self._divides(Polynomial.constant(modulus), polynomial.substitute(values))
            case s.Relation("divides", (left, right)):
                divisor, multiple = _value(left, values), _value(right, values)
                return (
                    None
                    if divisor is None or multiple is None
                    else self._divides(divisor, multiple)
                )
            case s.Forall(names, body):
                return _opposite(self.truth(s.Exists(names, negate(body)), values))
            case s.Exists((name,), body):
                checkpoint()
                candidates, complete = self._witnesses(name, body, values)
                found = _some(self.truth(body, {**values, name: value}) for value in candidates)
                return found if found or complete else None
        return None

    def _exceed(self, *polynomials: Polynomial) -> None:
        """No prime may divide a coefficient."""
        sizes = (int(abs(c)) + 1 for polynomial in polynomials for c in polynomial.terms.values())
        self.least = max([self.least, *sizes])

    def _signs(self, value: Polynomial) -> int:
        signs = {s.sign_bit(c) for c in value.terms.values()} or {s.EQ}
        if len(signs) == 1:
            return signs.pop()
        start = int(sum(map(abs, value.terms.values())))
        shifted = value.substitute({name: Polynomial.variable(name) + start for name in "pqr"})
        signs = {s.sign_bit(c) for c in shifted.terms.values()}
        if len(signs) == 1 and shifted.constant_term:
            self.least = max(self.least, start)
            return signs.pop()
        self._exceed(value)
        return s.NE if len(value.terms) == 2 else s.ANY_SIGN  # factorizations are unique

    def _divides(self, divisor: Polynomial, multiple: Polynomial) -> bool | None:
        if not multiple or divisor in (multiple, -multiple):
            return True
        if not divisor:
            return None if self._signs(multiple) & s.EQ else False
        if len(divisor.terms) > 1:
            return None
        ((factors, constant),) = divisor.terms.items()
        if not factors and len(multiple.terms) > 1:
            self.modulus = math.lcm(self.modulus, int(constant))
            return sum(multiple.terms.values()) % constant == 0
        self._exceed(divisor, multiple)
        failures = sum(
            bool(c % constant or Counter(factors) - Counter(monomial))
            for monomial, c in multiple.terms.items()
        )
        return None if failures > 1 else not failures

    def _witnesses(
        self, name: str, body: s.Formula, values: Values
    ) -> tuple[list[Polynomial], bool]:
        """Values to try for the variable, and whether no others can satisfy the body."""
        multiples = []
        for part in body.operands if isinstance(body, s.And) else (body,):
            match part:
                case s.Sign(polynomial, s.EQ) if polynomial.degree([name]) == 1:
                    rest, slope = (c.substitute(values) for c in polynomial.coefficients(name))
                    if len(slope.terms) == 1 and (quotient := _quotient(-rest, slope)) is not None:
                        return [quotient], True
                    if self._divides(slope, rest) is False:
                        return [], True
                case s.Relation("divides", (left, right)) if (
                    left == s.Variable(name) and name not in right.variables
                ):
                    if (value := _value(right, values)) is not None and len(value.terms) == 1:
                        self._exceed(value)
                        multiples.extend(value.terms.items())
        guesses = (
            [ZERO, ONE, _P, _Q, _R] if any(v.variables for v in values.values()) else [ZERO, ONE]
        )
        if multiples:
            constant = math.gcd(*(int(c) for _, c in multiples))
            powers = {f: min(monomial.count(f) for monomial, _ in multiples) for f in "pqr"}
            if not powers["q"] and not powers["r"] and constant <= _LARGEST_FACTORED:
                parts = itertools.product(_divisors(constant), range(powers["p"] + 1))
                return [_P**power * divisor for divisor, power in parts], True
        return [*guesses, *values.values(), math.prod(values.values(), start=ONE)], False


def _opposite(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def _some(truths: Iterable[bool | None]) -> bool | None:
    result: bool | None = False
    for truth in truths:
        if truth:
            return True
        result = None if truth is None else result
    return result


def _value(term: s.Term, values: Values) -> Polynomial | None:
    if not all(isinstance(node, _RING_TERMS) for node in s.walk(term)):
        return None
    value: Polynomial = ZERO + term_value(term, values)
    return value


def _quotient(dividend: Polynomial, divisor: Polynomial) -> Polynomial | None:
    """The quotient by a monomial, if that divides every term."""
    ((factors, constant),) = divisor.terms.items()
    terms: dict[Any, Any] = {}
    for monomial, c in dividend.terms.items():
        if c % constant or Counter(factors) - Counter(monomial):
            return None
        terms[tuple(sorted((Counter(monomial) - Counter(factors)).elements()))] = c // constant
    return Polynomial(terms)


def _divisors(number: int) -> Iterator[int]:
    for small in range(1, math.isqrt(number) + 1):
        if number % small == 0:
            yield from (small, number // small, -small, -number // small)
