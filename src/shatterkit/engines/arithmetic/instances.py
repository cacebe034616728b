"""At a given point, products and divisibility often leave a linear formula in the parameters."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from shatterkit.check.problems.primes import divisors
from shatterkit.core.errors import GiveUp
from shatterkit.core.samples import Sample
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import NumericForm, numeric_form
from shatterkit.logic import syntax as s
from shatterkit.logic.domains import Domain
from shatterkit.logic.elimination import normal_form
from shatterkit.logic.evaluation import term_value
from shatterkit.logic.normal import all_of, any_of, negate, normal_atom, rewrite, sign
from shatterkit.logic.polynomial import Polynomial

_NUMBER = " point"  # no variable of a user's has a space


class Instances:
    """The formula at each point of a sample, without the points' variables."""

    def __init__(self, family: Definable, sample: Sample) -> None:
        self.family, self.sample = family, sample

    def problem(self) -> tuple[NumericForm, Sample]:
        """The same labelings, from a formula in the number of the point."""
        family, form, number = self.family, numeric_form(self.family), Polynomial.variable(_NUMBER)
        if form.polynomial:
            raise GiveUp("there is nothing to gain")
        at = functools.partial(_reduced, form.domain)
        cases = any_of(
            all_of(
                [
                    sign(number - i, s.EQ),
                    at(_put(family.formula, dict(zip(family.x, point, strict=True)))),
                ]
            )
            for i, point in enumerate(self.sample)
        )
        numbered = NumericForm(form.domain, (_NUMBER,), form.y, cases, s.TRUE, form.parameter_guard)
        return numbered, Sample((i,) for i in range(len(self.sample)))

    def member(self, entries: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(entries)


def _put(node: Any, values: Mapping[str, int]) -> Any:
    """A formula as typed, with numbers for some of its free variables."""
    values = {name: value for name, value in values.items() if name in node.variables}
    if not values:
        return node
    if isinstance(node, s.Variable):
        return s.Number(values[node.name])
    return node.mapped(lambda child: _put(child, values))


def _reduced(domain: Domain, formula: s.Formula) -> s.Formula:
    """The normal form, with whatever must divide a number replaced by that number's divisors."""

    def leaf(part: Any) -> s.Formula:
        if isinstance(part, s.Forall):
            return negate(leaf(s.Exists(part.names, s.Not(part.body))))
        if isinstance(part, s.Exists):
            for name in part.names:
                if (candidates := _candidates(name, part.body)) is not None:
                    others = tuple(other for other in part.names if other != name)
                    bodies = (_put(part.body, {name: v}) for v in candidates if domain.contains(v))
                    return any_of(
                        _reduced(domain, s.Exists(others, body) if others else body)
                        for body in bodies
                    )
            if _reduced(domain, _put(part.body, dict.fromkeys(part.names, 0))) == s.TRUE:
                return s.TRUE
            return normal_form(part, domain)
        if isinstance(part, s.Relation) and not part.arguments[1].variables:
            multiple = term_value(part.arguments[1], {})
            options = (
                s.Comparison(part.arguments[0], s.EQ, s.Number(d)) for d in divisors(multiple)
            )
            return any_of(map(normal_atom, options)) if multiple else s.TRUE
        return normal_atom(part)

    return rewrite(formula, leaf)


def _candidates(name: str, body: s.Formula) -> list[int] | None:
    """The divisors of a nonzero number that the body says this variable divides."""
    normal = rewrite(
        body, lambda part: part if isinstance(part, s.Quantifier) else normal_atom(part)
    )
    for part in normal.operands if isinstance(normal, s.And) else (normal,):
        multiple: Any = 0
        match part:
            case s.Relation(_, (left, right)) if left == s.Variable(name) and not right.variables:
                multiple = term_value(right, {})
            case s.Sign(polynomial, s.EQ) if not (
                rest := polynomial.coefficients(name)[0]
            ).variables:
                multiple = rest.constant_term
        if multiple:
            return list(divisors(multiple))
    return None
