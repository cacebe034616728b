"""Engines for classes of sequences that test labelings themselves, or state their own theorems."""

from typing import Any

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.engines.falsification import tasks as falsification
from shatterkit.engines.stability.witnesses import ShatteredSet


def _sequences(hypothesis: Any) -> bool:
    return hasattr(hypothesis, "conflict") and hasattr(hypothesis, "positions")


def _rich(hypothesis: Any) -> bool:
    return _sequences(hypothesis) and hasattr(hypothesis, "falsifiability")


def _users_own(hypothesis: Any) -> bool:
    return _sequences(hypothesis) and hasattr(hypothesis, "possible")


_TARGETS = {
    _sequences: {tasks.Realize: "testing:realize", tasks.Traces: "testing:traces"},
    _users_own: {tasks.VcDimension: "testing:shattered_sets", tasks.Growth: "testing:growth"},
    _rich: {
        tasks.CountTraces: "theorems:count_traces",
        tasks.Shatters: "theorems:shatters",
        tasks.VcDimension: "theorems:infinite",
        tasks.GrowthFormula: "theorems:all_labelings",
        ShatteredSet: "theorems:shattered_positions",
        falsification.PopperDimension: "theorems:smallest_experiment",
        falsification.AlwaysFalsifiable: "theorems:always_falsifiable",
        falsification.HereditarilyFalsifiable: "theorems:hereditarily_falsifiable",
        falsification.CoDense: "theorems:co_dense",
        falsification.CountInterior: "theorems:interior",
        falsification.Interior: "theorems:interior",
    },
}

ENGINES = [
    Engine(f"sequences.{target}", task, applies, cost=1, local=True)
    for applies, targets in _TARGETS.items()
    for task, target in targets.items()
]
