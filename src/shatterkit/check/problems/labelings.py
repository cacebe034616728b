"""Which labelings of given points do some parameters give? One incremental z3 problem."""

import math

from shatterkit.core.jobs import checkpoint
from shatterkit.core.numbers import Value
from shatterkit.core.samples import Sample, labels_of, mask_of
from shatterkit.hypotheses.numeric import NumericForm
from shatterkit.logic.smtlib import apply
from shatterkit.logic.solvers import SmtSolver


class Labeler:
    """Point i has the label ``b{i}`` under the parameters ``y0``, ``y1``, ..."""

    def __init__(self, form: NumericForm, sample: Sample) -> None:
        irrational = any(not hasattr(c, "denominator") for point in sample for c in point)
        linear = form.is_linear(known=form.x) and not irrational
        self._solver = SmtSolver(form.domain, linear=linear, quantified=form.quantified)
        self._parameters = [f"y{i}" for i in range(len(form.y))]
        self._labels = [f"b{i}" for i in range(len(sample))]
        self._solver.declare(self._parameters)
        self._solver.declare(self._labels, "Bool")
        constraints = [form.smt_parameter_guard(self._parameters)]
        for label, point in zip(self._labels, sample, strict=True):
            checkpoint()
            instance = form.smt_formula(form.smt_values(point), self._parameters)
            constraints.append(f"(= {label} {instance})")
        self._solver.require(*constraints)

    def realizes(self, mask: int, seconds: float = math.inf) -> bool:
        labels = labels_of(mask, len(self._labels))
        return self._solver.check(zip(self._labels, labels, strict=True), seconds)

    def another(self, seconds: float = math.inf) -> int | None:
        """A trace that this method has not returned before."""
        if not self._solver.check(seconds=seconds):
            return None
        labels = [self._solver.is_true(label) for label in self._labels]
        flipped = [f"(not {b})" if on else b for b, on in zip(self._labels, labels, strict=True)]
        self._solver.require(apply("or", flipped, "false"))
        return mask_of(labels)

    @property
    def member(self) -> tuple[Value, ...]:
        """The parameters behind the last labeling found."""
        return self._solver.values(self._parameters)
