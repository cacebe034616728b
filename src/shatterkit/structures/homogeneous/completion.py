"""Checks facts against the axioms, and adds those that follow."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence

from shatterkit.core.errors import InputError, printable
from shatterkit.core.numbers import Algebraic, exact_number
from shatterkit.structures.homogeneous.axioms import EQUALS, Clause, Fact, Literal, Theory
from shatterkit.structures.homogeneous.configurations import Configuration, Name, facts_text

MOST_TUPLES = 1_000_000
MOST_FACTS = 50_000
_MOST_STEPS = 1_000_000


def violations(clause: Clause, facts: Collection[Fact], size: int) -> Iterator[tuple[int, ...]]:
    """Values of its variables at which the clause fails, among ``size`` distinct elements.

    Of those that lack one and the same fact, some are left out.
    """
    results = clause.results
    lone = results[0] if len(results) == 1 and clause.width - 1 in results[0].arguments else None
    levels: list[list[tuple[Literal, list[int], dict[tuple[int, ...], int]]]]
    levels = [[] for _ in range(clause.width)]
    for literal in clause.literals:
        last = max(literal.arguments)
        earlier = [variable for variable in literal.arguments if variable != last]
        levels[last].append((literal, earlier, _last_values(literal, facts, size)))
    stack: list[tuple[int, ...]] = [()]
    for _ in range(_MOST_STEPS):
        if not stack:
            return
        values = stack.pop()
        if len(values) == clause.width:
            yield values
            continue
        candidates = (1 << size) - 1
        level = levels[len(values)]
        keys = [tuple([values[variable] for variable in earlier]) for _, earlier, _ in level]
        for (literal, _, table), key in zip(level, keys, strict=True):
            candidates &= ~table.get(key, 0) if literal.positive else table.get(key, 0)
        for (literal, _, table), key in zip(level, keys, strict=True) if candidates else ():
            if literal is lone:
                table[key] = table.get(key, 0) | candidates
        while candidates:
            element = candidates.bit_length() - 1
            candidates ^= 1 << element
            stack.append((*values, element))
    raise InputError(f"the configuration is past the limit of {_MOST_STEPS:,} cases of one axiom")


def _last_values(
    literal: Literal, facts: Collection[Fact], size: int
) -> dict[tuple[int, ...], int]:
    """For each value of its other variables, the values of the last at which the atom holds."""
    last = max(literal.arguments)
    first, *repeats = (i for i, variable in enumerate(literal.arguments) if variable == last)
    others = [i for i, variable in enumerate(literal.arguments) if variable != last]
    table: dict[tuple[int, ...], int] = {}
    for name, row in [(EQUALS, (e, e)) for e in range(size)] if literal.name == EQUALS else facts:
        if name == literal.name and (not repeats or all(row[i] == row[first] for i in repeats)):
            key = tuple([row[i] for i in others])
            table[key] = table.get(key, 0) | 1 << row[first]
    return table


def completed(theory: Theory, names: Sequence[Name], given: Iterable[Fact]) -> Configuration:
    """The least configuration with these facts.

    A relation that has no facts and cannot be empty, such as a total order, holds of the
    increasing tuples of elements.
    """
    if len(names) ** theory.arity > MOST_TUPLES:
        most = round(MOST_TUPLES ** (1 / theory.arity))
        raise InputError(f"the configuration is past the limit of about {most:,} elements")
    facts = set(given)
    unmentioned = {
        name: arity
        for name, arity in theory.relations
        if arity > 1 and all(name != fact[0] for fact in facts)
    }
    while failure := _close(theory, facts, len(names), unmentioned):
        clause, values, wanted = failure
        relation = next((name for name, _ in wanted if name in unmentioned), None)
        if relation is None:
            raise _broken(Configuration(theory, tuple(names), frozenset()), clause, values, wanted)
        rows = itertools.combinations(_in_order(names), unmentioned.pop(relation))
        facts.update((relation, row) for row in itertools.islice(rows, MOST_FACTS + 1))
    return Configuration(theory, tuple(names), frozenset(facts))


def _close(
    theory: Theory, facts: set[Fact], size: int, unmentioned: Collection[str]
) -> tuple[Clause, tuple[int, ...], list[Fact]] | None:
    """Add the facts that the axioms force. Return a failure that no one fact mends, if any."""
    while True:
        before, open_choice = len(facts), None
        for clause in sorted(theory.clauses, key=lambda clause: len(clause.results) > 1):
            _hold_to_limit(facts)
            for values in violations(clause, facts, size):
                wanted = {(r.name, tuple([values[v] for v in r.arguments])) for r in clause.results}
                if not wanted:
                    return clause, values, []
                if len(wanted) == 1:
                    facts |= wanted
                    _hold_to_limit(facts)
                elif len(facts) == before and all(name in unmentioned for name, _ in wanted):
                    return clause, values, sorted(wanted)
                elif open_choice is None:
                    open_choice = clause, values, sorted(wanted)
        if len(facts) == before:
            return open_choice


def _hold_to_limit(facts: Collection[Fact]) -> None:
    if len(facts) > MOST_FACTS:
        raise InputError(f"the configuration is past the limit of {MOST_FACTS:,} facts")


def _in_order(names: Sequence[Name]) -> list[int]:
    """The elements by value if all are named by rational numbers, and else as listed."""
    try:
        values = [value for value in map(exact_number, names) if not isinstance(value, Algebraic)]
    except InputError:
        values = []
    positions = range(len(names))
    return sorted(positions, key=values.__getitem__) if len(values) == len(names) else [*positions]


def _broken(
    elements: Configuration, clause: Clause, values: Sequence[int], wanted: Sequence[Fact]
) -> InputError:
    names = ", ".join(str(elements.names[value]) for value in dict.fromkeys(values))
    hint = f"; state one of {facts_text(elements.named_facts(wanted))}" if wanted else ""
    return InputError(printable(f"the axiom {clause.axiom} fails at {names}{hint}"))
