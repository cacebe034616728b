"""What the VC dimension and a closed form say about the other tasks."""

import math

from shatterkit.core.evidence import Evidence
from shatterkit.core.growth import PolynomialForm, sauer_sum
from shatterkit.core.samples import Sample
from shatterkit.engines import tasks
from shatterkit.engines.driver import follow, solve
from shatterkit.engines.engine import Board, Findings, at_least, at_most, decided, exactly
from shatterkit.hypotheses.base import Hypothesis


def domain_size(hypothesis: Hypothesis, task: tasks.DomainSize, board: Board) -> Findings:
    if hypothesis.domain_size is not None:
        yield exactly(hypothesis.domain_size, Evidence("domain", "by the definition of the class"))


def nip_by_dimension(hypothesis: Hypothesis, task: tasks.Nip, board: Board) -> Findings:
    known = solve(hypothesis, tasks.VcDimension(), until=lambda known: known.upper < math.inf)
    if known.upper < math.inf:
        summary = f"the VC dimension is at most {known.upper}"
        yield decided(True, Evidence("finite-dimension", summary))
    elif known.lower == math.inf:
        yield decided(False, known.lower_evidence)


def growth_by_formula(hypothesis: Hypothesis, task: tasks.Growth, board: Board) -> Findings:
    known = solve(hypothesis, tasks.GrowthFormula())
    if known.settled and (known.value.complete or task.m >= known.value.valid_from):
        yield exactly(known.value.at(task.m), known.evidence)


def growth_by_dimension(hypothesis: Hypothesis, task: tasks.Growth, board: Board) -> Findings:
    for known in follow(hypothesis, tasks.VcDimension()):
        if known.lower >= 0:
            size, evidence = int(min(known.lower, task.m)), known.lower_evidence
            points = evidence.data.get("points", ())
            data = {"points": Sample(points[:size])} if len(points) >= size else {}
            summary = f"the VC dimension is at least {size}"
            yield at_least(
                1 << size, Evidence("best-sample" if data else "dimension", summary, data)
            )
        if known.upper < task.m:
            summary = f"Sauer-Shelah, with VC dimension at most {known.upper}"
            yield at_most(sauer_sum(int(known.upper), task.m), Evidence("sauer-shelah", summary))


def density_by_formula(hypothesis: Hypothesis, task: tasks.VcDensity, board: Board) -> Findings:
    form = solve(hypothesis, tasks.GrowthFormula()).value
    if isinstance(form, PolynomialForm):
        yield exactly(form.degree, Evidence("degree", f"the growth function is {form.text}"))


def density_by_dimension(hypothesis: Hypothesis, task: tasks.VcDensity, board: Board) -> Findings:
    for known in follow(hypothesis, tasks.VcDimension()):
        if known.lower == math.inf:
            yield at_least(math.inf, Evidence("dimension", "the VC dimension is infinite"))
        summary = f"Sauer-Shelah, with VC dimension at most {known.upper}"
        if known.upper < math.inf:
            yield at_most(max(known.upper, 0), Evidence("sauer-shelah", summary))
