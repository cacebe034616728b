"""Quantifier elimination over the numbers: one recursion, and one step for each kind of domain.

z3's own elimination is not used: it is unsound on integers, and absent for polynomials.
"""

from shatterkit.core.errors import GiveUp
from shatterkit.logic import syntax as s
from shatterkit.logic.domains import Domain
from shatterkit.logic.elimination import dense, integers
from shatterkit.logic.normal import all_of, any_of, negate, normal_atom, rewrite, sign
from shatterkit.logic.polynomial import Polynomial

_MOST_NODES = 5_000


def normal_form(formula: s.Formula, domain: Domain) -> s.Formula:
    """The normal form, without those quantifiers that are cheap to eliminate.

    Over the naturals, a quantifier that remains has its guard in its body.

    >>> from shatterkit.logic.parser import parse
    >>> normal_form(parse("exists z. x < z < y").formula, Domain.RATIONALS)
    Sign(polynomial=-1*x + 1*y, signs=4)
    """

    def leaf(part: s.Formula) -> s.Formula:
        if not isinstance(part, s.Quantifier):
            return normal_atom(part)
        universal = isinstance(part, s.Forall)
        body = rewrite(part.body, leaf)
        body = all_of([negate(body) if universal else body, within(domain, part.names)])
        for name in reversed(part.names):
            body = _exists(name, body, domain)
        return negate(body) if universal else body

    return rewrite(formula, leaf)


def within(domain: Domain, names: tuple[str, ...]) -> s.Formula:
    """What it takes for these integer or real variables to lie in the domain."""
    if domain is not Domain.NATURALS:
        return s.TRUE
    return all_of(sign(Polynomial.variable(name), s.GE) for name in names)


def _exists(name: str, body: s.Formula, domain: Domain) -> s.Formula:
    if name not in body.variables:
        return body
    if isinstance(body, s.Or):
        return any_of(_exists(name, operand, domain) for operand in body.operands)
    parts = body.operands if isinstance(body, s.And) else (body,)
    if outside := [part for part in parts if name not in part.variables]:
        inside = all_of(part for part in parts if name in part.variables)
        return all_of([*outside, _exists(name, inside, domain)])
    try:
        if s.has_quantifier(body):
            raise GiveUp("an inner quantifier remains")
        cases: list[s.Formula] = []
        nodes = 0
        for case in (dense.cases if domain.dense else integers.cases)(name, body):
            if case == s.TRUE:
                return case
            cases.append(case)
            nodes += sum(1 for _ in s.walk(case))
            if nodes > _MOST_NODES:
                raise GiveUp("the formula grows too large")
        return any_of(cases)
    except GiveUp:
        return s.Exists((name,), body)
