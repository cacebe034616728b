"""Engines for classes on finitely many points."""

from collections.abc import Callable

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.hypotheses.finite import FiniteClass, ListedClass


def _finite(hypothesis: object) -> bool:
    return isinstance(hypothesis, FiniteClass)


def _listed(hypothesis: object) -> bool:
    return isinstance(hypothesis, ListedClass)


def _implicit(hypothesis: object) -> bool:
    return _finite(hypothesis) and not _listed(hypothesis)


_TARGETS: dict[Callable[[object], bool], dict[type[tasks.Task], str]] = {
    _finite: {
        tasks.Nip: "growth:tame",
        tasks.Stable: "growth:tame",
        tasks.VcDensity: "growth:tame",
        tasks.GrowthFormula: "growth:closed_form",
    },
    _listed: {
        tasks.Realize: "samples:realize",
        tasks.Shatters: "samples:shatters",
        tasks.CountTraces: "samples:count_traces",
        tasks.Traces: "samples:traces",
        tasks.VcDimension: "dimension:vc_dimension",
        tasks.Growth: "growth:growth",
        tasks.LittlestoneDimension: "littlestone:littlestone",
        tasks.LadderIndex: "ladders:ladder_index",
    },
    _implicit: {
        tasks.Realize: "implicit:realize",
        tasks.Shatters: "implicit:shatters",
        tasks.CountTraces: "implicit:count_traces",
        tasks.Traces: "implicit:traces",
        tasks.VcDimension: "implicit:vc_dimension",
        tasks.Growth: "implicit:growth",
        tasks.LittlestoneDimension: "implicit:depth",
        tasks.LadderIndex: "implicit:depth",
    },
}

ENGINES = [
    Engine(f"finite.{target}", task, applies, cost=10 if task is tasks.Growth else 1, local=True)
    for applies, targets in _TARGETS.items()
    for task, target in targets.items()
]
