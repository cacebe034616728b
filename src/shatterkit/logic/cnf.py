"""Builds propositional problems in conjunctive normal form. A literal is a DIMACS integer."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from shatterkit.logic import syntax as s


class Cnf:
    """A growing list of clauses. The literal ``true`` always holds."""

    def __init__(self) -> None:
        self.size = self.true = 1
        self.lines = ["1 0"]
        self._named: dict[Hashable, int] = {}

    def fresh(self) -> int:
        self.size += 1
        return self.size

    def variable(self, key: Hashable) -> int:
        """The variable for ``key``, made on first use."""
        if key not in self._named:
            self._named[key] = self.fresh()
        return self._named[key]

    def add(self, *literals: int) -> None:
        """One of the literals holds."""
        if self.true not in literals:
            self.lines.append(" ".join(map(str, literals or (-self.true,))) + " 0")

    def all_of(self, literals: Iterable[int]) -> int:
        """A literal equivalent to the conjunction."""
        inputs = [literal for literal in dict.fromkeys(literals) if literal != self.true]
        if -self.true in inputs:
            return -self.true
        if len(inputs) <= 1:
            return inputs[0] if inputs else self.true
        gate = self.fresh()
        for literal in inputs:
            self.add(-gate, literal)
        self.add(gate, *(-literal for literal in inputs))
        return gate

    def any_of(self, literals: Iterable[int]) -> int:
        """A literal equivalent to the disjunction."""
        return -self.all_of(-literal for literal in literals)

    def differ(self, first: int, second: int) -> int:
        """A literal equivalent to the exclusive or."""
        gate = self.fresh()
        for a, b in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            self.add(a * first, b * second, -a * b * gate)
        return gate

    def encode(self, formula: s.Formula, leaf: Callable[[s.Formula], int]) -> int:
        """A literal equivalent to the formula, given one for each atom or quantified part."""
        match formula:
            case s.Truth(value):
                return self.true if value else -self.true
            case s.Not(operand):
                return -self.encode(operand, leaf)
            case s.Connective(operands):
                first, *rest = literals = [self.encode(operand, leaf) for operand in operands]
                match formula:
                    case s.And():
                        return self.all_of(literals)
                    case s.Or():
                        return self.any_of(literals)
                    case s.Implies():
                        return -self.all_of([*literals[:-1], -literals[-1]])
                for literal in rest:
                    first = self.differ(first, -literal if isinstance(formula, s.Iff) else literal)
                return first
        return leaf(formula)

    def require(
        self,
        formula: s.Formula,
        leaf: Callable[[s.Formula], int],
        value: bool = True,
        unless: int = -1,
    ) -> None:
        """The formula has this value, or else the literal ``unless`` holds.

        This takes about half the clauses of ``encode``, since gates need only imply their inputs.
        """
        if isinstance(formula, s.And if value else s.Or):
            for operand in formula.operands:
                self.require(operand, leaf, value, unless)
            return
        literals = [] if unless == -self.true else [unless]
        for part in formula.operands if isinstance(formula, s.And | s.Or) else (formula,):
            if isinstance(part, s.And | s.Or):
                literals.append(self.fresh())
                self.require(part, leaf, value, unless=-literals[-1])
            else:
                literals.append(self.encode(part, leaf) * (1 if value else -1))
        self.add(*literals)

    def counter(self, literals: Sequence[int], most: int, start: Sequence[int] = ()) -> list[int]:
        """Literals whose k-th is true if more than k of ``literals`` are, for k up to ``most``.

        Counting goes on from ``start``, an earlier result.
        """
        exceeds = list(start[: most + 1]) or [-self.true] * (most + 1)
        for literal in literals:
            previous, exceeds = exceeds, [self.fresh() for _ in exceeds]
            for k, output in enumerate(exceeds):
                self.add(-previous[k], output)
                self.add(-literal, -previous[k - 1] if k else -self.true, output)
        return exceeds

    def dimacs(self, start: int = 0) -> str:
        """The clauses from number ``start`` on, as a DIMACS file."""
        lines = self.lines[start:]
        return "\n".join([f"p cnf {self.size} {len(lines)}", *lines, ""])
