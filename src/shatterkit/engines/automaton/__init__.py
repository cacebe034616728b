"""One point variable over a dense order: the traces of all samples form a regular language."""

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.hypotheses.numeric import is_on_a_line


def _engine(target: str, task: type[tasks.Task], cost: int = 10) -> Engine:
    return Engine(f"automaton.{target}", task, is_on_a_line, cost, local=True, share=10)


ENGINES = [
    _engine("counting:vc_dimension", tasks.VcDimension),
    _engine("counting:growth_formula", tasks.GrowthFormula),
    _engine("counting:growth", tasks.Growth),
    _engine("counting:vc_density", tasks.VcDensity, cost=1),
    _engine("samples:count_traces", tasks.CountTraces),
    _engine("samples:shatters", tasks.Shatters),
    _engine("samples:realize", tasks.Realize),
    _engine("samples:traces", tasks.Traces, cost=30),
]
