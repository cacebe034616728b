"""Points and members of a family over a homogeneous structure, as SAT problems.

Extensions of one configuration can be amalgamated, so each member need only satisfy the axioms
together with the points that it labels.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence

from shatterkit.core.samples import Sample, labels_of, mask_of
from shatterkit.hypotheses.homogeneous import RelationalForm
from shatterkit.structures.homogeneous.configurations import Configuration, Member
from shatterkit.structures.homogeneous.diagrams import Diagram
from shatterkit.structures.homogeneous.reading import located

Terms = Sequence[int]


class Search:
    """Unknown points and members, beside the points of a known sample."""

    def __init__(self, form: RelationalForm, known: Sample | None = None, eager: float = 3_000):
        self.form = form
        configuration, rows = located(form.theory, known or ())
        self.known_points: Sequence[Terms] = rows
        self.diagram = Diagram(form.theory, configuration, eager=eager)

    def point(self, beside: Sequence[Terms]) -> Terms:
        """A new point of the domain, different from these."""
        diagram, terms = self.diagram, self._terms(len(self.form.x), beside)
        values = dict(zip(self.form.x, terms, strict=True))
        diagram.cnf.add(diagram.holds(self.form.point_guard, values))
        for other in beside:
            diagram.cnf.add(-diagram.same(other, terms))
        return terms

    def points(self, count: int) -> list[Terms]:
        found: list[Terms] = []
        for _ in range(count):
            found.append(self.point(found))
        return found

    def member(self, points: Sequence[Terms], labels: Iterable[bool] = ()) -> tuple[Terms, Terms]:
        """New parameters, and the literals of their labels, which are ``labels`` if given."""
        form, diagram, terms = self.form, self.diagram, self._terms(len(self.form.y), points)
        values = dict(zip(form.y, terms, strict=True))
        diagram.cnf.add(diagram.holds(form.parameter_guard, values))
        literals = [
            diagram.holds(form.formula, values | dict(zip(form.x, point, strict=True)))
            for point in points
        ]
        for literal, label in zip(literals, labels, strict=False):
            diagram.cnf.add(literal if label else -literal)
        return terms, literals

    def _terms(self, count: int, beside: Sequence[Terms]) -> Terms:
        terms = self.diagram.terms(count)
        self.diagram.extend(list(dict.fromkeys(itertools.chain(*beside))), terms)
        return terms

    def sample(self, points: Sequence[Terms]) -> Sample:
        """These points in the last model."""
        configuration, elements = self.diagram.configuration([*itertools.chain(*points)])
        return configuration.sample([elements[term] for term in point] for point in points)


class Extensions:
    """Which labelings of given points do some parameters give?"""

    def __init__(self, form: RelationalForm, sample: Sample, eager: float = 500_000) -> None:
        search = Search(form, sample, eager)
        self._names, self.diagram = form.y, search.diagram
        self.parameters, self.labels = search.member(search.known_points)
        self._fresh = fresh_names(self.diagram.known, len(form.y))

    def realizes(self, mask: int) -> bool:
        signed = zip(self.labels, labels_of(mask, len(self.labels)), strict=True)
        return self.diagram.check(literal if label else -literal for literal, label in signed)

    def another(self) -> int | None:
        """A trace that this method has not returned before."""
        if not self.diagram.check():
            return None
        labels = [self.diagram.value(literal) for literal in self.labels]
        signed = zip(self.labels, labels, strict=True)
        self.diagram.cnf.add(*(-literal if label else literal for literal, label in signed))
        return mask_of(labels)

    @property
    def member(self) -> Member:
        """The parameters behind the last labeling found."""
        known = self.diagram.known
        elements, facts = self.diagram.found(self.parameters)
        names = known.names + self._fresh
        values: Mapping[str, int] = dict(zip(self._names, self.parameters, strict=True))
        return Member(
            {name: names[elements[term]] for name, term in values.items()},
            Configuration(known.theory, names, frozenset()).named_facts(facts),
        )


def fresh_names(configuration: Configuration, count: int) -> tuple[str, ...]:
    """Names for new elements."""
    names = (f"q{number}" for number in itertools.count(1))
    return tuple(itertools.islice((n for n in names if n not in configuration.names), count))


class Shattering:
    """Is there a set of ``size`` points on which the members give the labelings demanded?"""

    def __init__(self, form: RelationalForm, size: int) -> None:
        self._search = Search(form)
        self._points = self._search.points(size)
        self._search.diagram.line_up([point[0] for point in self._points])

    def demand(self, mask: int) -> None:
        self._search.member(self._points, labels_of(mask, len(self._points)))

    def candidate(self) -> Sample | None:
        return self._search.sample(self._points) if self._search.diagram.check() else None
