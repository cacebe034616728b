"""Engines for formulas over homogeneous structures."""

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.engines.stability.witnesses import Ladder, ShatteredSet


def _applies(hypothesis: object) -> bool:
    return hasattr(getattr(hypothesis, "structure", None), "axioms")


_TARGETS = {
    tasks.Nip: "dividing_lines:decide",
    tasks.Stable: "dividing_lines:decide",
    tasks.LadderIndex: "dividing_lines:unbounded",
    tasks.LittlestoneDimension: "dividing_lines:unbounded",
    tasks.DomainSize: "dividing_lines:domain_size",
    ShatteredSet: "dividing_lines:shattered_set",
    Ladder: "dividing_lines:ladder",
    tasks.VcDimension: "dimension:vc_dimension",
    tasks.Growth: "growth:growth",
    tasks.GrowthFormula: "maximum:growth_formula",
    tasks.Realize: "samples:realize",
    tasks.Shatters: "samples:shatters",
    tasks.Traces: "samples:traces",
}

ENGINES = [
    Engine(f"homogeneous.{target}", task, _applies, cost=30, share=4)
    for task, target in _TARGETS.items()
] + [
    Engine("homogeneous.counting:count_traces", tasks.CountTraces, _applies, 20, share=4),
    Engine("homogeneous.counting:traces", tasks.Traces, _applies, 20, share=4),
    Engine("homogeneous.counting:shatters", tasks.Shatters, _applies, 20, share=4),
    Engine("homogeneous.samples:count_traces", tasks.CountTraces, _applies, 30, share=4),
]
