"""The question "are some n points shattered?", relaxed to the labelings required so far."""

from abc import ABC, abstractmethod
from typing import ClassVar

from shatterkit.check.problems.symmetry import singling_parts
from shatterkit.hypotheses.numeric import NumericForm
from shatterkit.logic import syntax as s


class Problem(ABC):
    """Unsatisfiable means that no ``size`` points are shattered. Satisfiable proves nothing.

    Points are ordered to break symmetry. A ``tolerant`` problem instead lets points coincide and
    some of the required labelings fail, which bounds the growth function.
    """

    kind: ClassVar[str]  # of its evidence
    method: ClassVar[str]

    def __init__(self, form: NumericForm, size: int, tolerant: bool = False) -> None:
        self.form, self.size, self.tolerant = form, size, tolerant
        self.singling = [] if tolerant else singling_parts(form)
        self.labelings: list[int] = []

    def require(self, mask: int) -> None:
        """Some parameters give the points this labeling."""
        if mask not in self.labelings:
            self.labelings.append(mask)
            self._require(mask)

    @abstractmethod
    def _require(self, mask: int) -> None: ...

    @abstractmethod
    def tolerate(self, failures: int) -> None:
        """At most this many of the labelings required so far fail. The number may only fall."""

    @abstractmethod
    def solve(self, seconds: float) -> bool: ...

    @abstractmethod
    def export(self) -> str:
        """The problem as SMT-LIB or DIMACS text."""

    def singled_out(self, index: int) -> int:
        """The labeling in which only this point fails the conjunction, or meets the disjunction."""
        return (
            1 << index if isinstance(self.form.formula, s.Or) else (1 << self.size) - 1 ^ 1 << index
        )

    def decided_by_one_part(self, mask: int) -> list[int]:
        """The points that a disjunction takes in, or a conjunction leaves out, under a labeling."""
        label = isinstance(self.form.formula, s.Or)
        return [index for index in range(self.size) if mask >> index & 1 == label]
