"""What every list of members for a shattered set must be, whatever the members are."""

from typing import Any

from shatterkit.check.claims import Claim, require
from shatterkit.core.samples import mask_of_signs


def shattered_points(claim: Claim) -> Any:
    """The points of the evidence, once they fit the claim and each labeling has an entry."""
    sample, members = claim.data["points"], claim.data["members"]
    if claim.question == "shatters":
        require(sample == claim.arguments["points"], "the evidence is about other points")
    else:
        require(len(sample) >= claim.value, f"only {len(sample)} points are given")
    listed = {mask_of_signs(signs, len(sample)) for signs in members}
    require(len(listed) == 1 << len(sample), "a labeling has no parameters")
    return sample
