"""Indiscernible sequences, described by their first few terms.

By Ramsey's theorem every infinite sequence has one of these among its subsequences. Whether a fact
holds depends only on the order of the indices, so a few rows that satisfy the axioms fix a
sequence of any length that does.
"""

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from shatterkit.core.errors import InputError
from shatterkit.core.jobs import checkpoint
from shatterkit.structures.homogeneous.axioms import EQUALS, Theory
from shatterkit.structures.homogeneous.configurations import Configuration
from shatterkit.structures.homogeneous.reading import configuration_from, name_of, read_facts

if TYPE_CHECKING:
    from shatterkit.structures.homogeneous.diagrams import Diagram


@dataclass(frozen=True)
class Shape:
    """The terms: ``outside`` parameters, then rows of ``width`` coordinates.

    The rows are indiscernible. Over the parameters only the pairs of rows (0, 1), (2, 3), ... are.
    """

    width: int
    outside: int = 0

    def rows_needed(self, theory: Theory) -> int:
        """Enough rows to show every instance of an axiom."""
        return 2 * (theory.width - 1) if self.outside else theory.width

    def row(self, index: int) -> range:
        return range(self.outside + index * self.width, self.outside + (index + 1) * self.width)

    def pattern(self, terms: tuple[int, ...]) -> tuple[int, ...]:
        """The earliest terms that are related as these are."""
        block = self.width * (2 if min(terms) < self.outside else 1)
        shifts = _shifts(tuple([(term - self.outside) // block for term in terms]))
        return tuple([term - shift * block for term, shift in zip(terms, shifts, strict=True)])


@functools.lru_cache(maxsize=4096)
def _shifts(blocks: tuple[int, ...]) -> list[int]:
    """How far each block moves down when the gaps are closed. Negative ones are outside."""
    used = sorted({block for block in blocks if block >= 0})
    return [block - used.index(block) if block >= 0 else 0 for block in blocks]


@dataclass(frozen=True)
class Recipe:
    """The first rows of an indiscernible sequence: the element of each term of the shape."""

    shape: Shape
    configuration: Configuration
    elements: tuple[int, ...]

    def values(self, terms: Sequence[int]) -> tuple[int, ...]:
        return tuple([self.elements[term] for term in terms])

    def holds(self, name: str, terms: tuple[int, ...]) -> bool:
        """Whether a fact holds of any terms of the infinite sequence."""
        return self.configuration.has(name, self.values(self.shape.pattern(terms)))

    def is_indiscernible(self) -> bool:
        theory = self.configuration.theory
        return all(
            self.configuration.has(name, self.values(terms)) == self.holds(name, terms)
            for name, arity in ((EQUALS, 2), *theory.relations)
            for terms in itertools.product(range(len(self.elements)), repeat=arity)
        )

    def unrolled(self, length: int) -> tuple[Configuration, list[tuple[int, ...]]]:
        """The configuration of that many rows, and the rows in it."""
        shape, theory = self.shape, self.configuration.theory
        element: dict[int, int] = {}
        firsts: list[int] = []
        for index in range(length):
            for term in shape.row(index):
                # A coordinate that is equal to one in another row is the same in every row.
                earlier = (t for t in (*shape.row(0), *shape.row(index)) if t < term)
                twin = next((t for t in earlier if self.holds(EQUALS, (t, term))), None)
                element[term] = len(firsts) if twin is None else element[twin]
                firsts += [term] * (twin is None)
        facts = set()
        for name, arity in theory.relations:
            for terms in itertools.product(firsts, repeat=arity):
                checkpoint()
                if self.holds(name, terms):
                    facts.add((name, tuple([element[term] for term in terms])))
        names = tuple(f"p{number + 1}" for number in range(len(firsts)))
        rows = [tuple(element[term] for term in shape.row(index)) for index in range(length)]
        return Configuration(theory, names, frozenset(facts)), rows

    def to_json(self) -> dict[str, Any]:
        names = [self.configuration.names[element] for element in self.elements]
        starts = range(self.shape.outside, len(names), self.shape.width)
        return {
            "parameters": names[: self.shape.outside],
            "rows": [names[start : start + self.shape.width] for start in starts],
            "facts": [*map(list, self.configuration.named_facts())],
        }


def recipe_from_json(theory: Theory, shape: Shape, data: Any) -> Recipe:
    """The recipe that ``to_json`` wrote, checked against the axioms."""
    rows, parameters = data["rows"], data["parameters"]
    lengths = [len(parameters), *map(len, rows)]
    if lengths != [shape.outside, *[shape.width] * shape.rows_needed(theory)]:
        raise InputError("the recipe has the wrong number of rows or coordinates")
    names = [name_of(name) for row in [parameters, *rows] for name in row]
    configuration = configuration_from(theory, names, read_facts(theory, data["facts"]))
    return Recipe(shape, configuration, tuple(map(configuration.names.index, names)))


def find_sequence(
    theory: Theory, shape: Shape, demands: Callable[["Diagram"], Sequence[int]]
) -> Recipe | None:
    """A sequence of this shape of which the demanded literals hold, if there is one."""
    from shatterkit.structures.homogeneous.diagrams import Diagram

    diagram = Diagram(theory, pattern=shape.pattern, eager=2_000)
    terms = diagram.terms(shape.outside + shape.width * shape.rows_needed(theory))
    diagram.extend([], terms)
    for literal in demands(diagram):
        diagram.cnf.add(literal)
    if not diagram.check():
        return None
    configuration, elements = diagram.configuration(terms)
    return Recipe(shape, configuration, tuple(elements[term] for term in terms))
