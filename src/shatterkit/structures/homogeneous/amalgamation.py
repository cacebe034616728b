"""Do the finite models of a theory have an infinite Fraïssé limit? For the worker only.

It is enough to amalgamate two one-point extensions of a common base, which may be done by making
the two points one. The search proposes two extensions; whenever they can be amalgamated, it must
from then on propose extensions on which that way of relating the two points breaks an axiom.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from shatterkit.core.jobs import checkpoint
from shatterkit.core.memo import remembered
from shatterkit.structures.homogeneous.axioms import EQUALS, Fact, Theory, tuples_with
from shatterkit.structures.homogeneous.configurations import Configuration
from shatterkit.structures.homogeneous.diagrams import Diagram
from shatterkit.structures.homogeneous.sequences import Shape, find_sequence

_A, _B = 0, 1


def obstacle(theory: Theory, largest_base: int | None) -> str | None:
    """Why there is no infinite limit. With binary relations, ``None`` tries bases of every size."""
    distinct = find_sequence(theory, Shape(1), lambda diagram: [-diagram.same([0], [1])])
    if distinct is None:
        return "the axioms have no infinite model"
    sizes: Iterable[int | None] = [0, None] if largest_base is None else range(largest_base + 1)
    for size in sizes:
        if failure := _Search(theory, size).failure():
            return f"the axioms do not define an amalgamation class.\n{failure.smallest().text}"
    return None


@remembered(4)
def _joint(theory: Theory, size: int) -> tuple[Diagram, dict[Fact, int], dict[Fact, int]]:
    """The axioms on distinct elements; the atoms that lack a or b, and those that have both."""
    diagram = Diagram(theory)
    terms = diagram.terms(size)
    diagram.extend([], terms)
    for pair in itertools.combinations(terms, 2):
        diagram.cnf.add(-diagram.atom(EQUALS, pair))
    atoms = {fact: diagram.atom(*fact) for fact in theory.atoms([], terms)}
    mixed = {fact: atoms.pop(fact) for fact in [*atoms] if {_A, _B} <= set(fact[1])}
    return diagram, atoms, mixed


@dataclass(frozen=True)
class _Amalgam:
    """Two extensions in one configuration: a, b and the base, with nothing between a and b."""

    parts: Configuration

    def solution(self) -> dict[Fact, bool] | None:
        """Values for the facts that mention both a and b under which the axioms hold."""
        diagram, given, mixed = _joint(self.parts.theory, len(self.parts))
        if not diagram.check(atom if self.parts.has(*f) else -atom for f, atom in given.items()):
            return None
        return {fact: diagram.value(atom) for fact, atom in mixed.items()}

    @property
    def sides(self) -> tuple[Configuration, Configuration]:
        base = range(2, len(self.parts))
        return self.parts.part([*base, _A]), self.parts.part([*base, _B])

    @property
    def fails(self) -> bool:
        first, second = self.sides
        return first.facts != second.facts and self.solution() is None

    def smallest(self) -> "_Amalgam":
        for dropped in range(2, len(self.parts)):
            smaller = _Amalgam(self.parts.part([e for e in range(len(self.parts)) if e != dropped]))
            if smaller.fails:
                return smaller.smallest()
        names = ("a", "b", *(f"c{number}" for number in range(1, len(self.parts) - 1)))
        return _Amalgam(Configuration(self.parts.theory, names, self.parts.facts))

    @property
    def text(self) -> str:
        first, second = self.sides
        return (
            f"  base:    {self.parts.part(range(2, len(self.parts)))}\n"
            f"  with a:  {first}\n"
            f"  with b:  {second}\n"
            "Each satisfies the axioms, but no model holds both: a and b are not alike, and every"
            " way to relate them breaks an axiom."
        )


class _Search:
    """Over a base of ``size`` elements or, with ``None``, one that grows as needed."""

    def __init__(self, theory: Theory, size: int | None) -> None:
        self.theory, self.growing = theory, size is None
        self.diagram = Diagram(theory)
        self.base: list[int] = []
        self._failures: dict[tuple[int, ...], list[tuple[frozenset[Any], int]]] = {}
        for side in self.diagram.terms(2):
            self.diagram.extend([], [side])
        self._grow(1 if size is None else size)
        if not self.growing:
            self.diagram.line_up(self.base)
            for pair in itertools.combinations(self.base, 2):
                self.diagram.cnf.add(-self.diagram.atom(EQUALS, pair))
        cnf, atom = self.diagram.cnf, self.diagram.atom
        differences = [
            cnf.differ(atom(name, row), atom(name, tuple(term or _B for term in row)))
            for name, row in theory.atoms(self.base, [_A])
        ]
        cnf.add(*differences)

    def _grow(self, count: int) -> list[int]:
        new = self.diagram.terms(count)
        for side in (_A, _B):
            self.diagram.extend([side, *self.base], new)
            for term in new:
                self.diagram.cnf.add(-self.diagram.atom(EQUALS, (side, term)))
        self.base += new
        return new

    def failure(self) -> _Amalgam | None:
        diagram = self.diagram
        while diagram.check():
            base = [
                term
                for index, term in enumerate(self.base)
                if not any(diagram.value(diagram.same([t], [term])) for t in self.base[:index])
            ]
            place = {term: index for index, term in enumerate([_A, _B, *base])}
            facts = frozenset(
                (name, tuple(place[term] for term in row))
                for name, arity in self.theory.relations
                for side in (_A, _B)
                for row in itertools.product([side, *base], repeat=arity)
                if diagram.value(diagram.atom(name, row))
            )
            amalgam = _Amalgam(Configuration(self.theory, tuple(place), facts))
            solution = amalgam.solution()
            if solution is None:
                return amalgam
            witnesses = self._grow(self.theory.width - 2) if self.growing else self.base
            self._rule_out(solution, witnesses)
        return None

    def _rule_out(self, solution: Mapping[Fact, bool], witnesses: Sequence[int]) -> None:
        """With a and b related as in the solution, an axiom must fail on them and the witnesses."""
        key = tuple(witnesses)
        if key not in self._failures:
            self._failures[key] = self._ways_to_fail(key)
        values = set(solution.items())
        self.diagram.cnf.add(*(gate for mixed, gate in self._failures[key] if mixed <= values))

    def _ways_to_fail(self, witnesses: Sequence[int]) -> list[tuple[frozenset[Any], int]]:
        """For each instance of an axiom: what its failure says of a and b, and of all else."""
        ways: dict[tuple[frozenset[Any], frozenset[int]], None] = {}
        for clause in self.theory.clauses:
            for values in tuples_with([_B, *witnesses], [_A], clause.width):
                checkpoint()
                mixed, rest = set(), set()
                for positive, name, variables in clause.literals if _B in values else ():
                    row = tuple([values[variable] for variable in variables])
                    if _A not in row or _B not in row:
                        rest.add(self.diagram.atom(name, row) * (-1 if positive else 1))
                    elif name != EQUALS or not positive:  # no solution has a = b
                        mixed.add((self.theory.canonical(name, row), not positive))
                if _B in values:
                    ways[frozenset(mixed), frozenset(rest)] = None
        return [(mixed, self.diagram.cnf.all_of(sorted(rest))) for mixed, rest in ways]
