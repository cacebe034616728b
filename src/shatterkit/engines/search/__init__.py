"""Searches for points with many traces, and for proofs that there are none."""

from typing import Any

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.hypotheses.numeric import is_numeric


def _engine(target: str, task: type[tasks.Task], cost: int, **options: Any) -> Engine:
    return Engine(f"search.{target}", task, is_numeric, cost, **options)


ENGINES = [
    _engine("lazy:by_orders", tasks.VcDimension, 30, share=2),
    _engine("lazy:by_linear_solver", tasks.VcDimension, 32, share=2),
    _engine("sampling:shattered_sets", tasks.VcDimension, 40, share=0.4),
    _engine("lazy:by_orientations", tasks.VcDimension, 45, share=2),
    _engine("lazy:by_nonlinear_solver", tasks.VcDimension, 50),
    _engine("sampling:best_sample", tasks.Growth, 30, share=0.5),
    _engine("growth:by_order_types", tasks.Growth, 35),
    _engine("growth:by_solver", tasks.Growth, 40),
]
