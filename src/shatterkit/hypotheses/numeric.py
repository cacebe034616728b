"""A definable family over the numbers, in the normal form that engines and checkers read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from shatterkit.core.memo import cached_property, remembered
from shatterkit.core.numbers import Value
from shatterkit.core.samples import Sample
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.hypotheses.definable import Definable
from shatterkit.logic import smtlib
from shatterkit.logic import syntax as s
from shatterkit.logic.domains import Domain
from shatterkit.logic.elimination import normal_form, within
from shatterkit.logic.evaluation import holds
from shatterkit.logic.normal import all_of
from shatterkit.logic.orders import compared, comparisons
from shatterkit.structures.loading import load_structure
from shatterkit.structures.numeric import NumericStructure


@dataclass(frozen=True)
class NumericForm:
    """Formula and guards in normal form. Over the naturals the guards include x, y >= 0."""

    domain: Domain
    x: tuple[str, ...]
    y: tuple[str, ...]
    formula: s.Formula
    point_guard: s.Formula
    parameter_guard: s.Formula

    @property
    def parts(self) -> s.Formula:
        """The formula and both guards under one node, for walking."""
        return s.And((self.formula, self.point_guard, self.parameter_guard))

    @cached_property
    def quantified(self) -> bool:
        return s.has_quantifier(self.parts)

    @cached_property
    def polynomial(self) -> bool:
        """Whether there are no quantifiers, and every atom is a Sign or a Divisible."""
        atoms = s.atoms(self.parts)
        return not self.quantified and all(isinstance(a, s.Sign | s.Divisible) for a in atoms)

    @cached_property
    def listed_points(self) -> Sample | None:
        """The domain, if the guard is a list of points."""
        guard, points, filters = self.point_guard, [], []
        if isinstance(whole := guard, s.And):
            guard = next((part for part in whole.operands if isinstance(part, s.Or)), whole)
            filters = [part for part in whole.operands if part is not guard]
        for case in (
            guard.operands if isinstance(guard, s.Or) else () if guard == s.FALSE else [guard]
        ):
            equations = (
                compared(part.polynomial)
                for part in (case.operands if isinstance(case, s.And) else [case])
                if isinstance(part, s.Sign) and part.signs == s.EQ
            )
            values = {
                pair[0]: pair[1] for pair in equations if pair and not isinstance(pair[1], str)
            }
            if len(values) < len(self.x) or self.quantified:
                return None
            if holds(s.And((case, *filters)), values) and all(
                map(self.domain.contains, values.values())
            ):
                points.append(tuple(values[name] for name in self.x))
        return Sample(dict.fromkeys(points))

    def is_linear(self, known: Sequence[str] = ()) -> bool:
        """Whether every atom is linear once the ``known`` variables have values."""
        if self.domain is Domain.RATIONALS:
            return True
        return all(
            isinstance(atom, s.Sign | s.Divisible)
            and atom.polynomial.degree(atom.variables.difference(known)) <= 1
            for atom in s.atoms(self.parts)
        )

    @cached_property
    def _templates(self) -> tuple[str, str, str]:
        return (
            smtlib.template(self.formula, self.x + self.y, self.domain),
            smtlib.template(self.point_guard, self.x, self.domain),
            smtlib.template(self.parameter_guard, self.y, self.domain),
        )

    def smt_formula(self, point: Sequence[str], parameters: Sequence[str]) -> str:
        return self._templates[0].format(*point, *parameters)

    def smt_point_guard(self, point: Sequence[str]) -> str:
        return self._templates[1].format(*point)

    def smt_parameter_guard(self, parameters: Sequence[str]) -> str:
        return self._templates[2].format(*parameters)

    def smt_values(self, values: Sequence[Value]) -> list[str]:
        return [smtlib.literal(value, self.domain) for value in values]


def is_numeric(hypothesis: Hypothesis) -> bool:
    """Whether the hypothesis is a formula over a structure of numbers."""
    return isinstance(hypothesis, Definable) and isinstance(hypothesis.structure, NumericStructure)


def is_on_a_line(hypothesis: Any) -> bool:
    """Whether it is moreover a formula in one point variable."""
    return is_numeric(hypothesis) and len(hypothesis.x) == 1


@remembered()
def numeric_form(family: Definable) -> NumericForm:
    """The normal form of a numeric family."""
    assert isinstance(family.structure, NumericStructure)
    domain = family.structure.domain
    return NumericForm(
        domain,
        family.x,
        family.y,
        normal_form(family.formula, domain),
        all_of([normal_form(family.point_guard, domain), within(domain, family.x)]),
        all_of([normal_form(family.parameter_guard, domain), within(domain, family.y)]),
    )


@remembered()
def rational_twin(family: Definable) -> Definable | None:
    """The same formula over (Q,<), if it is over the integers and only compares variables."""
    if not isinstance(family.structure, NumericStructure) or family.structure.domain.dense:
        return None
    if s.has_quantifier(s.And((family.formula, family.point_guard, family.parameter_guard))):
        return None
    twin = replace(family, structure=load_structure("(Q,<)"))
    pairs = comparisons(numeric_form(twin).parts)
    if pairs is None or not all(isinstance(side, str) for _, side in pairs.values()):
        return None
    return twin
