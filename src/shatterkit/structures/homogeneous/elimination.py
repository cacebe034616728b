"""Quantifier elimination: something exists if the configuration has a one-point extension."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

from shatterkit.core import worker
from shatterkit.core.limits import DEFAULT_TIMEOUT
from shatterkit.core.memo import remembered
from shatterkit.logic import syntax as s
from shatterkit.logic.normal import all_of, any_of, negate, rewrite
from shatterkit.structures.homogeneous.axioms import (
    EQUALS,
    Theory,
    argument_names,
    relational_atom,
)

_MOST_TERMS = 24


@remembered()
def quantifier_free(theory: Theory, formula: s.Formula, seconds: float = DEFAULT_TIMEOUT) -> Any:
    """An equivalent normal form over relations, among them ``=`` and ``<``."""
    if s.has_quantifier(formula) and not worker.in_worker():
        return worker.run(f"{__name__}:quantifier_free", theory, formula, seconds=seconds)

    def leaf(part: s.Formula) -> s.Formula:
        if not isinstance(part, s.Quantifier):
            return relational_atom(part)
        universal = isinstance(part, s.Forall)
        body = rewrite(part.body, leaf)
        body = negate(body) if universal else body
        for name in reversed(part.names):
            body = _exists(theory, name, body)
        return negate(body) if universal else body

    return rewrite(formula, leaf)


def _exists(theory: Theory, name: str, body: s.Formula) -> s.Formula:
    if name not in body.variables:
        return body
    if isinstance(body, s.Or):
        return any_of(_exists(theory, name, operand) for operand in body.operands)
    parts = body.operands if isinstance(body, s.And) else (body,)
    outside = [part for part in parts if name not in part.variables]
    inside = all_of(part for part in parts if name in part.variables)
    return all_of([*outside, _Projection(theory, name, inside).result()])


class _Projection:
    """The condition on the other variables under which some ``name`` satisfies the body."""

    def __init__(self, theory: Theory, name: str, body: s.Formula) -> None:
        from shatterkit.structures.homogeneous.diagrams import Diagram

        self.diagram = diagram = Diagram(theory, eager=math.inf)
        self.name, self.body = name, body
        self.others = sorted(body.variables - {name})
        base, new = diagram.terms(len(self.others)), diagram.terms(1)
        self.terms = dict(zip([*self.others, name], base + new, strict=True))
        diagram.extend([], base)
        self.clauses = diagram.extend(base, new)
        self.atoms: dict[int, s.Formula] = {}
        for relation, row in [
            *((EQUALS, pair) for pair in itertools.combinations(base, 2)),
            *theory.atoms([], base),
        ]:
            variables = tuple(s.Variable(self.others[term]) for term in row)
            self.atoms[diagram.atom(relation, row)] = s.Relation(relation, variables)

    def result(self) -> s.Formula:
        exact = any_of(self._cases())
        terms = list(itertools.islice(self._prime_terms(exact), _MOST_TERMS + 1))
        return any_of(terms) if len(terms) <= _MOST_TERMS else exact

    def _holds(self, formula: s.Formula) -> int:
        return self.diagram.holds(formula, self.terms)

    def _literal(self, literal: int) -> s.Formula:
        """A literal about the other variables as a formula, and any other by its value."""
        if abs(literal) not in self.atoms:
            return s.Truth(self.diagram.value(literal))
        return self.atoms[literal] if literal > 0 else negate(self.atoms[-literal])

    def _cases(self) -> Iterator[s.Formula]:
        """The witness is one of the others, or is new and related to them as in some model."""
        diagram, wanted = self.diagram, [self._holds(self.body)]
        for other in self.others:
            case = s.renamed(self.body, {self.name: other})
            wanted += [
                -self._holds(case),
                -diagram.atom(EQUALS, (self.terms[other], self.terms[self.name])),
            ]
            yield case

        def fixed(atom: Any) -> s.Formula:
            row = tuple(self.terms[name] for name in argument_names(atom))
            return self._literal(diagram.atom(atom.name, row))

        own = {v for clause in self.clauses for v in clause if abs(v) not in self.atoms}
        while diagram.check(wanted):
            met = {literal for literal in own if diagram.value(literal)}
            left = {clause - own for clause in self.clauses if met.isdisjoint(clause)}
            axioms = (any_of(map(self._literal, row)) for row in sorted(map(sorted, left)))
            case = all_of([rewrite(self.body, fixed), *axioms])
            wanted.append(-self._holds(case))
            yield case

    def _prime_terms(self, formula: s.Formula) -> Iterator[s.Formula]:
        """Short conjunctions whose disjunction is equivalent to the formula, given the axioms."""
        diagram, target = self.diagram, self._holds(formula)
        mentioned = {self._holds(atom) for atom in s.atoms(formula)} & set(self.atoms)
        uncovered = [target]
        while diagram.check(uncovered):
            kept = [atom if diagram.value(atom) else -atom for atom in sorted(mentioned)]
            for literal in kept[::-1]:
                fewer = [other for other in kept if other != literal]
                if not diagram.check([-target, *fewer]):
                    kept = fewer
            uncovered.append(-diagram.cnf.all_of(kept))
            yield all_of(map(self._literal, kept))


def as_typed(formula: Any) -> Any:
    """A relational formula with ``=`` and ``<`` as comparisons again."""
    match formula:
        case s.Not(s.Relation("=", (left, right))):
            return s.Comparison(left, s.NE, right)
        case s.Relation("=" | "<" as name, (left, right)):
            return s.Comparison(left, s.EQ if name == EQUALS else s.LT, right)
    return formula.mapped(as_typed)
