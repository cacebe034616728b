"""Rechecks witnesses against the table of a listed class, by reading the rows at their points."""

from shatterkit.check.claims import Claim, require
from shatterkit.hypotheses.finite import ListedClass


def _traces(claim: Claim) -> set[int]:
    return set(claim.hypothesis.table.restricted(claim.data["points"]).masks())


def shattered(claim: Claim) -> str | None:
    if not isinstance(claim.hypothesis, ListedClass):
        return None
    sample = claim.data["points"]
    if claim.question == "shatters":
        require(sample == claim.arguments["points"], "the evidence is about other points")
    else:
        require(len(sample) >= claim.value, f"only {len(sample)} points are given")
    require(len(_traces(claim)) == 1 << len(sample), "the points are not shattered")
    return f"found a member for each of the {1 << len(sample)} labelings"


def ladder(claim: Claim) -> str | None:
    if not isinstance(claim.hypothesis, ListedClass):
        return None
    size, traces = len(claim.data["points"]), _traces(claim)
    require(size >= claim.value, f"only {size} points are given")
    for rung in range(1, size + 1):
        require((1 << rung) - 1 in traces, f"no member holds just the first {rung} points")
    return f"found a member for each of the {size} rungs"


def tree(claim: Claim) -> str | None:
    """Send every trace down the tree, and see that each leaf gets one."""
    family, questions = claim.hypothesis, claim.data["tree"]
    if not isinstance(family, ListedClass):
        return None
    require(claim.value <= len(questions).bit_length(), "the tree is not that deep")
    bits = {point: bit for bit, point in enumerate(claim.data["points"])}
    asked = {path: bits[family.domain.position(point)] for path, point in questions.items()}
    depth, leaves = len(questions).bit_length(), set()
    for trace in _traces(claim):
        path = ""
        for _ in range(depth):
            path += "-+"[trace >> asked[path] & 1]
        leaves.add(path)
    require(len(leaves) == 1 << depth, "no member follows some branch of the tree")
    return f"found a member for each of the {len(leaves)} branches"


CHECKERS = {
    ("vc_dimension", "lower", "table-shattered"): shattered,
    ("shatters", "yes", "table-shattered"): shattered,
    ("ladder_index", "lower", "table-ladder"): ladder,
    ("littlestone_dimension", "lower", "table-tree"): tree,
}
