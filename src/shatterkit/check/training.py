"""Rechecks the parameters that are said to make so few errors."""

from shatterkit.check.claims import Claim, require
from shatterkit.core.points import coordinates
from shatterkit.hypotheses.numeric import is_numeric
from shatterkit.logic.decision import is_true


def best_member(claim: Claim) -> str | None:
    """Evaluate the formula at every example."""
    family, arguments = claim.hypothesis, claim.arguments
    if not is_numeric(family):
        return None
    given = map(family.structure.element, coordinates(claim.data["member"], len(family.y)))
    parameters, domain = dict(zip(family.y, given, strict=True)), family.structure.domain
    require(is_true(family.parameter_guard, parameters, domain), "parameters fail their guard")
    errors = 0
    tallies = zip(arguments["points"], arguments["positives"], arguments["negatives"], strict=True)
    for point, positives, negatives in tallies:
        values = parameters | dict(zip(family.x, point, strict=True))
        errors += negatives if is_true(family.formula, values, domain) else positives
    require(errors <= claim.value, f"the parameters make {errors} errors")
    return "counted the errors of the parameters"


CHECKERS = {("fewest_errors", "upper", "best-member"): best_member}
