"""Engines for omega-regular classes, all read off their automata."""

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.engines.falsification import tasks as falsification
from shatterkit.engines.stability.witnesses import ShatteredSet


def _applies(hypothesis: object) -> bool:
    # By name, so that a question about a formula need not import the automata.
    return type(hypothesis).__module__ == "shatterkit.hypotheses.stream"


_TARGETS = {
    tasks.CountTraces: "samples:count_traces",
    tasks.Shatters: "samples:shatters",
    tasks.Nip: "classification:nip",
    tasks.Stable: "classification:stable",
    tasks.VcDensity: "classification:vc_density",
    tasks.VcDimension: "dimension:vc_dimension",
    tasks.Growth: "growth:growth",
    tasks.GrowthFormula: "formulas:closed_form",
    ShatteredSet: "dimension:shattered_positions",
    falsification.PopperDimension: "experiments:smallest_experiment",
    falsification.AlwaysFalsifiable: "classification:always_falsifiable",
    falsification.HereditarilyFalsifiable: "classification:hereditarily_falsifiable",
    falsification.CoDense: "classification:co_dense",
    falsification.CountInterior: "samples:count_interior",
    falsification.Interior: "samples:is_interior",
}

ENGINES = [
    Engine(
        f"streams.{target}", task, _applies, 10 if task is tasks.Growth else 1, local=True, share=2
    )
    for task, target in _TARGETS.items()
]
ENGINES.append(Engine("streams.growth:good_samples", tasks.Growth, _applies, 15, local=True))
