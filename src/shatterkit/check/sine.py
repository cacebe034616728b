"""Rechecks frequencies for sine waves, in exact arithmetic."""

from shatterkit.check.claims import Claim, require
from shatterkit.check.ladders import INDEPENDENT
from shatterkit.check.members import shattered_points
from shatterkit.core.numbers import exact_rational
from shatterkit.hypotheses.special.sine import Sine


def doubling(claim: Claim) -> str:
    require(isinstance(claim.hypothesis, Sine), "the argument is about sine waves")
    return "checked that the class is that of sine waves, to which the argument applies"


def shattered(claim: Claim) -> str:
    family, sample, members = claim.hypothesis, shattered_points(claim), claim.data["members"]
    require(isinstance(family, Sine), "the evidence is about sine waves")
    for signs, member in members.items():
        frequency = exact_rational(member, "a frequency")
        labels = tuple(family.label(point, frequency) for point in sample)
        wanted = tuple(sign == "+" for sign in signs)
        require(labels == wanted, f"the frequency for {signs} gives another labeling")
    return f"evaluated the sign of the sine exactly for all {len(members)} labelings"


CHECKERS = {
    ("shatters", "yes", "frequencies"): shattered,
    **{(*claim, "doubling"): doubling for claim in INDEPENDENT},
}
