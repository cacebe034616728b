"""Rechecks ladders and mistake trees over the numbers."""

from collections.abc import Iterable
from typing import Any

from shatterkit.check.claims import Claim, require
from shatterkit.check.problems.curves import INDEX, SCALE, ladder_condition
from shatterkit.core.numbers import exact_rational, whole_number
from shatterkit.core.samples import signs_of
from shatterkit.hypotheses.numeric import is_numeric, numeric_form
from shatterkit.logic import syntax as s
from shatterkit.logic.decision import is_true
from shatterkit.logic.polynomial import Polynomial

# The claims that follow from ladders of every length.
UNSTABLE = [("is_stable", "no"), ("ladder_index", "lower"), ("littlestone_dimension", "lower")]
# And those that follow from shattered sets of every size.
INDEPENDENT = [("is_nip", "no"), ("vc_dimension", "lower"), *UNSTABLE]
_HIGHEST_POWER = 4


def curves(claim: Claim) -> str:
    require(is_numeric(claim.hypothesis), "the evidence is for a formula over the numbers")
    form, found = numeric_form(claim.hypothesis), {}
    for name in form.x + form.y:
        terms = []
        for coefficient, *powers in claim.data["curves"][name]:
            index, scale = (whole_number(power, "a power") for power in powers)
            require(max(index, scale) <= _HIGHEST_POWER, "a power is too high")
            value = exact_rational(coefficient, "a coefficient")
            require(form.domain.dense or value.denominator == 1, "a coefficient is not whole")
            terms.append(((INDEX,) * index + (SCALE,) * scale, value))
        found[name] = Polynomial.total(terms)
    require(ladder_condition(form, found) == s.TRUE, "the curves do not give ladders")
    return "put the curves into the formula, and read each atom's sign off its leading term"


def _labels(claim: Claim, member: Any, labeled: Iterable[tuple[Any, bool]]) -> None:
    family = claim.hypothesis
    structure = family.structure
    values = dict(zip(family.y, structure.point(member, len(family.y)), strict=True))
    require(
        is_true(family.parameter_guard, values, structure.domain), "parameters fail their guard"
    )
    for point, label in labeled:
        (inside,) = family.sample([point])
        values |= dict(zip(family.x, inside, strict=True))
        require(is_true(family.formula, values, structure.domain) == label, "a label is wrong")


def ladder(claim: Claim) -> str | None:
    if not is_numeric(claim.hypothesis):
        return None
    points, members = claim.data["points"], claim.data["members"]
    require(len(points) == len(members) >= claim.value, "the ladder is too short")
    for j, member in enumerate(members):
        _labels(claim, member, ((point, i <= j) for i, point in enumerate(points)))
    return "evaluated the formula for each point and member of the ladder"


def tree(claim: Claim) -> str:
    require(is_numeric(claim.hypothesis), "the evidence is for a formula over the numbers")
    nodes, members = claim.data["nodes"], claim.data["members"]
    depth = len(members).bit_length() - 1
    require(depth >= max(claim.value, 0), "the tree is too shallow")
    for branch in (signs_of(mask, depth) for mask in range(1 << depth)):
        path = ((nodes[branch[:level]], branch[level] == "+") for level in range(depth))
        _labels(claim, members[branch], path)
    return "evaluated the formula along each branch of the tree"


CHECKERS = {
    **{(*claim, "ladder-curves"): curves for claim in UNSTABLE},
    ("ladder_index", "lower", "formula-ladder"): ladder,
    ("littlestone_dimension", "lower", "formula-tree"): tree,
}
