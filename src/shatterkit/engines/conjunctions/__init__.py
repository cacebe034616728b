"""Engines for conjunctions of attribute values, none of which lists a large class."""

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.engines.learning import FewestErrors
from shatterkit.engines.stability.witnesses import Ladder
from shatterkit.hypotheses.conjunctions import Conjunctions


def _applies(hypothesis: object) -> bool:
    return isinstance(hypothesis, Conjunctions)


_TARGETS = {
    tasks.Realize: "conjunctions.samples:realize",
    tasks.Traces: "conjunctions.samples:traces",
    FewestErrors: "conjunctions.samples:fewest_errors",
    tasks.VcDimension: "conjunctions.dimension:vc_dimension",
    tasks.GrowthFormula: "conjunctions.dimension:growth_formula",
    tasks.Growth: "conjunctions.dimension:growth",
    tasks.LittlestoneDimension: "conjunctions.dimension:depth",
    tasks.LadderIndex: "conjunctions.dimension:depth",
    Ladder: "conjunctions.dimension:ladder",
    tasks.Nip: "finite.growth:tame",
    tasks.Stable: "finite.growth:tame",
    tasks.VcDensity: "finite.growth:tame",
}

ENGINES = [
    Engine(target, task, _applies, cost=30 if task is tasks.Growth else 1, local=True)
    for task, target in _TARGETS.items()
]
