"""Rechecks points and parameters against a numeric formula as it was typed."""

from shatterkit.check.claims import Claim, require
from shatterkit.core.points import coordinates
from shatterkit.core.samples import mask_of_signs, signs_of
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import is_numeric, numeric_form
from shatterkit.logic import syntax as s
from shatterkit.logic.decision import is_true


def shattered(claim: Claim) -> str | None:
    """Evaluate the formula at every point, under the parameters given for every labeling."""
    family, sample, members = claim.hypothesis, claim.data["points"], claim.data["members"]
    if not is_numeric(family):
        return None
    if claim.question == "shatters":
        require(sample == claim.arguments["points"], "the evidence is about other points")
    else:
        require(len(sample) >= claim.value, f"only {len(sample)} points are given")
    require(len(members) == 1 << len(sample), "a labeling has no parameters")
    domain = family.structure.domain
    for signs, member in members.items():
        mask_of_signs(signs, len(sample))
        given = map(family.structure.element, coordinates(member, len(family.y)))
        parameters = dict(zip(family.y, given, strict=True))
        require(is_true(family.parameter_guard, parameters, domain), "parameters fail their guard")
        for point, sign in zip(sample, signs, strict=True):
            values = parameters | dict(zip(family.x, point, strict=True))
            label = is_true(family.formula, values, domain)
            require(label == (sign == "+"), f"the parameters for {signs} give another labeling")
    how = "by z3" if s.has_quantifier(family.formula) else "exactly"
    return f"evaluated the formula {how} for all {len(members)} labelings"


def missing(claim: Claim) -> str | None:
    """Ask z3 for the labeling again."""
    from shatterkit.check.problems.labelings import Labeler

    family, sample = claim.hypothesis, claim.arguments["points"]
    if not is_numeric(family):
        return None
    require(claim.data["points"] == sample, "the evidence is about other points")
    mask = mask_of_signs(claim.data["missing"], len(sample))
    found = Labeler(numeric_form(family), sample).realizes(mask)
    require(not found, f"some parameters do give {signs_of(mask, len(sample))}")
    return "rebuilt the missing labeling's constraints from the formula, and refuted them"


def classification(claim: Claim) -> str:
    """The theorem applies if the structure is one of the package's, and listed as NIP."""
    family = claim.hypothesis
    require(
        isinstance(family, Definable) and is_numeric(family), "the theorem is for other classes"
    )
    require(family.structure.classification.nip, f"{family.structure.name} is not known to be NIP")
    return f"checked that the formula is in the language of {family.structure.name}, which is NIP"


CHECKERS = {
    ("vc_dimension", "lower", "shattered"): shattered,
    ("shatters", "yes", "shattered"): shattered,
    ("shatters", "no", "missing"): missing,
    ("is_nip", "yes", "classification"): classification,
}
