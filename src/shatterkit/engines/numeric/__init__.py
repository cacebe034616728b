"""Engines for any formula over the numbers: theorems, reductions, and z3 on given points."""

from typing import Any

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.hypotheses.numeric import is_numeric


class SolverRealize(tasks.Realize):
    """Realize, by z3 alone: for engines that reduce a large sample to a small one."""


def _engine(target: str, task: type[tasks.Task], cost: int, **options: Any) -> Engine:
    return Engine(f"numeric.{target}", task, is_numeric, cost, **options)


ENGINES = [
    _engine("theorems:nip", tasks.Nip, 0, local=True),
    _engine("theorems:nonempty", tasks.VcDimension, 11, local=True),
    _engine("theorems:upper_bounds", tasks.VcDimension, 12, local=True),
    _engine("theorems:growth_bound", tasks.Growth, 12, local=True),
    _engine("theorems:count_bound", tasks.CountTraces, 12, local=True),
    _engine("theorems:density_bound", tasks.VcDensity, 12, local=True),
    _engine("single_atom:vc_dimension", tasks.VcDimension, 14, local=True),
    _engine("single_atom:shatters", tasks.Shatters, 14, local=True),
    _engine("single_atom:growth_formula", tasks.GrowthFormula, 14, local=True),
    _engine("density:lower_bound", tasks.VcDensity, 30),
    _engine("reductions:over_rationals", tasks.VcDimension, 11, local=True),
    _engine("reductions:over_rationals", tasks.GrowthFormula, 11, local=True),
    _engine("reductions:over_rationals", tasks.Growth, 11, local=True),
    _engine("reductions:over_rationals", tasks.VcDensity, 11, local=True),
    _engine("reductions:pooled", tasks.VcDimension, 25, local=True),
    _engine("reductions:on_finite_domain", tasks.VcDimension, 26, local=True),
    _engine("reductions:on_finite_domain", tasks.Growth, 26, local=True),
    _engine("domains:domain_size", tasks.DomainSize, 30),
    _engine("fitting:realize", SolverRealize, 60),
    _engine("fitting:realize", tasks.Realize, 60, fallback=True),
    _engine("solver:shatters", tasks.Shatters, 60, fallback=True),
    _engine("solver:traces", tasks.Traces, 60, fallback=True),
    _engine("solver:count_traces", tasks.CountTraces, 60, fallback=True),
]
