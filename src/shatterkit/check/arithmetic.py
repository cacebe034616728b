"""Rechecks shattered sets of integers, and the plans that build them from primes."""

from shatterkit.check.claims import Claim, require
from shatterkit.check.ladders import INDEPENDENT
from shatterkit.check.members import shattered_points
from shatterkit.check.problems.primes import Evaluation, truth_at
from shatterkit.hypotheses.numeric import NumericForm, is_numeric, numeric_form

_HIGHEST_POWER = 4


def _form(claim: Claim) -> NumericForm:
    integers = is_numeric(claim.hypothesis) and not claim.hypothesis.structure.domain.dense
    require(integers, "the evidence is for a formula over the integers")
    return numeric_form(claim.hypothesis)


def primes(claim: Claim) -> str:
    form, plan = _form(claim), {}
    for name in form.x + form.y:
        c, e, f, k = claim.data["plan"][name]
        require(
            all(type(number) is int for number in (c, e, f, k)), "the plan is not in whole numbers"
        )
        require(0 <= min(e, f) <= max(e, f) <= _HIGHEST_POWER, "a power is out of range")
        plan[name] = c, e, f, k
    require(
        set(Evaluation().labels(form, plan)) == {True, False},
        "the plan does not give every labeling",
    )
    return "evaluated the formula on the plan, with a point's prime inside and outside the member"


def shattered(claim: Claim) -> str | None:
    form, sample = _form(claim), shattered_points(claim)
    for signs, member in claim.data["members"].items():
        values = claim.hypothesis.structure.point(member, len(form.y))
        truths = [truth_at(form.formula, form.x + form.y, point + values) for point in sample]
        truths.append(truth_at(form.parameter_guard, form.y, values))
        if None in truths:
            return None
        wanted = [sign == "+" for sign in signs + "+"]
        require(truths == wanted, f"the parameters for {signs} give another labeling")
    return f"evaluated the formula exactly for all {1 << len(sample)} labelings"


CHECKERS = {
    ("vc_dimension", "lower", "shattered-integers"): shattered,
    ("shatters", "yes", "shattered-integers"): shattered,
    **{(*claim, "primes"): primes for claim in INDEPENDENT},
}
