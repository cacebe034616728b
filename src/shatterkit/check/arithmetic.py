"""Rechecks shattered sets that are built from primes."""

from shatterkit.check.claims import Claim, require
from shatterkit.check.ladders import UNSTABLE
from shatterkit.check.problems.primes import Evaluation
from shatterkit.hypotheses.numeric import is_numeric, numeric_form

_HIGHEST_POWER = 4


def primes(claim: Claim) -> str:
    require(is_numeric(claim.hypothesis), "the evidence is for a formula over the integers")
    form, plan = numeric_form(claim.hypothesis), {}
    require(not form.domain.dense, "the evidence is for a formula over the integers")
    for name in form.x + form.y:
        c, e, f = claim.data["plan"][name]
        require(
            all(type(number) is int for number in (c, e, f)), "the plan is not in whole numbers"
        )
        require(0 <= min(e, f) <= max(e, f) <= _HIGHEST_POWER, "a power is out of range")
        plan[name] = c, e, f
    require(
        set(Evaluation().labels(form, plan)) == {True, False},
        "the plan does not give every labeling",
    )
    return "evaluated the formula on the plan, with a point's prime inside and outside the member"


CHECKERS = {
    (*claim, "primes"): primes for claim in [("is_nip", "no"), ("vc_dimension", "lower"), *UNSTABLE]
}
