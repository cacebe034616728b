"""Engines for complements, unions and intersections, which put questions to the parts."""

from collections.abc import Callable

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.engines.falsification import tasks as falsification
from shatterkit.engines.stability.witnesses import ShatteredSet
from shatterkit.hypotheses.combinations import Combination, Complement, Intersection, Union

_TARGETS: dict[type, dict[type[tasks.Task], str]] = {
    Combination: {
        tasks.DomainSize: "finite:domain_size",
        tasks.Realize: "finite:on_the_listed_class",
        tasks.Traces: "finite:on_the_listed_class",
        tasks.VcDimension: "finite:on_the_listed_class",
        tasks.Growth: "finite:on_the_listed_class",
    },
    Complement: {
        tasks.Realize: "complements:realize",
        tasks.CountTraces: "complements:count_traces",
        tasks.Shatters: "complements:shatters",
        tasks.VcDimension: "complements:infinite",
        ShatteredSet: "complements:shattered_set",
        falsification.PopperDimension: "complements:infinite",
        falsification.CoDense: "complements:co_dense",
        falsification.CountInterior: "complements:count_interior",
        falsification.Interior: "complements:is_interior",
    },
    Union: {
        tasks.Realize: "unions:realize",
        tasks.Traces: "unions:traces",
        tasks.CountTraces: "unions:count_traces",
        tasks.VcDimension: "unions:vc_dimension",
        ShatteredSet: "unions:shattered_set",
        tasks.Nip: "unions:both",
        tasks.Stable: "unions:both",
        falsification.AlwaysFalsifiable: "unions:both",
        falsification.HereditarilyFalsifiable: "unions:both",
        falsification.PopperDimension: "unions:popper_dimension",
        falsification.CoDense: "unions:co_dense",
        falsification.CountInterior: "unions:interior",
        falsification.Interior: "unions:interior",
    },
    Intersection: {
        tasks.Realize: "intersections:realize",
        tasks.CountTraces: "intersections:at_most_either",
        tasks.VcDimension: "intersections:at_most_either",
        tasks.Growth: "intersections:at_most_either",
        tasks.Nip: "intersections:either",
        tasks.Stable: "intersections:either",
        falsification.AlwaysFalsifiable: "intersections:either",
        falsification.HereditarilyFalsifiable: "intersections:either",
        falsification.CoDense: "intersections:either",
        falsification.PopperDimension: "intersections:at_most_either",
        falsification.CountInterior: "intersections:count_interior",
        falsification.Interior: "intersections:is_interior",
    },
}


def _is(kind: type) -> Callable[[object], bool]:
    return lambda hypothesis: isinstance(hypothesis, kind)


ENGINES = [
    Engine(f"combinations.{target}", task, _is(kind), 3 if kind is Combination else 2, local=True)
    for kind, targets in _TARGETS.items()
    for task, target in targets.items()
]
