"""Dimensions and growth of conjunctions, from the numbers of values alone."""

from shatterkit.core.evidence import Evidence
from shatterkit.core.growth import PolynomialForm
from shatterkit.core.numbers import number_text
from shatterkit.core.samples import Sample
from shatterkit.engines import findings, tasks
from shatterkit.engines.driver import follow
from shatterkit.engines.engine import Board, Findings, at_least, at_most, constructed, exactly
from shatterkit.engines.stability.witnesses import Ladder
from shatterkit.hypotheses.conjunctions import Conjunctions


def _unit(family: Conjunctions, attribute: int | None) -> tuple[int, ...]:
    """The point with every attribute's first value, but for this one's second."""
    return tuple(int(i == attribute) for i in range(len(family.x)))


def vc_dimension(family: Conjunctions, task: tasks.VcDimension, board: Board) -> Findings:
    count = len(family.varying)
    changed = [*family.varying, *[None] * (count < 2)]
    points = Sample(_unit(family, attribute) for attribute in changed)
    yield at_least(len(points), findings.shattered(points))
    summary = (
        "among three or more points, each needs an attribute of its own to be left out alone, and"
        f" only {count} can vary"
    )
    yield at_most(len(points), Evidence("attributes", summary if count else "there is one point"))


def depth(family: Conjunctions, task: tasks.Task, board: Board) -> Findings:
    """The ladder index and the Littlestone dimension."""
    count = len(family.varying)
    summary = f"a chain of conjunctions that are not null has at most {count + 1} members"
    if isinstance(task, tasks.LadderIndex):
        yield exactly(count + 1, Evidence("attributes", f"{summary}, and some have that many"))
        return
    yield at_most(count + 1, Evidence("attributes", f"{summary}, and each mistake climbs it"))
    yield at_most(family.size.bit_length() - 1, Evidence("counting", "each leaf needs a member"))
    yield at_least(max(count, 1), Evidence("dimension", "it is at least the VC dimension"))
    if family.listable:
        for known in follow(family.listed(), task):
            yield at_least(known.lower, Evidence("search", known.lower_evidence.summary))
            yield at_most(known.upper, Evidence("search", known.upper_evidence.summary))


def ladder(family: Conjunctions, task: Ladder, board: Board) -> Findings:
    """Each member frees one more attribute, and so accepts one more point."""
    freed = [None, *family.varying][: task.length]
    if len(freed) == task.length:
        points = Sample(_unit(family, attribute) for attribute in freed)
        members = [family.member(dict.fromkeys(family.varying[j:], 0)) for j in range(len(freed))]
        yield constructed((points, members), Evidence("attributes", "a chain of conjunctions"))


def growth_formula(family: Conjunctions, task: tasks.GrowthFormula, board: Board) -> Findings:
    summary = f"the {number_text(family.domain_size)} points tell all the members apart"
    form = PolynomialForm((family.size,), valid_from=family.domain_size)
    yield constructed(form, Evidence("finite-class", summary))


def growth(family: Conjunctions, task: tasks.Growth, board: Board) -> Findings:
    yield at_most(family.size, Evidence("counting", "the class has no more members"))
    if not family.listable:
        return
    for known in follow(family.listed(), task):
        evidence = Evidence("search", "a search of the listed class")
        yield at_most(known.upper, evidence)
        if "points" in known.lower_evidence:
            sample = Sample(family.points[i] for i in known.lower_evidence.data["points"])
            evidence = Evidence("best-sample", "attained on {points}", {"points": sample})
        yield at_least(known.lower, evidence)
