"""Engines that derive one task from another, for every kind of hypothesis."""

from typing import Any

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine, always
from shatterkit.hypotheses.numeric import is_numeric


def _unless_numeric(hypothesis: Any) -> bool:
    """z3 serves these tasks directly for formulas over the numbers."""
    return not is_numeric(hypothesis)


def _derived(target: str, task: type[tasks.Task], cost: int, fallback: bool = True) -> Engine:
    applies = _unless_numeric if target.startswith("samples:") else always
    return Engine(f"general.{target}", task, applies, cost, local=True, fallback=fallback)


ENGINES = [
    _derived("samples:traces_by_realizing", tasks.Traces, 95),
    _derived("samples:count_by_listing", tasks.CountTraces, 95),
    _derived("samples:shatters_by_realizing", tasks.Shatters, 95),
    _derived("dimension:domain_size", tasks.DomainSize, 0, fallback=False),
    _derived("dimension:nip_by_dimension", tasks.Nip, 95),
    _derived("dimension:growth_by_formula", tasks.Growth, 5, fallback=False),
    _derived("dimension:growth_by_dimension", tasks.Growth, 20, fallback=False),
    _derived("dimension:density_by_formula", tasks.VcDensity, 5, fallback=False),
    _derived("dimension:density_by_dimension", tasks.VcDensity, 95),
]
