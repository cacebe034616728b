"""The VC dimension: infinite by a recipe, or else found by a search that must end."""

import itertools
import math

from shatterkit.check.problems.extensions import Shattering
from shatterkit.check.problems.recipes import INDEPENDENCE, recipe_for
from shatterkit.core.evidence import Evidence
from shatterkit.core.numbers import counted
from shatterkit.core.samples import signs_of
from shatterkit.engines import tasks
from shatterkit.engines.engine import Board, Findings, at_least, at_most
from shatterkit.engines.homogeneous.dividing_lines import evidence_of
from shatterkit.engines.homogeneous.samples import missing_or_evidence
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.homogeneous import relational_form


def vc_dimension(family: Definable, task: tasks.VcDimension, board: Board) -> Findings:
    """Keep the points unknown, and demand a labeling only when a candidate lacks it."""
    form = relational_form(family)
    if recipe := recipe_for(form, INDEPENDENCE):
        yield at_least(math.inf, evidence_of(recipe, INDEPENDENCE))
        return
    for size in itertools.count(int(board.lower) + 1):
        problem, labelings = Shattering(form, size), []
        while (sample := problem.candidate()) is not None:
            found = missing_or_evidence(form, sample)
            if isinstance(found, Evidence):
                yield at_least(size, found)
                break
            problem.demand(found)
            labelings.append(signs_of(found, size))
        else:
            summary = f"the axioms allow no shattered configuration of {counted(size, 'point')}"
            data = {"size": size, "labelings": labelings}
            evidence = Evidence("no-configuration", summary if size else "the class is empty", data)
            yield at_most(size - 1, evidence)
            return
