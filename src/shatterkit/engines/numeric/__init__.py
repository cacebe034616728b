"""Engines for formulas over the numbers."""

from typing import Any

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.hypotheses.numeric import is_numeric


def _engine(target: str, task: type[tasks.Task], cost: int, **options: Any) -> Engine:
    return Engine(f"numeric.{target}", task, is_numeric, cost, **options)


ENGINES = [
    _engine("theorems:nip", tasks.Nip, 0, local=True),
    _engine("solver:realize", tasks.Realize, 60),
    _engine("solver:shatters", tasks.Shatters, 60),
    _engine("solver:traces", tasks.Traces, 60),
    _engine("solver:count_traces", tasks.CountTraces, 60),
]
