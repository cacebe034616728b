"""Polynomials of degree r take any values on any r + 1 points."""

import itertools

from shatterkit.check.theorems import independent_features
from shatterkit.engines.engine import Board, Findings
from shatterkit.engines.falsification.findings import none_smaller
from shatterkit.engines.falsification.tasks import PopperDimension
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import numeric_form


def lower_bound(family: Definable, task: PopperDimension, board: Board) -> Findings:
    form = numeric_form(family)
    if (features := independent_features(form)) is None:
        return
    span = features.span()
    for degree in itertools.count():
        monomials = itertools.combinations_with_replacement(sorted(form.x), degree)
        if not all({monomial: 1} in span for monomial in monomials):
            break
    if (size := degree + 1 - len(task.sample)) > 1:
        yield none_smaller(size, f"its polynomials take any values on any {degree} points")
