"""A definable family over a homogeneous structure, in the form that engines and checkers read."""

from dataclasses import dataclass

from shatterkit.hypotheses.base import Hypothesis
from shatterkit.hypotheses.definable import Definable
from shatterkit.logic import syntax as s
from shatterkit.structures.homogeneous import HomogeneousStructure
from shatterkit.structures.homogeneous.axioms import Theory
from shatterkit.structures.homogeneous.elimination import quantifier_free


@dataclass(frozen=True)
class RelationalForm:
    """Formula and guards without quantifiers."""

    theory: Theory
    x: tuple[str, ...]
    y: tuple[str, ...]
    formula: s.Formula
    point_guard: s.Formula = s.TRUE
    parameter_guard: s.Formula = s.TRUE


def is_homogeneous(hypothesis: Hypothesis) -> bool:
    """Whether the hypothesis is a formula over a homogeneous structure."""
    return isinstance(hypothesis, Definable) and isinstance(
        hypothesis.structure, HomogeneousStructure
    )


def relational_form(family: Definable) -> RelationalForm:
    assert isinstance(family.structure, HomogeneousStructure)
    theory = family.structure.theory
    parts = (family.formula, family.point_guard, family.parameter_guard)
    return RelationalForm(
        theory, family.x, family.y, *(quantifier_free(theory, part) for part in parts)
    )
