"""Structures whose elements are numbers."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from shatterkit.core.errors import GiveUp, InputError, Undecided
from shatterkit.core.numbers import Algebraic, Value, exact_number, number_json, number_text
from shatterkit.core.points import coordinates, distinct_sample, listed
from shatterkit.core.samples import Sample
from shatterkit.logic import syntax as s
from shatterkit.logic.decision import is_true
from shatterkit.logic.domains import Domain
from shatterkit.logic.elimination import normal_form
from shatterkit.structures.base import Structure, common_fields


@dataclass(frozen=True, kw_only=True)
class NumericStructure(Structure):
    """A point is a tuple of exact numbers."""

    domain: Domain

    @property
    def latex(self) -> str:
        signature = self.name[2:].replace("*", r"\cdot").replace("divides", r"\mid")
        return rf"(\mathbb{{{self.domain.value}}}{signature.replace('<', '{<}')}"

    def element(self, value: object) -> Value:
        number = exact_number(value)
        if not self.domain.contains(number):
            raise InputError(f"{number_text(number)} is not an element of {self.name}")
        return number

    def point(self, point: Any, arity: int) -> tuple[Value, ...]:
        return tuple(map(self.element, coordinates(point, arity)))

    def sample(self, points: Any, arity: int) -> Sample:
        points = listed(points, "points")
        if arity == 1 and self.domain.dense and {*map(type, points)} <= {int, float, str}:
            # The commonest large sample. Floats are much quicker to tell apart than fractions.
            with contextlib.suppress(ValueError, OverflowError):
                if len(set(map(float, points))) == len(points):
                    return Sample(zip(map(exact_number, points)))
        return distinct_sample(points, lambda point: self.point(point, arity))

    def present(self, sample: Sample) -> list[Any]:
        return [point[0] if len(point) == 1 else point for point in sample]

    def encode_sample(self, sample: Sample) -> list[Any]:
        return [
            [*map(number_json, point)] if isinstance(point, tuple) else number_json(point)
            for point in self.present(sample)
        ]

    def satisfies(self, formula: s.Formula, names: Sequence[str], point: Any) -> bool:
        if s.has_quantifier(formula):
            formula = normal_form(formula, self.domain)
        try:
            return is_true(formula, dict(zip(names, point, strict=True)), self.domain)
        except GiveUp as reason:
            raise Undecided(f"cannot tell whether a point is in the domain: {reason}") from None

    def formula_for(self, names: Sequence[str], sample: Sample) -> s.Formula:
        def equals(name: str, value: Value) -> s.Formula:
            if isinstance(value, Algebraic):
                raise InputError(f"to restrict to the irrational number {value}, give a formula")
            return s.Comparison(s.Variable(name), s.EQ, s.Number(value))

        return s.joined(s.Or, *(s.joined(s.And, *map(equals, names, point)) for point in sample))


def from_table(table: Mapping[str, Any]) -> NumericStructure:
    """The structure of a theory file with ``kind = "numeric"``."""
    domain, language = Domain(table["domain"]), set(table["language"])
    definable = {"number"}
    if domain.dense:
        definable |= {"fraction", "/"}
    if "<" in language:
        definable |= {"min", "abs"} if "+" in language else {"min"}
    if "divides/2" in language or "mod" in language:
        definable.add("divides by a number")
    symbols = frozenset(language | definable)
    return NumericStructure(domain=domain, symbols=symbols, **common_fields(table))
